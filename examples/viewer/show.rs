//! The village, or a level that a Lua file builds.

use std::path::Path;

use stage::draw::{Meshes, Orbit, Painter};
use stage::{Level, Node, Watch};
use tree_core::glam::Vec3;
use tree_core::{Result, Tree};

use crate::Scene;
use crate::village::Village;

pub(crate) struct Show {
    tree: Tree<Node>,
    source: Source,
    meshes: Meshes,
    /// It needs a window, so it is made in the first frame.
    painter: Option<Painter>,
    /// The last thing that went wrong. The tree is as it was before that.
    error: Option<String>,
}

enum Source {
    Village(Village),
    Script(Box<Level>, Watch),
}

impl Show {
    pub(crate) fn open(script: Option<&Path>) -> Result<Self> {
        let mut tree = Tree::new();
        let source = match script {
            None => Source::Village(Village::build(&mut tree)?),
            Some(file) => Source::Script(
                Level::load(&mut tree, file)?.into(),
                Watch::new(stage::folder_of(file))?,
            ),
        };
        tree.update_spatial();
        Ok(Self { tree, source, meshes: Meshes::default(), painter: None, error: None })
    }

    fn note(&mut self, result: Result<()>) {
        if let Err(error) = result {
            eprintln!("{error}");
            self.error = Some(error.to_string());
        }
    }
}

impl Scene for Show {
    fn camera(&self) -> Orbit {
        match self.source {
            Source::Village(_) => Orbit::new(Vec3::Y * 3.2, 29.0, 0.3),
            Source::Script(..) => Orbit::around(&self.tree),
        }
    }

    fn advance(&mut self, seconds: f32) {
        let results = match &mut self.source {
            Source::Village(village) => vec![village.advance(&mut self.tree, seconds)],
            Source::Script(level, watch) => {
                let reloaded = watch.was_saved().then(|| {
                    self.error = None;
                    level.reload(&mut self.tree).map(|report| println!("{report}"))
                });
                reloaded
                    .into_iter()
                    .chain(level.tick(&mut self.tree, seconds).into_iter().map(Err))
                    .collect()
            }
        };
        results.into_iter().for_each(|result| self.note(result));
    }

    fn press_space(&mut self) {
        if let Source::Village(village) = &mut self.source {
            let result = village.swap_weapon(&mut self.tree);
            self.note(result);
        }
    }

    fn draw(&mut self, camera: &Orbit) -> [String; 2] {
        self.tree.update_spatial();
        let drawn = self.painter.get_or_insert_default().paint(&self.tree, &self.meshes, camera);
        let meshes = self.tree.iter().filter(|(_, node)| !node.mesh.is_empty()).count();
        let hint = match self.source {
            Source::Village(_) => "space: swap the hero's weapon",
            Source::Script(..) => "save the file: reload",
        };
        [
            format!("{} nodes   {drawn} drawn   {} culled", self.tree.len(), meshes - drawn),
            self.error.clone().unwrap_or_else(|| format!("drag: orbit   wheel: zoom   {hint}")),
        ]
    }
}
