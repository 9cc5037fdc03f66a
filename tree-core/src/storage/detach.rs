//! Detached subtrees, which keep their keys and rows but are no part of the tree.
//!
//! The rows of such a subtree have no parent, so passes skip them. The names at its top move into a
//! separate scope, so their old scope may use those names again.

use super::detached_list::Anchor;
use super::links::{Among, Preorder};
use super::recording::Step;
use super::scope::{Place, Scope};
use super::store::Store;
use super::structure::Refusal;
use crate::id::{NodeId, SlabKey};

impl<T> Store<T> {
    /// Returns where `top` was, if it is the top of a detached subtree.
    pub(crate) fn anchor(&self, top: NodeId) -> Option<Anchor> {
        self.detached.anchors.get(&top).copied()
    }

    pub(crate) fn detached(&self) -> impl Iterator<Item = NodeId> {
        self.detached.anchors.keys().copied()
    }

    /// Takes out `key`, which is a child of `parent`.
    pub(crate) fn detach(&mut self, key: SlabKey, parent: SlabKey) {
        let [prev, next] = [self.prev_sibling(key), self.next_sibling(key)]
            .map(|sibling| sibling.map(|sibling| self.id(sibling)));
        self.detached.set(self.id(key), Some(Anchor { parent: self.id(parent), prev, next }));
        self.unlink(key);
        self.rescope(key, Scope::of_detached(key));
        self.len -= self.set_detached(key, true);
        self.note_all(Step::Detached, Preorder::new(key));
    }

    /// Puts `top` back beside one of its old siblings. The anchor's parent must be live.
    pub(crate) fn restore(&mut self, top: NodeId, anchor: Anchor) -> Result<(), Refusal> {
        let parent = anchor.parent.key;
        let still_there = |sibling: Option<NodeId>| {
            self.key(sibling?).ok().filter(|&key| self.parent(key) == Some(parent))
        };
        let among = match (still_there(anchor.prev), still_there(anchor.next)) {
            (Some(prev), _) => Among::After(prev),
            _ if anchor.prev.is_none() => Among::First,
            (None, Some(next)) => self.before(next),
            (None, None) => Among::Last,
        };
        self.restore_at(top, self.place(parent), among)?;
        self.detached.introduce(top, anchor);
        Ok(())
    }

    pub(crate) fn restore_at(
        &mut self,
        top: NodeId,
        to: Place,
        among: Among,
    ) -> Result<(), Refusal> {
        self.enter_scope(top.key, to.scope)?;
        self.detached.set(top, None);
        self.link(top.key, to.key, among);
        self.len += self.set_detached(top.key, false);
        self.dirty.note_outdated(top.key);
        self.note_all(Step::Restored, Preorder::new(top.key));
        Ok(())
    }

    pub(crate) fn discard(&mut self, top: NodeId) {
        self.detached.set(top, None);
        // Restoring first counts the nodes and saves their state, so they can then be deleted as
        // live nodes are.
        self.len += self.set_detached(top.key, false);
        self.delete_unlinked(Preorder::new(top.key), None);
    }

    /// Returns the number of nodes.
    fn set_detached(&mut self, top: SlabKey, is_detached: bool) -> usize {
        let (mut walk, mut count) = (Preorder::new(top), 0);
        while let Some(key) = walk.next(self) {
            self.touch(key).is_detached = is_detached;
            self.addresses.set_live(key, !is_detached);
            self.follow_parent(key);
            count += 1;
        }
        count
    }
}
