//! The calls that [`ours`](crate::ours) makes through `scene!`, written against the `Builder`.

use tree_core::glam::Affine3A;
use tree_core::{Builder, NodeId, Result, Tree, path};

use crate::ours::Ours;
use crate::scene::{Contender, Node, nodes_for};

type B = Builder<Node>;

#[inline]
fn leaf(b: &mut B, x: u32) -> Result<()> {
    b.create(Node::at(x)).map(drop)
}

#[inline]
fn branch(b: &mut B, x: u32, below: impl FnOnce(&mut B) -> Result<()>) -> Result<()> {
    b.create(Node::at(x))?;
    b.with_last(below)
}

fn arm(b: &mut B, hand: &str) -> Result<()> {
    branch(b, 6, |b| {
        branch(b, 7, |b| {
            let hand = b.create_named(hand, Node::at(8))?;
            b.with(hand, |b| leaf(b, 9))
        })
    })
}

fn body(b: &mut B) -> Result<()> {
    branch(b, 1, |b| {
        branch(b, 2, |b| {
            branch(b, 3, |b| leaf(b, 4))?;
            leaf(b, 5)?;
            ["left_hand", "right_hand"].into_iter().try_for_each(|hand| arm(b, hand))
        })?;
        (0..2).try_for_each(|_| branch(b, 10, |b| branch(b, 11, |b| leaf(b, 12))))
    })
}

fn spawn(b: &mut B, id: u32) -> Result<()> {
    let npc = b.create_named(id, Node::at(id))?;
    b.with(npc, |b| b.mount(body))
}

pub struct ByHand(Ours);

impl Contender for ByHand {
    type Id = NodeId;

    fn build(npcs: u32, reserves: bool) -> Self {
        let mut tree = Tree::new();
        tree.reserve(if reserves { nodes_for(npcs) } else { 0 });
        let built = tree.build(|b| {
            b.create_named("cellar", Node::at(1))?;
            let layer = b.create_named("npc", Node::at(2))?;
            b.with(layer, |b| (0..npcs).try_for_each(|id| spawn(b, id)))?;
            b.create_named("attic", Node::at(3))
        });
        built.unwrap();
        Self(Ours(tree))
    }

    fn swap_weapon(&mut self, id: u32, weapon: u32) {
        let swap = |b: &mut B| {
            b.clear(path!(self))?;
            branch(b, weapon, |b| leaf(b, 1).and_then(|()| leaf(b, 2)))
        };
        self.0.0.build(|b| b.with(path!(npc[id].left_hand), swap)).unwrap();
    }

    fn respawn(&mut self, old: u32, new: u32) {
        let respawn = |b: &mut B| b.delete(path!([old])).and_then(|()| spawn(b, new));
        self.0.0.build(|b| b.with(path!(npc), respawn)).unwrap();
    }

    fn move_npc(&mut self, id: u32, from: &str, to: &str) {
        self.0.0.build(|b| b.move_to(path!([from][id]), path!([to]))).unwrap();
    }

    fn delete_everything(&mut self) {
        self.0.0.build(|b| b.clear(path!(root))).unwrap();
    }

    fn look_up_text(&self, path: &str) -> &Affine3A {
        self.0.look_up_text(path)
    }

    fn left_hand(&self, id: u32) -> NodeId {
        self.0.left_hand(id)
    }

    fn world(&self, id: NodeId) -> &Affine3A {
        self.0.world(id)
    }

    fn propagate(&mut self) {
        self.0.propagate();
    }

    fn checksum(&mut self) -> u64 {
        self.0.checksum()
    }
}
