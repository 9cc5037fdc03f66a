//! Deleting nodes, which are only *doomed* while a rollback may want them back.
//!
//! A doomed node that no transaction has touched keeps its name in the index until the commit, if the
//! owner of its scope goes with it. No path leads there, and a rollback has less to restore.

use super::Store;
use super::column::RowIndex;
use super::journal::{Mark, Saved};
use super::links::Preorder;
use super::nodes::State;
use super::record::Step;
use crate::id::Slot;

impl<T> Store<T> {
    #[inline]
    pub(crate) fn delete(&mut self, slot: Slot) {
        let parent_row = self.parent(slot).map(|parent| self.nodes[parent].row);
        self.unlink(slot);
        if let Some(start) = self.doom(Preorder::new(slot))
            && let Some(parent_row) = parent_row
        {
            self.column.offer(parent_row, start);
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self, slot: Slot) {
        let walk = Preorder::below(self, slot);
        if walk.current().is_some() {
            self.touch(slot).first_child = None;
            self.doom(walk);
        }
    }

    /// Deletes the unlinked nodes that `walk` visits. Those that the innermost transaction created
    /// are freed at once, since no rollback will want them, unless the record will.
    ///
    /// Gives their first row if they lay in one unbroken run.
    pub(super) fn doom(&mut self, mut walk: Preorder) -> Option<RowIndex> {
        self.note_all(Step::Removed, walk);
        let mut region = walk;
        while let Some(slot) = self.next_in_region(&mut region) {
            if self.nodes[slot].is_named {
                self.take_label(slot);
            }
        }
        let (mut run, mut count) = (walk.current().map(|first| self.nodes[first].row), 0);
        while let Some(slot) = walk.next(self) {
            let node = &mut self.nodes[slot];
            run = run.filter(|&start| node.row == start + count);
            count += 1;
            if node.mark == Mark::NONE {
                node.state = State::Doomed;
                self.journal.doomed.push(slot);
            } else {
                self.doom_touched(slot);
            }
        }
        self.len -= count as usize;
        self.free_newborn_trash();
        run
    }

    /// The owner of such a node's scope may be freed before the commit, so its name cannot wait.
    fn doom_touched(&mut self, slot: Slot) {
        if self.nodes[slot].is_named {
            self.take_label(slot);
        }
        self.nodes[slot].state = State::Doomed;
        if self.nodes[slot].mark.has(Saved::Born, self.journal.level) && self.record.is_none() {
            self.journal.trash.push(slot);
        } else {
            self.journal.doomed.push(slot);
        }
    }

    /// Takes the names that doomed nodes still have out of the index.
    #[inline]
    pub(super) fn forget_doomed_names(&mut self) {
        let Self { nodes, column, index, journal, .. } = self;
        if journal.doomed.len() > index.capacity() {
            return index.retain(|slot| nodes[slot].state != State::Doomed);
        }
        for &slot in &journal.doomed {
            if nodes[slot].is_named
                && let Some(hash) = column[nodes[slot].row].name
            {
                index.remove(hash, slot);
            }
        }
    }
}
