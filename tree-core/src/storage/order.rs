//! Keeps parents first in the column.
//!
//! A move under a newer parent leaves a row in front of its parent's row. The move only notes that,
//! so it takes the same time for any subtree. The next pass that needs the order moves the rows.

use super::column::Cause;
use super::links::Preorder;
use super::nodes::Presence;
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    /// Updates the parent that is stored in the row of `key`.
    #[inline]
    pub(super) fn follow_parent(&mut self, key: SlabKey) {
        let node = &self.nodes[key];
        let (parent, row) =
            (node.parent.filter(|_| node.presence == Presence::Live), self.addresses.row(key));
        let parent_row = parent.map_or(0, |parent| self.addresses.row(parent));
        let entry = &mut self.column[row];
        (entry.parent, entry.parent_at) = (parent, parent_row);
        if parent_row > row
            && let Some(misplaced) = &mut self.misplaced
        {
            misplaced.push(self.addresses.id(key));
            if misplaced.len() > self.len + 64 {
                self.misplaced = None;
            }
        }
    }

    #[inline]
    pub(super) fn put_parents_first(&mut self) {
        if self.misplaced.as_ref().is_none_or(|misplaced| !misplaced.is_empty()) {
            let shifted = self.shift_misplaced();
            self.compact_for(Cause::NewHoles(shifted));
        }
    }

    /// Gets the column ready for a pass over all of it.
    pub(super) fn prepare_pass(&mut self) {
        self.put_parents_first();
        self.compact_for(Cause::Pass);
    }

    /// Returns how many rows were moved.
    fn shift_misplaced(&mut self) -> usize {
        // After nested moves, the same subtree may be shifted many times. Once that has cost as
        // much as a walk over the whole tree, one such walk sorts the remaining rows.
        let mut shifted = 0;
        while shifted <= self.len
            && let Some(misplaced) = &mut self.misplaced
        {
            let Some(id) = misplaced.pop() else { return shifted };
            if let Ok(key) = self.key(id) {
                let mut walk = Preorder::new(key);
                while let Some(key) = walk.current() {
                    let did_shift = self.shift_behind_parent(key);
                    shifted += usize::from(did_shift);
                    walk.advance(self, did_shift);
                }
            }
        }
        let mut walk = Preorder::new(SlabKey::ROOT);
        while let Some(key) = walk.next(self) {
            shifted += usize::from(self.shift_behind_parent(key));
        }
        self.misplaced = Some(Vec::new());
        shifted
    }

    /// Moves the row of `key` if it is in front of its parent's, and returns whether it was.
    #[inline]
    fn shift_behind_parent(&mut self, key: SlabKey) -> bool {
        let Some(parent) = self.parent(key) else { return false };
        let (row, parent_row) = (self.addresses.row(key), self.addresses.row(parent));
        if row < parent_row {
            let (moved, to) = (self.column.take(row), self.column.reserve(parent_row, || None));
            self.column.fill(to, moved);
            self.addresses.set_row(key, to);
        }
        row < parent_row
    }

    /// Moves as many rows as `cause` allows.
    #[inline]
    pub(super) fn compact_for(&mut self, cause: Cause) {
        self.column.compact_for(cause, &mut self.addresses);
    }
}
