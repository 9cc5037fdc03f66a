//! The slab of links. It also decides which key a new node gets.

use std::ops::{Index, IndexMut};

use slab::Slab;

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
    /// Whether the node has a name. It is kept here so that a walk need not read the row.
    pub(super) is_named: bool,
    pub(super) is_detached: bool,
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
        is_detached: false,
    };
}

/// How many transactions are open. The limit on mounts keeps it small.
pub(super) type Level = u16;

/// What a transaction can restore of a node. Each variant includes those before it.
#[derive(Clone, Copy)]
pub(super) enum Saved {
    /// Its entry in the slab.
    Links,
    Name,
    /// The transaction created the node, so nothing of it needs saving.
    Created,
}

/// The innermost open transaction that can restore a node, and what it has saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark(u16);

impl Mark {
    /// No open transaction has touched the node.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(level: Level, saved: Saved) -> Self {
        Self(level << 2 | saved as u16)
    }

    /// Returns whether the transaction at `level` has saved at least that much of the node. No
    /// deeper transaction may have marked the node.
    #[inline]
    pub(super) fn has(self, saved: Saved, level: Level) -> bool {
        self.0 >= Self::new(level, saved).0
    }
}

#[derive(Clone, Default)]
pub(super) struct Nodes(Slab<Node>);

impl Nodes {
    /// Returns a slab of `len` keys that hands out `keys` in order, and never the others.
    pub(super) fn for_keys(len: usize, keys: impl DoubleEndedIterator<Item = SlabKey>) -> Self {
        let mut nodes = Self((0..len).map(|name_key| (name_key, Node::ROOT)).collect());
        // A slab reuses the key that was freed last.
        keys.rev().for_each(|key| nodes.remove(key));
        nodes
    }

    /// Returns the key that the next node will get, or `None` if the tree is full.
    #[inline]
    pub(super) fn vacant(&self) -> Option<SlabKey> {
        let name_key = self.0.vacant_key();
        (name_key < SlabKey::LIMIT).then(|| SlabKey::new(name_key))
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

    /// Returns the keys that are in use, with those that are retired.
    pub(super) fn keys(&self) -> impl Iterator<Item = SlabKey> {
        self.0.iter().map(|(name_key, _)| SlabKey::new(name_key))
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
