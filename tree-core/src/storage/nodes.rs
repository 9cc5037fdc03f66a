//! The slab of links. It also decides which slot a new node gets.

use std::ops::{Index, IndexMut};

use slab::Slab;

use super::scope::Scope;
use crate::id::Slot;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) parent: Option<Slot>,
    pub(super) first_child: Option<Slot>,
    pub(super) next: Option<Slot>,
    /// The sibling before this one. The first sibling points at the last, which saves a link.
    pub(super) prev: Slot,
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
        prev: Slot::ROOT,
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
    /// Returns a slab of `len` slots that hands out `slots` in order, and never the others.
    pub(super) fn for_slots(len: usize, slots: impl DoubleEndedIterator<Item = Slot>) -> Self {
        let mut nodes = Self((0..len).map(|key| (key, Node::ROOT)).collect());
        // A slab reuses the slot that was freed last.
        slots.rev().for_each(|slot| nodes.remove(slot));
        nodes
    }

    /// Returns the slot that the next node will get, or `None` if the tree is full.
    #[inline]
    pub(super) fn vacant(&self) -> Option<Slot> {
        let key = self.0.vacant_key();
        (key < Slot::LIMIT).then(|| Slot::new(key))
    }

    /// Puts a node into the slot that [`Self::vacant`] returned.
    #[inline]
    pub(super) fn insert(&mut self, node: Node) {
        self.0.insert(node);
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: Slot) {
        self.0.try_remove(slot.index());
    }

    /// Returns the slots that are in use, with those that are retired.
    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.0.iter().map(|(key, _)| Slot::new(key))
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }
}

impl Index<Slot> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.0[slot.index()]
    }
}

impl IndexMut<Slot> for Nodes {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.0[slot.index()]
    }
}
