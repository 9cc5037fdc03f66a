//! Detached subtrees, which keep their slots and rows but are no part of the tree.
//!
//! Every node of one is [`State::Detached`] and has no parent row, so passes skip it. The names at
//! its top are in a scope of its own, so the scope that they left may use them again. Only the
//! outermost transaction detaches, restores and discards.

use std::collections::BTreeMap;

use super::Store;
use super::links::{Among, Preorder};
use super::nodes::State;
use super::record::Step;
use super::scope::{Place, Scope};
use super::structure::Refusal;
use crate::id::{NodeId, Slot};

/// Where a subtree was when it was detached.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) parent: NodeId,
    prev: Option<NodeId>,
    next: Option<NodeId>,
}

#[derive(Clone, Default)]
pub(super) struct Shelf {
    /// By the top of each subtree.
    pub(super) anchors: BTreeMap<NodeId, Anchor>,
    /// The entries that the open transaction has changed, as they were before.
    pub(super) undo: BTreeMap<NodeId, Option<Anchor>>,
}

impl Shelf {
    fn set(&mut self, top: NodeId, anchor: Option<Anchor>) {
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

    /// Tells the detached neighbours of `top` that it is back beside them. That keeps the order of a
    /// run of siblings that is restored in the order in which it was detached.
    fn introduce(&mut self, top: NodeId, anchor: Anchor) {
        let beside = |shelf: &Self, id: Option<NodeId>| {
            let neighbour = *shelf.anchors.get(&id?)?;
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

impl<T> Store<T> {
    /// Where `top` was, if it is the top of a detached subtree.
    pub(crate) fn anchor(&self, top: NodeId) -> Option<Anchor> {
        self.shelf.anchors.get(&top).copied()
    }

    pub(crate) fn shelved(&self) -> impl Iterator<Item = NodeId> {
        self.shelf.anchors.keys().copied()
    }

    /// Takes out `slot`, which is a child of `parent`.
    pub(crate) fn detach(&mut self, slot: Slot, parent: Slot) {
        let [prev, next] = [self.prev_sibling(slot), self.next_sibling(slot)]
            .map(|sibling| sibling.map(|sibling| self.id(sibling)));
        self.shelf.set(self.id(slot), Some(Anchor { parent: self.id(parent), prev, next }));
        self.unlink(slot);
        self.rescope(slot, Scope::shelved(slot));
        self.len -= self.set_states(slot, State::Detached);
        self.note_all(Step::Detached, Preorder::new(slot));
    }

    /// Puts `top` back beside one of its old siblings. The anchor's parent must be live.
    pub(crate) fn restore(&mut self, top: NodeId, anchor: Anchor) -> Result<(), Refusal> {
        let parent = anchor.parent.slot;
        let still_there = |sibling: Option<NodeId>| {
            self.slot(sibling?).ok().filter(|&slot| self.parent(slot) == Some(parent))
        };
        let among = match (still_there(anchor.prev), still_there(anchor.next)) {
            (Some(prev), _) => Among::After(prev),
            _ if anchor.prev.is_none() => Among::First,
            (None, Some(next)) => self.before(next),
            (None, None) => Among::Last,
        };
        self.restore_at(top, self.place(parent), among)?;
        self.shelf.introduce(top, anchor);
        Ok(())
    }

    pub(crate) fn restore_at(
        &mut self,
        top: NodeId,
        to: Place,
        among: Among,
    ) -> Result<(), Refusal> {
        self.enter_scope(top.slot, to.scope)?;
        self.shelf.set(top, None);
        self.link(top.slot, to.slot, among);
        self.len += self.set_states(top.slot, State::Live);
        self.note_all(Step::Restored, Preorder::new(top.slot));
        Ok(())
    }

    pub(crate) fn discard(&mut self, top: NodeId) {
        self.shelf.set(top, None);
        // This counts the nodes and saves their state, so that they can go as live ones do.
        self.len += self.set_states(top.slot, State::Live);
        self.doom(Preorder::new(top.slot));
    }

    /// Gives the number of nodes.
    fn set_states(&mut self, top: Slot, state: State) -> usize {
        let (mut walk, mut count) = (Preorder::new(top), 0);
        while let Some(slot) = walk.next(self) {
            self.touch(slot).state = state;
            self.follow_parent(slot);
            count += 1;
        }
        count
    }
}
