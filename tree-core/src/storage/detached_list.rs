//! The list of detached subtrees, with the position that each came from.
//!
//! Only the outermost transaction detaches, restores and discards, so one map can undo that.

use std::collections::BTreeMap;

use crate::id::NodeId;

/// Where a subtree was when it was detached.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) parent: NodeId,
    pub(super) prev: Option<NodeId>,
    pub(super) next: Option<NodeId>,
}

#[derive(Clone, Default)]
pub(super) struct DetachedList {
    /// By the top of each subtree.
    pub(super) anchors: BTreeMap<NodeId, Anchor>,
    /// The entries that the open transaction has changed, as they were before.
    pub(super) undo: BTreeMap<NodeId, Option<Anchor>>,
}

impl DetachedList {
    pub(super) fn set(&mut self, top: NodeId, anchor: Option<Anchor>) {
        let old = put(&mut self.anchors, top, anchor);
        if self.undo.entry(top).or_insert(old).is_none() && anchor.is_none() {
            self.undo.remove(&top);
        }
    }

    #[inline]
    pub(super) fn commit(&mut self) {
        if !self.undo.is_empty() {
            self.undo.clear();
        }
    }

    pub(super) fn roll_back(&mut self) {
        while let Some((top, old)) = self.undo.pop_last() {
            put(&mut self.anchors, top, old);
        }
    }

    /// Updates the anchors of detached siblings when `top` is restored. So siblings keep their
    /// order if they are restored in the order in which they were detached.
    pub(super) fn introduce(&mut self, top: NodeId, anchor: Anchor) {
        let beside = |detached: &Self, id: Option<NodeId>| {
            let neighbour = *detached.anchors.get(&id?)?;
            id.zip((neighbour.parent == anchor.parent).then_some(neighbour))
        };
        if let Some((id, neighbour)) = beside(self, anchor.prev) {
            self.set(id, Some(Anchor { next: Some(top), ..neighbour }));
        }
        if let Some((id, neighbour)) = beside(self, anchor.next) {
            self.set(id, Some(Anchor { prev: Some(top), ..neighbour }));
        }
    }
}

fn put(map: &mut BTreeMap<NodeId, Anchor>, top: NodeId, anchor: Option<Anchor>) -> Option<Anchor> {
    match anchor {
        Some(anchor) => map.insert(top, anchor),
        None => map.remove(&top),
    }
}
