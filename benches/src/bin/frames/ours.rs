//! The scene in `tree-core`. The NPCs are named by number, under one layer.

use tree_core::editor::Position;
use tree_core::glam::Vec3;
use tree_core::spatial::{Aabb, Spatial, Transform};
use tree_core::{NodeId, Tree};

use crate::scene::Scene;

#[derive(Default)]
pub struct Node(Transform);

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.0
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.0
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(Aabb::from_center_size(Vec3::ZERO, self.0.scale))
    }
}

pub struct Ours {
    pub tree: Tree<Node>,
    layer: NodeId,
    spawned: u32,
}

impl Ours {
    pub fn new() -> Self {
        let mut tree = Tree::new();
        let layer = tree.build(|b| b.create_named("npc", Node::default())).unwrap();
        Self { tree, layer, spawned: 0 }
    }

    pub fn write(&mut self, nodes: Option<&[NodeId]>) {
        match nodes {
            Some(nodes) => nodes.iter().for_each(|&id| self.tree[id].0.translation.x += 1.0),
            None => {
                self.tree.iter_mut().for_each(|(_, node)| node.0.translation.x += 1.0);
                // The peer has neither of these.
                for id in [self.tree.root(), self.layer] {
                    self.tree[id].0.translation.x = 0.0;
                }
            }
        }
    }
}

impl Scene for Ours {
    type Id = NodeId;

    fn add(&mut self, parent: Option<NodeId>, name: Option<&str>, position: [f32; 3]) -> NodeId {
        let node = Node(Transform::from_translation(position.into()));
        self.spawned += u32::from(parent.is_none());
        let added = self.tree.edit(|editor| match (parent, name) {
            (Some(parent), Some(name)) => editor.create_named(Position::LastIn(parent), name, node),
            (Some(parent), None) => editor.create(Position::LastIn(parent), node),
            (None, _) => editor.create_named(Position::LastIn(self.layer), self.spawned, node),
        });
        added.unwrap()
    }

    fn remove(&mut self, id: NodeId) {
        self.tree.edit(|editor| editor.delete(id)).unwrap();
    }

    fn frame(&mut self, nodes: Option<&[NodeId]>) {
        self.write(nodes);
        self.tree.update_transforms();
    }

    fn world_x(&self, id: NodeId) -> f32 {
        self.tree[id].0.world().translation.x
    }
}
