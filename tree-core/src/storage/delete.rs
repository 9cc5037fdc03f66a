//! Deleting nodes. A node that a rollback may need is only hidden, and is freed at the commit.
//!
//! A deleted node keeps its name in the index until the commit, if the owner of its scope is
//! deleted too and no open transaction has touched the node. No path can lead to that name, and a
//! rollback has less to restore.

use std::hint::black_box;

use super::column::Successor;
use super::links::Preorder;
use super::mark::Mark;
use super::nodes::Presence;
use super::recording::Event;
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    #[inline]
    pub(crate) fn delete(&mut self, key: SlabKey) {
        self.read_ahead(key);
        let parent = self.parent(key);
        self.unlink(key);
        self.delete_unlinked(
            Preorder::new(key),
            parent.and_then(|it| Successor::of_child(&self.nodes, it)),
        );
    }

    /// Starts to load the nodes after `top` into the cache, if its subtree seems to have their keys, as
    /// one that was built in one go has. A walk would wait for them one by one.
    #[inline]
    fn read_ahead(&self, top: SlabKey) {
        const NODES: usize = 24;
        if self.first_child(top).is_some_and(|child| child.index() == top.index() + 1) {
            let keys = |step| (top.index() + step..top.index() + NODES).step_by(step);
            black_box(keys(2).filter(|&index| self.nodes.has_index(index)).count());
            black_box(keys(7).filter(|&index| self.is_live(SlabKey::new(index))).count());
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self, key: SlabKey) {
        let walk = Preorder::below(self, key);
        if walk.current().is_some() {
            self.touch(key).first_child = None;
            self.dirty.note_lost_child(key);
            self.delete_unlinked(walk, Some(Successor::OnlyChild));
        }
    }

    /// Deletes the nodes that `walk` visits. Those that the innermost transaction created are freed
    /// at once, because no rollback needs them. While there is a record, they too wait for the
    /// commit.
    pub(super) fn delete_unlinked(&mut self, mut walk: Preorder, successor: Option<Successor>) {
        let Some(first) = walk.current() else { return };
        let (outer, start) = (self.scope(first), self.addresses.row(first));
        let (mut count, mut adjacent, mut next_row) = (0, 0, start);
        self.note_all(Event::Removed, walk);
        while let Some(key) = walk.next(self) {
            let node = &self.nodes[key];
            if node.mark == Mark::NONE && !(node.is_named && node.scope == outer) {
                self.open.journal.deleted.push(key);
            } else {
                self.delete_with_name(key);
            }
            let row = self.addresses.row(key);
            (adjacent, next_row) = (adjacent + usize::from(row == next_row), row + 1);
            self.addresses.set_live(key, false);
            count += 1;
        }
        self.len -= count;
        if let Some(successor) = successor.filter(|_| adjacent > count / 2) {
            self.column.offer(successor, start);
        }
        self.free_listed();
    }

    /// Deletes a node and takes its name out of the index now. That is needed if its scope stays,
    /// or if the scope's owner may be freed before the commit.
    fn delete_with_name(&mut self, key: SlabKey) {
        if self.nodes[key].is_named {
            self.take_name(key);
        }
        if self.nodes[key].mark.is_new_at(self.open.level) && self.record.is_none() {
            self.open.to_free.push(key);
        } else {
            self.open.journal.deleted.push(key);
        }
    }

    /// Takes the names that deleted nodes still have out of the index.
    #[inline]
    pub(super) fn forget_deleted_names(&mut self) {
        let Self { addresses, nodes, index, open, .. } = self;
        let journal = &open.journal;
        if journal.deleted.len() > index.capacity() {
            let is_detached = |key| nodes[key].presence == Presence::Detached;
            return index.retain(|key| addresses.is_live(key) || is_detached(key));
        }
        for &key in journal.deleted.iter().filter(|&&key| nodes[key].is_named) {
            index.remove(key);
        }
    }
}
