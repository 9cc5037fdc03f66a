//! A glTF model, or a crowd of them, with its meshes and animations. `docs/characters.md` explains it.

mod asset;
mod clip;
mod crowd;
mod draw;

use std::error::Error;
use std::path::PathBuf;

use macroquad::prelude as mq;
use stage::Watch;
use stage::draw::Orbit;
use tree_core::live::{Live, Report};
use tree_core::spatial::Frustum;
use tree_core::{Builder, NodeId, Tree};

use self::asset::Asset;
use self::crowd::Node;
use crate::Scene;

/// What the command line asks for.
pub(crate) struct Cast {
    pub(crate) count: u16,
    /// The character, and then what it holds.
    pub(crate) files: Vec<PathBuf>,
    /// The node that holds each further file.
    pub(crate) bones: Vec<String>,
}

pub(crate) struct Characters {
    cast: Cast,
    assets: Vec<Asset>,
    tree: Tree<Node>,
    live: Live<Node>,
    watch: Watch,
    /// The distance between neighbours.
    gap: f32,
    clip: usize,
    seconds: f32,
}

impl Characters {
    pub(crate) fn open(cast: Cast) -> Result<Self, Box<dyn Error>> {
        let assets = cast.files.iter().map(|file| Asset::open(file)).collect::<Result<_, _>>()?;
        let (watch, (tree, live)) =
            (Watch::new(stage::folder_of(&cast.files[0]))?, Default::default());
        let mut this =
            Self { cast, assets: Vec::new(), tree, live, watch, gap: 0.0, clip: 0, seconds: 0.0 };
        this.apply(assets).map(|_| this)
    }

    fn apply(&mut self, assets: Vec<Asset>) -> Result<Report, Box<dyn Error>> {
        let report = self.live.apply(&mut self.tree, "root", |b: &mut Builder<Node>| {
            (0..self.cast.count).try_for_each(|number| {
                let id = b.create_named(number, Node::default())?;
                b.with(id, |b| crowd::character(b, &assets, &self.cast.bones))
            })
        })?;
        (self.assets, self.gap) = (assets, crowd::spread(&mut self.tree));
        Ok(report)
    }

    fn reload(&mut self) -> Result<Report, Box<dyn Error>> {
        self.apply(self.cast.files.iter().map(|file| Asset::open(file)).collect::<Result<_, _>>()?)
    }

    /// Poses the characters that are in view, and returns them.
    fn animate(&mut self, camera: &Frustum) -> Vec<NodeId> {
        let posed = crowd::in_view(&self.tree, camera);
        if let Some(clip) = self.assets[0].clips.get(self.clip) {
            for &character in &posed {
                // Each starts at another time, by where it stands.
                let at = self.tree[character].transform.translation / self.gap;
                crowd::pose(
                    &mut self.tree,
                    character,
                    clip,
                    self.seconds + (0.37 * at.x + 0.59 * at.z).abs(),
                );
            }
        }
        crowd::update(&mut self.tree, &posed);
        posed
    }
}

impl Scene for Characters {
    fn camera(&self) -> Orbit {
        let mut camera = Orbit::around(&self.tree);
        camera.distance = camera.distance.min(4.0 * self.gap);
        camera
    }

    fn advance(&mut self, seconds: f32) {
        self.seconds += seconds;
        match self.watch.was_saved().then(|| self.reload()) {
            Some(Ok(report)) => println!("{report}"),
            Some(Err(error)) => eprintln!("{error}"),
            None => {}
        }
    }

    fn press_space(&mut self) {
        self.clip = (self.clip + 1) % self.assets[0].clips.len().max(1);
        crowd::rest(&mut self.tree, &self.assets[0]);
        let all: Vec<_> = self.tree.children(self.tree.root()).collect();
        crowd::update(&mut self.tree, &all);
    }

    fn draw(&mut self, camera: &Orbit) -> [String; 2] {
        mq::clear_background(mq::Color::new(0.62, 0.7, 0.82, 1.0));
        let frustum = camera.activate();
        let shown = self.animate(&frustum).len();
        draw::draw(&self.tree, &self.assets, &frustum);
        let (nodes, culled) = (self.tree.len(), usize::from(self.cast.count) - shown);
        let clip = self.assets[0].clips.get(self.clip).map_or("none", |clip| &clip.name);
        [
            format!("{nodes} nodes   characters: {shown} in view, {culled} culled"),
            format!("drag: orbit   wheel: zoom   space: next animation ({clip})"),
        ]
    }
}

#[test]
fn only_the_characters_in_view_are_posed() -> Result<(), Box<dyn Error>> {
    use tree_core::glam::{Mat4, Vec3};

    let figure = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/figure.gltf"));
    let mut all =
        Characters::open(Cast { count: 9, files: vec![figure; 2], bones: vec!["hand.r".into()] })?;
    let before = all.tree.clone();
    all.seconds = 0.25;
    let posed = all.animate(&Frustum::from_view_projection_gl(Mat4::from_scale(Vec3::splat(2.0))));
    assert_eq!(posed, [all.tree.find("4")?]);
    for character in all.tree.children(all.tree.root()) {
        let has_moved = all
            .tree
            .descendants(character)
            .any(|id| all.tree[id].transform != before[id].transform);
        assert_eq!(has_moved, posed.contains(&character));
    }
    assert!(all.reload()?.is_empty());
    Ok(())
}
