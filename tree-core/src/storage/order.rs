//! Keeps the column dense, with parents first.
//!
//! A move under a newer parent leaves a row in front of its parent's. The move only notes that, so
//! it costs the same for any subtree, and the next pass that needs the order puts it right.

use super::Store;
use super::column::NO_PARENT;
use super::links::Preorder;
use super::nodes::State;
use crate::id::{NodeId, Slot};

/// The nodes whose row may come before their parent's.
#[derive(Clone)]
pub(super) enum Misplaced {
    These(Vec<NodeId>),
    /// There were more entries than nodes, so the list was dropped.
    Any,
}

impl Default for Misplaced {
    fn default() -> Self {
        Self::These(Vec::new())
    }
}

impl<T> Store<T> {
    /// Passes `f` each value with its parent's, parents first.
    #[inline]
    pub(crate) fn propagate(&mut self, f: impl FnMut(&T, &mut T)) {
        self.prepare_pass();
        self.column.propagate(f);
    }

    /// Passes `f` each value with its parent's, children first.
    #[cfg(feature = "glam")]
    #[inline]
    pub(crate) fn gather(&mut self, f: impl FnMut(&mut T, &T)) {
        self.prepare_pass();
        self.column.gather(f);
    }

    fn prepare_pass(&mut self) {
        self.put_parents_first();
        // Holes spread a pass over more memory, so it tolerates few.
        if self.column.is_sparser_than(8) {
            self.compact();
        }
    }

    /// Points the row of `slot` at the row of its parent, which may have changed.
    #[inline]
    pub(super) fn follow_parent(&mut self, slot: Slot) {
        let node = self.nodes[slot];
        let parent = node.parent.filter(|_| node.state == State::Live);
        let parent_row = parent.map(|parent| self.nodes[parent].row);
        self.column[node.row].parent = parent_row.unwrap_or(NO_PARENT);
        if parent_row > Some(node.row)
            && let Misplaced::These(ids) = &mut self.misplaced
        {
            ids.push(self.nodes.id(slot));
            if ids.len() > self.len + 64 {
                self.misplaced = Misplaced::Any;
            }
        }
    }

    fn put_parents_first(&mut self) {
        // Nested moves can make the same subtree shift again and again. Once that has cost as much
        // as a walk over the whole tree, such a walk finishes the job.
        let mut shifted = 0;
        while shifted <= self.len
            && let Misplaced::These(ids) = &mut self.misplaced
        {
            let Some(id) = ids.pop() else { return };
            if let Ok(slot) = self.slot(id) {
                let mut walk = Preorder::new(slot);
                while let Some(slot) = walk.current() {
                    let did_shift = self.shift_behind_parent(slot);
                    shifted += usize::from(did_shift);
                    walk.advance(self, did_shift);
                }
            }
        }
        let mut walk = Preorder::new(Slot::ROOT);
        while let Some(slot) = walk.next(self) {
            self.shift_behind_parent(slot);
        }
        self.misplaced = Misplaced::default();
    }

    /// Moves the row of `slot` if it is in front of its parent's, and says whether it was. Its
    /// children then point at a hole until they get this call too.
    #[inline]
    fn shift_behind_parent(&mut self, slot: Slot) -> bool {
        let Some(parent) = self.parent(slot) else { return false };
        let (row, parent_row) = (self.nodes[slot].row, self.nodes[parent].row);
        self.column[row].parent = parent_row;
        if row < parent_row {
            let (moved, to) = (self.column.take(row), self.column.reserve(parent_row));
            self.column.fill(to, moved);
            self.nodes[slot].row = to;
        }
        row < parent_row
    }

    /// Most holes are never reused, so they are closed before they can make the column grow.
    #[inline]
    pub(super) fn compact_instead_of_growing(&mut self) {
        if self.column.is_full() && self.column.is_sparser_than(4) {
            self.compact();
        }
    }

    /// Keeps a pass over the rows in proportion to the nodes after most of them were deleted.
    #[inline]
    pub(super) fn compact_if_mostly_holes(&mut self) {
        if self.column.is_sparser_than(2) {
            self.compact();
        }
    }

    #[cold]
    fn compact(&mut self) {
        self.column.compact(|slot, row| self.nodes[slot].row = row);
    }
}
