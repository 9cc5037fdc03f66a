//! Detached subtrees, which keep their keys and rows but are no part of the tree.
//!
//! The rows of such a subtree have no parent, so passes skip them. The names at its top move into a
//! separate scope, so their old scope may use those names again.

use super::journal::{Anchor, Note};
use super::links::{Among, Preorder};
use super::mark::Part;
use super::nodes::Presence;
use super::recording::Event;
use super::scope::{Place, Scope};
use super::store::Store;
use super::structure::Refusal;
use crate::id::{NodeId, SlabKey};

impl<T> Store<T> {
    /// Returns where `top` was, if it is the top of a detached subtree.
    pub(crate) fn anchor(&self, top: NodeId) -> Option<Anchor> {
        self.anchors.get(&top.key).copied().filter(|_| self.addresses.has(top))
    }

    pub(crate) fn detached(&self) -> impl Iterator<Item = NodeId> {
        self.anchors.keys().map(|&top| self.id(top))
    }

    /// Takes out `key`, which is not the root.
    pub(crate) fn detach(&mut self, key: SlabKey) {
        let parent = self.parent(key).expect("only the root has no parent");
        let [prev, next] = [self.prev_sibling(key), self.next_sibling(key)]
            .map(|sibling| sibling.map(|sibling| self.id(sibling)));
        self.set_anchor(key, Some(Anchor { parent: self.id(parent), prev, next }));
        self.unlink(key);
        self.rescope(key, Scope::of_detached(key));
        self.len -= self.set_presence(key, Presence::Detached);
        self.note_all(Event::Detached, Preorder::new(key));
    }

    /// Returns the place beside one of the old siblings. The anchor's parent must be live.
    pub(crate) fn old_place(&self, anchor: Anchor) -> Among {
        let still_there = |sibling: Option<NodeId>| {
            self.key(sibling?).ok().filter(|&key| self.parent(key) == Some(anchor.parent.key))
        };
        match (still_there(anchor.prev), still_there(anchor.next)) {
            (Some(prev), _) => Among::After(prev),
            _ if anchor.prev.is_none() => Among::First,
            (None, Some(next)) => self.before(next),
            (None, None) => Among::Last,
        }
    }

    pub(crate) fn restore(&mut self, top: SlabKey, to: Place, among: Among) -> Result<(), Refusal> {
        self.enter_scope(top, to.scope)?;
        self.set_anchor(top, None);
        self.link(top, to.key, among);
        self.len += self.set_presence(top, Presence::Live);
        self.note_all(Event::Restored, Preorder::new(top));
        Ok(())
    }

    pub(crate) fn discard(&mut self, top: SlabKey) {
        self.set_anchor(top, None);
        // Restoring first counts the nodes and saves their state, so they can then be deleted as
        // live nodes are.
        self.len += self.set_presence(top, Presence::Live);
        self.delete_unlinked(Preorder::new(top), None);
    }

    /// Restores `top` as a child of the root, where its names clash with nothing.
    pub(crate) fn restore_apart(&mut self, top: SlabKey) {
        assert!(
            self.restore(top, Place::apart(top), Among::Last).is_ok(),
            "it is in that scope already"
        );
    }

    /// Updates the anchors of detached siblings when `top` is restored. So siblings keep their
    /// order if they are restored in the order in which they were detached.
    pub(crate) fn introduce(&mut self, top: NodeId, anchor: Anchor) {
        let beside = |store: &Self, id: Option<NodeId>| {
            let neighbour = store.anchor(id?).filter(|it| it.parent == anchor.parent)?;
            Some((id?.key, neighbour))
        };
        if let Some((key, neighbour)) = beside(self, anchor.prev) {
            self.set_anchor(key, Some(Anchor { next: Some(top), ..neighbour }));
        }
        if let Some((key, neighbour)) = beside(self, anchor.next) {
            self.set_anchor(key, Some(Anchor { prev: Some(top), ..neighbour }));
        }
    }

    pub(crate) fn set_anchor(&mut self, top: SlabKey, anchor: Option<Anchor>) {
        let old = self.replace_anchor(top, anchor);
        if self.open.must_save(Part::Anchor, top, &mut self.nodes[top]) {
            self.open.journal.notes.push((top, Note::Anchor(old)));
        }
    }

    /// Changes an anchor without saving it in the journal, and returns the old one.
    pub(super) fn replace_anchor(&mut self, top: SlabKey, new: Option<Anchor>) -> Option<Anchor> {
        match new {
            Some(anchor) => self.anchors.insert(top, anchor),
            None => self.anchors.remove(&top),
        }
    }

    /// Returns the number of nodes.
    fn set_presence(&mut self, top: SlabKey, presence: Presence) -> usize {
        let (mut walk, mut count) = (Preorder::new(top), 0);
        while let Some(key) = walk.next(self) {
            self.touch(key).presence = presence;
            self.addresses.set_live(key, presence == Presence::Live);
            self.follow_parent(key);
            if presence == Presence::Live {
                // An update forgets the writes to nodes that are not in the tree.
                self.dirty.note_outdated(key);
            }
            count += 1;
        }
        count
    }
}
