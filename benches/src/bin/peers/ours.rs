//! The scene in `tree-core`, through `scene!` and the public API.

use tree_core::glam::Affine3A;
use tree_core::{NodeId, Prefab, Tree, path, prefab, scene};

use crate::scene::{Contender, Node, checksum, nodes_for};

#[prefab]
fn Npc() -> impl Prefab<Node> {
    create(_ = Node::at(1), {
        create(_ = Node::at(2), {
            create(_ = Node::at(3), { create(_ = Node::at(4)) });
            create(_ = Node::at(5));
            for hand in ["left_hand", "right_hand"] {
                create(_ = Node::at(6), {
                    create(_ = Node::at(7), {
                        create([hand] = Node::at(8), { create(_ = Node::at(9)) });
                    });
                });
            }
        });
        for _ in 0..2 {
            create(_ = Node::at(10), {
                create(_ = Node::at(11), { create(_ = Node::at(12)) });
            });
        }
    });
}

pub struct Ours(pub Tree<Node>);

impl Contender for Ours {
    type Id = NodeId;

    fn build(npcs: u32, reserves: bool) -> Self {
        let mut tree = Tree::new();
        tree.reserve(if reserves { nodes_for(npcs) } else { 0 });
        scene!(tree, {
            create(cellar = Node::at(1));
            create(npc = Node::at(2), {
                for id in 0..npcs {
                    create([id] = Node::at(id), { mount(Npc()) });
                }
            });
            create(attic = Node::at(3));
        })
        .unwrap();
        Self(tree)
    }

    fn look_up_text(&self, path: &str) -> &Affine3A {
        &self.0[path].world
    }

    fn left_hand(&self, id: u32) -> NodeId {
        self.0.find(path!(npc[id].left_hand)).unwrap()
    }

    fn world(&self, id: NodeId) -> &Affine3A {
        &self.0[id].world
    }

    fn swap_weapon(&mut self, id: u32, weapon: u32) {
        scene!(self.0, {
            with(npc[id].left_hand, {
                clear(self);
                create(_ = Node::at(weapon), {
                    create(_ = Node::at(1));
                    create(_ = Node::at(2));
                });
            });
        })
        .unwrap();
    }

    fn respawn(&mut self, old: u32, new: u32) {
        scene!(self.0, {
            with(npc, {
                delete([old]);
                create([new] = Node::at(new), { mount(Npc()) });
            });
        })
        .unwrap();
    }

    fn move_npc(&mut self, id: u32, from: &str, to: &str) {
        scene!(self.0, { move_to([from][id], [to]) }).unwrap();
    }

    fn delete_everything(&mut self) {
        scene!(self.0, { clear(root) }).unwrap();
    }

    fn propagate(&mut self) {
        self.0.propagate(|parent, child| child.world = parent.world * child.local);
    }

    fn checksum(&mut self) -> u64 {
        self.0.descendants(self.0.root()).map(|id| checksum(&self.0[id].world)).sum()
    }
}
