//! Detached subtrees, which keep their slots and rows but are no part of the tree.
//!
//! The rows of such a subtree have no parent, so passes skip them. The names at its top move into a
//! separate scope, so their old scope may use those names again.

use super::links::{Among, Preorder};
use super::recording::Step;
use super::scope::{Place, Scope};
use super::shelf::Anchor;
use super::store::Store;
use super::structure::Refusal;
use crate::id::{NodeId, Slot};

impl<T> Store<T> {
    /// Returns where `top` was, if it is the top of a detached subtree.
    pub(crate) fn anchor(&self, top: NodeId) -> Option<Anchor> {
        self.shelf.anchors.get(&top).copied()
    }

    pub(crate) fn detached(&self) -> impl Iterator<Item = NodeId> {
        self.shelf.anchors.keys().copied()
    }

    /// Takes out `slot`, which is a child of `parent`.
    pub(crate) fn detach(&mut self, slot: Slot, parent: Slot) {
        let [prev, next] = [self.prev_sibling(slot), self.next_sibling(slot)]
            .map(|sibling| sibling.map(|sibling| self.id(sibling)));
        self.shelf.set(self.id(slot), Some(Anchor { parent: self.id(parent), prev, next }));
        self.unlink(slot);
        self.rescope(slot, Scope::of_detached(slot));
        self.len -= self.set_detached(slot, true);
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
        self.len += self.set_detached(top.slot, false);
        self.dirty.note_outdated(top.slot);
        self.note_all(Step::Restored, Preorder::new(top.slot));
        Ok(())
    }

    pub(crate) fn discard(&mut self, top: NodeId) {
        self.shelf.set(top, None);
        // Restoring first counts the nodes and saves their state, so they can then be deleted as
        // live nodes are.
        self.len += self.set_detached(top.slot, false);
        self.delete_unlinked(Preorder::new(top.slot), None);
    }

    /// Returns the number of nodes.
    fn set_detached(&mut self, top: Slot, is_detached: bool) -> usize {
        let (mut walk, mut count) = (Preorder::new(top), 0);
        while let Some(slot) = walk.next(self) {
            self.touch(slot).is_detached = is_detached;
            self.addresses.set_live(slot, !is_detached);
            self.follow_parent(slot);
            count += 1;
        }
        count
    }
}
