//! Deleting nodes. A node that a rollback may need is only hidden, and is freed at the commit.
//!
//! If the owner of its scope is deleted too, a deleted node that no transaction has touched keeps
//! its name in the index until the commit. No path can lead to that name, and a rollback has less
//! to restore.

use super::column::Successor;
use super::links::Preorder;
use super::nodes::{Mark, Saved};
use super::recording::Step;
use super::store::Store;
use crate::id::Slot;

impl<T> Store<T> {
    #[inline]
    pub(crate) fn delete(&mut self, slot: Slot) {
        let parent = self.parent(slot);
        self.unlink(slot);
        self.delete_unlinked(
            Preorder::new(slot),
            parent.and_then(|it| Successor::of_child(&self.nodes, it)),
        );
    }

    #[inline]
    pub(crate) fn clear(&mut self, slot: Slot) {
        let walk = Preorder::below(self, slot);
        if walk.current().is_some() {
            self.touch(slot).first_child = None;
            self.dirty.note_lost_child(slot);
            self.delete_unlinked(walk, Some(Successor::OnlyChild));
        }
    }

    /// Deletes the nodes that `walk` visits. Those that the innermost transaction created are freed
    /// at once, because no rollback needs them. While there is a record, they too wait for the
    /// commit.
    pub(super) fn delete_unlinked(&mut self, mut walk: Preorder, successor: Option<Successor>) {
        let Some(first) = walk.current() else { return };
        let (outer, start) = (self.scope(first), self.addresses.row(first));
        let (mut count, mut is_one_run) = (0, true);
        self.note_all(Step::Removed, walk);
        while let Some(slot) = walk.next(self) {
            let node = &self.nodes[slot];
            if node.mark == Mark::NONE && !(node.is_named && node.scope == outer) {
                self.journal.deleted.push(slot);
            } else {
                self.delete_with_name(slot);
            }
            is_one_run &= self.addresses.row(slot) == start + count;
            self.addresses.set_live(slot, false);
            count += 1;
        }
        self.len -= count as usize;
        if let Some(successor) = successor.filter(|_| is_one_run) {
            self.column.offer(successor, start);
        }
        self.free_created();
    }

    /// Deletes a node and takes its name out of the index now. That is needed if its scope stays,
    /// or if the scope's owner may be freed before the commit.
    fn delete_with_name(&mut self, slot: Slot) {
        if self.nodes[slot].is_named {
            self.take_name(slot);
        }
        if self.nodes[slot].mark.has(Saved::Created, self.journal.level) && self.record.is_none() {
            self.journal.to_free.push(slot);
        } else {
            self.journal.deleted.push(slot);
        }
    }

    /// Takes the names that deleted nodes still have out of the index.
    #[inline]
    pub(super) fn forget_deleted_names(&mut self) {
        let Self { addresses, nodes, column, index, journal, .. } = self;
        if journal.deleted.len() > index.capacity() {
            return index.retain(|slot| addresses.is_live(slot) || nodes[slot].is_detached);
        }
        for &slot in &journal.deleted {
            if nodes[slot].is_named
                && let Some(hash) = column[addresses.row(slot)].name
            {
                index.remove(hash, slot);
            }
        }
    }
}
