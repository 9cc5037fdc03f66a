//! The yardstick for `propagate`: the same nodes, depth first, with an array of parent indices.

use std::collections::HashMap;

use tree_core::Tree;

use crate::scene::{Node, checksum};

pub struct Flat {
    nodes: Vec<Node>,
    parents: Vec<u32>,
}

impl Flat {
    pub fn of(tree: &Tree<Node>) -> Self {
        let ids: Vec<_> = [tree.root()].into_iter().chain(tree.descendants(tree.root())).collect();
        let index: HashMap<_, _> = ids.iter().copied().zip(0..).collect();
        Self {
            nodes: ids.iter().map(|id| tree[id]).collect(),
            parents: ids.iter().map(|&id| tree.parent(id).map_or(0, |it| index[&it])).collect(),
        }
    }

    pub fn propagate(&mut self) {
        for (child, &parent) in self.parents.iter().enumerate().skip(1) {
            self.nodes[child].world = self.nodes[parent as usize].world * self.nodes[child].local;
        }
    }

    pub fn checksum(&self) -> u64 {
        self.nodes.iter().map(|node| checksum(&node.world)).sum()
    }
}
