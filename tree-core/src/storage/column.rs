//! The dense column of values.
//!
//! A row knows its parent's row, so a pass over the whole tree reads nothing else. A row comes
//! after its parent's, unless [`order`](super::order) has it listed as misplaced. A deleted node
//! leaves a hole, and a new one takes the first hole after its parent, which keeps families close
//! and lets a tree that spawns and deletes stay the same size.

use std::ops::{Index, IndexMut};

use super::holes::Holes;
use super::index::NameHash;
use super::scope::Scope;
use crate::id::Slot;

pub(super) type RowIndex = u32;

/// The `parent` of a row that passes over the tree skip.
pub(super) const NO_PARENT: RowIndex = RowIndex::MAX;

#[derive(Clone)]
pub(super) struct Row<T> {
    pub(super) value: T,
    pub(super) parent: RowIndex,
    pub(super) slot: Slot,
    /// The scope that the node is in.
    pub(super) scope: Scope,
    /// Finds the node's entry in the name index.
    pub(super) name: Option<NameHash>,
}

#[derive(Clone)]
pub(super) struct Column<T> {
    rows: Vec<Option<Row<T>>>,
    /// Exactly the rows that are `None`.
    holes: Holes,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), holes: Holes::default() }
    }
}

impl<T> Column<T> {
    #[inline]
    pub(super) fn push(&mut self, row: Row<T>) -> RowIndex {
        let index = RowIndex::try_from(self.rows.len()).expect("compaction bounds the holes");
        self.rows.push(Some(row));
        index
    }

    /// Puts `row` somewhere after its parent.
    #[inline]
    pub(super) fn insert(&mut self, row: Row<T>) -> RowIndex {
        match self.holes.take_after(row.parent) {
            Some(hole) => {
                self.rows[hole as usize] = Some(row);
                hole
            }
            None => self.push(row),
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, index: RowIndex) -> Row<T> {
        self.holes.insert(index);
        self.rows[index as usize].take().expect("a node has a row")
    }

    /// How many rows are not holes.
    #[inline]
    pub(super) fn filled(&self) -> usize {
        self.rows.len() - self.holes.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &Row<T>> {
        self.rows.iter().flatten()
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Row<T>> {
        self.rows.iter_mut().flatten()
    }

    /// Whether more than one row in `share` is a hole. A few holes are never worth closing.
    #[inline]
    pub(super) fn is_sparser_than(&self, share: usize) -> bool {
        self.holes.len() > 64 && self.holes.len() > self.rows.len() / share
    }

    /// Whether one more row at the end would need more memory.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.rows.len() == self.rows.capacity()
    }

    /// Closes the holes and keeps the order. Tells `moved` the new row of each node that moves.
    pub(super) fn compact(&mut self, mut moved: impl FnMut(Slot, RowIndex)) {
        let kept = self.filled();
        let ranks = self.holes.ranks(self.rows.len());
        for (to, from) in (0..).zip(ranks.filled().take(kept)) {
            if let Some(row) = &mut self.rows[from as usize] {
                if row.parent != NO_PARENT {
                    row.parent = ranks.filled_before(row.parent);
                }
                if from != to {
                    moved(row.slot, to);
                    self.rows[to as usize] = self.rows[from as usize].take();
                }
            }
        }
        self.rows.truncate(kept);
        self.holes.clear();
    }

    /// Passes `f` each value with its parent's. No row may be misplaced.
    #[inline]
    pub(super) fn propagate(&mut self, mut f: impl FnMut(&T, &mut T)) {
        let rows = self.rows.as_mut_slice();
        for index in 1..rows.len() {
            let (before, after) = rows.split_at_mut(index);
            if let Some(child) = &mut after[0]
                && let Some(Some(parent)) = before.get(child.parent as usize)
            {
                f(&parent.value, &mut child.value);
            }
        }
    }

    /// Passes `f` each value with its parent's, children first. No row may be misplaced.
    #[cfg(feature = "glam")]
    #[inline]
    pub(super) fn gather(&mut self, mut f: impl FnMut(&mut T, &T)) {
        let mut rows = self.rows.as_mut_slice();
        while let [before @ .., last] = rows {
            if let Some(child) = last
                && let Some(Some(parent)) = before.get_mut(child.parent as usize)
            {
                f(&mut parent.value, &child.value);
            }
            rows = before;
        }
    }

    #[inline]
    pub(super) fn values_mut<const N: usize>(&mut self, at: [RowIndex; N]) -> Option<[&mut T; N]> {
        let rows = self.rows.get_disjoint_mut(at.map(|index| index as usize)).ok()?;
        Some(rows.map(|row| &mut row.as_mut().expect("a node has a row").value))
    }

    /// Checks the holes, and gives the number of rows that are not holes.
    pub(super) fn verify(&self) -> usize {
        let filled = (0..).zip(&self.rows).filter(|(_, row)| row.is_some());
        let ranks = self.holes.ranks(self.rows.len());
        let kept = self.filled();
        assert!(
            filled.map(|(index, _)| index).eq(ranks.filled().take(kept)),
            "the holes are wrong"
        );
        kept
    }
}

impl<T> Index<RowIndex> for Column<T> {
    type Output = Row<T>;

    #[inline]
    fn index(&self, index: RowIndex) -> &Row<T> {
        self.rows[index as usize].as_ref().expect("a node has a row")
    }
}

impl<T> IndexMut<RowIndex> for Column<T> {
    #[inline]
    fn index_mut(&mut self, index: RowIndex) -> &mut Row<T> {
        self.rows[index as usize].as_mut().expect("a node has a row")
    }
}
