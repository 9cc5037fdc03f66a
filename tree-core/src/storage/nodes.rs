//! The slab of links. It also decides which key a new node gets.

use std::ops::{Index, IndexMut};

use slab::Slab;

use super::mark::Mark;
use super::scope::Scope;
use crate::id::SlabKey;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) parent: Option<SlabKey>,
    pub(super) first_child: Option<SlabKey>,
    pub(super) next: Option<SlabKey>,
    /// The sibling before this one. The first sibling points at the last, which saves a link.
    pub(super) prev: SlabKey,
    /// The scope that the node is in.
    pub(super) scope: Scope,
    pub(super) mark: Mark,
    /// Whether the node has a name. It is kept here so that a walk need not read the index.
    pub(super) is_named: bool,
    pub(super) presence: Presence,
}

impl Node {
    pub(super) const ROOT: Self = Self {
        parent: None,
        first_child: None,
        next: None,
        prev: SlabKey::ROOT,
        scope: Scope::ROOT,
        mark: Mark::NONE,
        is_named: false,
        presence: Presence::Live,
    };

    /// The state of a key before its node was created.
    pub(super) const GONE: Self = Self { presence: Presence::Gone, ..Self::ROOT };

    /// Returns whether the two have the same place in the tree.
    pub(super) fn has_links_of(&self, other: &Self) -> bool {
        let links =
            |it: &Self| (it.parent, it.first_child, it.next, it.prev, it.scope, it.presence);
        links(self) == links(other)
    }
}

/// Whether a node is a part of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Live,
    Detached,
    /// The node only keeps its key and its value, for a journal that can bring it back. It has no
    /// name, and its links mean nothing.
    Gone,
}

#[derive(Clone, Default)]
pub(super) struct Nodes(Slab<Node>);

impl Nodes {
    /// Returns a slab of `len` keys that hands out `keys` in order, and never the others.
    pub(super) fn for_keys(len: usize, keys: impl DoubleEndedIterator<Item = SlabKey>) -> Self {
        let mut nodes = Self((0..len).map(|index| (index, Node::ROOT)).collect());
        // A slab reuses the key that was freed last.
        keys.rev().for_each(|key| nodes.remove(key));
        nodes
    }

    /// Returns the key that the next node will get, or `None` if the tree is full.
    #[inline]
    pub(super) fn vacant(&self) -> Option<SlabKey> {
        let index = self.0.vacant_key();
        (index < SlabKey::LIMIT).then(|| SlabKey::new(index))
    }

    /// Returns the keys that new nodes will get, in order. The list has no end.
    pub(super) fn vacant_keys(&self) -> impl Iterator<Item = SlabKey> {
        // A slab tells its order only by handing the keys out.
        let mut copy = self.clone();
        std::iter::from_fn(move || copy.vacant().inspect(|_| copy.insert(Node::GONE)))
    }

    /// Inserts a node under the key that [`Self::vacant`] returned.
    #[inline]
    pub(super) fn insert(&mut self, node: Node) {
        self.0.insert(node);
    }

    #[inline]
    pub(super) fn remove(&mut self, key: SlabKey) {
        self.0.try_remove(key.index());
    }

    #[inline]
    pub(super) fn has_index(&self, index: usize) -> bool {
        self.0.contains(index)
    }

    /// Returns the keys that are in use, with those that are retired.
    pub(super) fn keys(&self) -> impl Iterator<Item = SlabKey> {
        self.0.iter().map(|(index, _)| SlabKey::new(index))
    }

    pub(super) fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }
}

impl Index<SlabKey> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, key: SlabKey) -> &Node {
        &self.0[key.index()]
    }
}

impl IndexMut<SlabKey> for Nodes {
    #[inline]
    fn index_mut(&mut self, key: SlabKey) -> &mut Node {
        &mut self.0[key.index()]
    }
}
