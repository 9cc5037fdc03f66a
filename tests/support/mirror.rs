//! A copy of a tree's structure that is kept from its record of changes alone.

use std::collections::HashMap;

use tree_core::engine::Change;
use tree_core::{NodeId, Tree};

#[derive(Debug, Default)]
struct Node {
    parent: Option<NodeId>,
    name: Option<String>,
    children: Vec<NodeId>,
}

/// It is strict: each change must make sense for the tree as the earlier ones left it.
#[derive(Debug)]
pub struct Mirror {
    nodes: HashMap<NodeId, Node>,
    arrivals: Vec<NodeId>,
}

impl Mirror {
    /// Starts the tree's record.
    pub fn of<T>(tree: &mut Tree<T>) -> Self {
        tree.start_recording();
        Self { nodes: [(tree.root(), Node::default())].into(), arrivals: Vec::new() }
    }

    /// Returns the nodes that were created or restored since the last call.
    pub fn take_arrivals(&mut self) -> Vec<NodeId> {
        std::mem::take(&mut self.arrivals)
    }

    /// Applies the tree's changes, and gives the nodes that were removed.
    ///
    /// # Panics
    ///
    /// If a change makes no sense, or the mirror then differs from the tree.
    pub fn catch_up<T>(&mut self, tree: &mut Tree<T>) -> Vec<(NodeId, T)> {
        let removed = tree.drain_changes().filter_map(|change| self.apply(change)).collect();
        assert_eq!(self.nodes.len(), tree.len());
        for (&id, node) in &self.nodes {
            assert!(tree.contains(id) && tree.children(id).eq(node.children.iter().copied()));
            assert_eq!(tree.name(id), node.name.as_deref());
        }
        removed
    }

    fn apply<T>(&mut self, change: Change<T>) -> Option<(NodeId, T)> {
        match change {
            Change::Created { id, parent, after, name, .. }
            | Change::Restored { id, parent, after, name, .. } => {
                assert!(self.nodes.insert(id, Node { name, ..Node::default() }).is_none());
                self.arrivals.push(id);
                self.link(id, parent, after);
            }
            Change::Moved { id, parent, after, .. } => {
                let mut lineage = std::iter::successors(Some(parent), |at| self.nodes[at].parent);
                assert!(lineage.all(|ancestor| ancestor != id), "a cycle");
                self.unlink(id);
                self.link(id, parent, after);
            }
            Change::Renamed { id, name, .. } => self.node(id).name = name,
            Change::Detached { id, .. } => self.remove(id),
            Change::Removed { id, value, .. } => {
                if self.nodes.contains_key(&id) {
                    self.remove(id);
                }
                return Some((id, value));
            }
            _ => panic!("an unknown change"),
        }
        None
    }

    fn node(&mut self, id: NodeId) -> &mut Node {
        self.nodes.get_mut(&id).expect("the node is known")
    }

    fn link(&mut self, id: NodeId, parent: NodeId, after: Option<NodeId>) {
        let siblings = &mut self.node(parent).children;
        let at = after.map(|after| siblings.iter().position(|&it| it == after).unwrap());
        siblings.insert(at.map_or(0, |at| at + 1), id);
        self.node(id).parent = Some(parent);
    }

    fn unlink(&mut self, id: NodeId) {
        let parent = self.node(id).parent.unwrap();
        self.node(parent).children.retain(|&child| child != id);
    }

    fn remove(&mut self, id: NodeId) {
        self.unlink(id);
        assert_eq!(self.nodes.remove(&id).unwrap().children, [], "children go first");
    }
}
