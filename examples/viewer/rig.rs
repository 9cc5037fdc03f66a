//! A glTF model as boxes and bones.

use std::path::Path;

use stage::Node;
use tree_core::glam::Vec3;
use tree_core::gltf::{Instance, Model};
use tree_core::live::{Live, Report};
use tree_core::{NodeId, Result, Tree};

#[expect(clippy::unreadable_literal, reason = "colours")]
const PALETTE: [u32; 5] = [0x7fc8f8, 0x9be59b, 0xf79ac0, 0xc6a8ff, 0x7fe8dc];

#[derive(Default)]
pub(crate) struct Rig {
    live: Live<Node>,
    /// The joints of every skin, sorted.
    pub(crate) joints: Vec<NodeId>,
}

impl Rig {
    pub(crate) fn load(&mut self, tree: &mut Tree<Node>, file: &Path) -> Result<Report> {
        let (model, mut instance) = (Model::open(file)?, Instance::default());
        let prefab = model.prefab(|node| {
            let place = Node { transform: node.transform, ..Node::default() };
            let Some(bounds) = node.bounds else { return place };
            Node {
                mesh: "box".into(),
                size: bounds.size(),
                offset: bounds.center() - Vec3::Y * bounds.size().y / 2.0,
                colour: PALETTE[node.index % PALETTE.len()],
                ..place
            }
        });
        let report = self.live.apply(tree, "root", prefab.report(&mut instance))?;
        self.live.map_ids(&mut instance);
        let joints = model.skins().iter().flat_map(|skin| &skin.joints);
        let mut joints: Vec<_> = joints.filter_map(|&joint| instance.id(joint)).collect();
        joints.sort_unstable();
        joints.dedup();
        self.joints = joints;
        Ok(report)
    }

    /// Each joint's place in the world, with that of its parent if that is a joint too.
    pub(crate) fn bones(&self, tree: &Tree<Node>) -> impl Iterator<Item = (Vec3, Option<Vec3>)> {
        let place = |id: NodeId| Vec3::from(tree[id].transform.world().translation);
        self.joints.iter().map(move |&joint| {
            let parent = tree.parent(joint).filter(|it| self.joints.binary_search(it).is_ok());
            (place(joint), parent.map(place))
        })
    }
}
