//! The dense column of values.
//!
//! A row comes after its parent's, unless [`order`](super::order) has it listed as misplaced. So a
//! pass over the rows meets each parent before its children.
//!
//! A deleted node leaves a hole. New nodes fill holes only once those are common, and then in
//! order, so nodes that are built together lie close together. Filling each hole at once would
//! scatter them, and a pass would wait for a cache miss at each parent.
//!
//! If the holes still pile up, a compaction closes them. It moves a few rows for each further hole,
//! so that no single edit pays for the whole column.

use std::mem::needs_drop;
use std::ops::{Index, IndexMut};

use super::bits::BitSet;
use super::index::NameHash;
use crate::id::Slot;

pub(super) type RowIndex = u32;

/// A hole far from the parent is filled once more than one row in this many is a hole.
const FILL_FROM: usize = 16;
/// A compaction starts once more than one row in this many is a hole.
const COMPACT_FROM: usize = 4;
/// How many rows a compaction moves for each new hole.
const MOVES_PER_HOLE: usize = 4;
/// Fewer holes than this are never worth closing.
const MIN_HOLES: usize = 64;

#[derive(Clone)]
pub(super) struct Row<T> {
    pub(super) value: T,
    pub(super) slot: Slot,
    /// `None` for the root and for detached nodes, which passes skip.
    pub(super) parent: Option<Slot>,
    /// Finds the node's entry in the name index.
    pub(super) name: Option<NameHash>,
}

pub(super) struct Column<T> {
    /// Only a hole is `None`. A value that has nothing to drop stays in its hole, unread, so that
    /// deleting it touches no row.
    rows: Vec<Option<Row<T>>>,
    holes: BitSet<RowIndex>,
    /// Where the search for a hole goes on.
    next_fit: RowIndex,
    compaction: Option<Compaction>,
}

/// A compaction under way.
#[derive(Clone, Copy, Default)]
struct Compaction {
    /// The rows before this one are done.
    at: RowIndex,
    /// How many rows it may move. It waits for a batch, since finding its place takes a search.
    moves: usize,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), holes: BitSet::default(), next_fit: 0, compaction: None }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        let clone = |(row, at): (&Option<Row<T>>, _)| {
            row.as_ref().filter(|_| !self.holes.contains(at)).cloned()
        };
        let rows = self.rows.iter().zip(0..).map(clone).collect();
        Self { rows, holes: self.holes.clone(), ..*self }
    }
}

impl<T> Column<T> {
    /// Finds a row somewhere after that of the parent. The caller then [fills](Self::fill) it.
    #[inline]
    pub(super) fn reserve(&mut self, parent: impl FnOnce() -> RowIndex) -> RowIndex {
        if self.holes.len() > 0
            && let Some(hole) = self.hole_from(parent() + 1)
        {
            self.holes.remove(hole);
            return hole;
        }
        let index = self.end();
        self.rows.resize_with(self.rows.len() + 1, || None);
        index
    }

    #[inline]
    fn hole_from(&mut self, start: RowIndex) -> Option<RowIndex> {
        self.holes.first_near(start).or_else(|| self.far_hole_from(start))
    }

    #[inline(never)]
    fn far_hole_from(&mut self, start: RowIndex) -> Option<RowIndex> {
        if self.holes.len() <= self.rows.len() / FILL_FROM {
            return None;
        }
        if start > self.next_fit {
            return self.holes.first_from(start);
        }
        let hole = self.holes.first_from(self.next_fit).or_else(|| self.holes.first_from(start))?;
        self.next_fit = hole;
        Some(hole)
    }

    /// Is apart from [`Self::reserve`] so that a large value is copied once, straight to its row.
    #[inline(always)]
    pub(super) fn fill(&mut self, index: RowIndex, row: Row<T>) {
        self.rows[index as usize] = Some(row);
    }

    #[inline]
    pub(super) fn take(&mut self, index: RowIndex) -> Row<T> {
        self.holes.insert(index);
        self.rows[index as usize].take().expect("a node has a row")
    }

    /// Like dropping what [`Self::take`] returns.
    #[inline]
    pub(super) fn remove(&mut self, index: RowIndex) {
        if needs_drop::<T>() {
            self.take(index);
        } else {
            self.holes.insert(index);
        }
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "compaction bounds the holes")]
    pub(super) fn end(&self) -> RowIndex {
        self.rows.len() as RowIndex
    }

    /// Returns how many rows are not holes.
    #[inline]
    pub(super) fn filled(&self) -> usize {
        self.rows.len() - self.holes.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &Row<T>> {
        let rows = self.rows.iter().zip(0..);
        rows.filter(|&(_, at)| !self.holes.contains(at)).filter_map(|(row, _)| row.as_ref())
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Row<T>> {
        let rows = self.rows.iter_mut().zip(0..);
        rows.filter(|&(_, at)| !self.holes.contains(at)).filter_map(|(row, _)| row.as_mut())
    }

    /// Passes `f` each row with the rows before it, first to last.
    #[inline]
    pub(super) fn forwards(&mut self, mut f: impl FnMut(Before<'_, T>, &mut Row<T>)) {
        let rows = self.rows.as_mut_slice();
        self.holes.for_each_gap(rows.len(), |index| {
            if let (before, [Some(row), ..]) = rows.split_at_mut(index) {
                f(Before(before), row);
            }
        });
    }

    /// Passes `f` each row with the rows before it, last to first.
    #[inline]
    pub(super) fn backwards(&mut self, mut f: impl FnMut(Before<'_, T>, &mut Row<T>)) {
        let mut index = self.end();
        let mut rows = self.rows.as_mut_slice();
        while let [before @ .., last] = rows {
            index -= 1;
            if !self.holes.contains(index)
                && let Some(row) = last
            {
                f(Before(before), row);
            }
            rows = before;
        }
    }

    /// Returns `None` if a row is listed twice.
    #[inline]
    pub(super) fn values_mut<const N: usize>(&mut self, at: [RowIndex; N]) -> Option<[&mut T; N]> {
        let rows = self.rows.get_disjoint_mut(at.map(|index| index as usize)).ok()?;
        Some(rows.map(|row| &mut row.as_mut().expect("a node has a row").value))
    }

    #[inline]
    fn needs_compaction(&self) -> bool {
        self.holes.len() > MIN_HOLES.max(self.rows.len() / COMPACT_FROM)
    }

    /// Does the share of compaction that `new_holes` pay for. Tells `moved` each node's new row.
    #[inline]
    pub(super) fn compact_for(&mut self, new_holes: usize, moved: impl FnMut(Slot, RowIndex)) {
        if self.compaction.is_some() || self.needs_compaction() {
            let compaction = self.compaction.get_or_insert_default();
            compaction.moves += new_holes * MOVES_PER_HOLE;
            if compaction.moves >= MIN_HOLES {
                self.go_on_compacting(moved);
            }
        }
    }

    #[cold]
    fn go_on_compacting(&mut self, mut moved: impl FnMut(Slot, RowIndex)) {
        while let Some(Compaction { at, mut moves }) = self.compaction.take() {
            let mut to = self.holes.first_from(at).unwrap_or(self.end());
            let mut from = self.holes.first_gap_from(to);
            // All rows from `to` up to `from` are holes.
            while from < self.end() {
                if moves == 0 {
                    self.compaction = Some(Compaction { at: to, moves });
                    return;
                }
                let row = self.take(from);
                moved(row.slot, to);
                self.holes.remove(to);
                self.fill(to, row);
                (to, from, moves) = (to + 1, self.holes.first_gap_from(from), moves - 1);
            }
            self.holes.truncate(to);
            self.rows.truncate(to as usize);
            self.compaction = self.needs_compaction().then_some(Compaction { at: 0, moves });
        }
    }

    /// Closes every hole, and frees the spare memory. Tells `moved` each node's new row.
    pub(super) fn shrink_to_fit(&mut self, moved: impl FnMut(Slot, RowIndex)) {
        self.compaction = Some(Compaction { at: 0, moves: usize::MAX });
        self.go_on_compacting(moved);
        self.rows.shrink_to_fit();
        self.holes.shrink_to_fit();
    }

    /// Returns a column with the same layout and other values.
    pub(super) fn map<U>(self, mut f: impl FnMut(Slot, T) -> U) -> Column<U> {
        let Self { rows, holes, next_fit, compaction } = self;
        let convert = |(row, at): (Option<Row<T>>, _)| {
            let Row { value, slot, parent, name } = row.filter(|_| !holes.contains(at))?;
            Some(Row { value: f(slot, value), slot, parent, name })
        };
        let rows = rows.into_iter().zip(0..).map(convert).collect();
        Column { rows, holes, next_fit, compaction }
    }

    /// Checks the holes, and returns the slot of each other row.
    pub(super) fn verify(&self) -> impl Iterator<Item = (RowIndex, Slot)> {
        for (row, at) in self.rows.iter().zip(0..) {
            let is_hole = self.holes.contains(at);
            assert!(row.is_some() != is_hole || (is_hole && !needs_drop::<T>()), "a wrong hole");
        }
        assert_eq!(self.iter().count(), self.filled(), "the holes are miscounted");
        (0..self.end()).filter(|&at| !self.holes.contains(at)).map(|at| (at, self[at].slot))
    }
}

/// The rows before some row, among which is its parent's.
pub(super) struct Before<'a, T>(&'a mut [Option<Row<T>>]);

impl<'a, T> Before<'a, T> {
    #[inline]
    pub(super) fn value(self, index: RowIndex) -> &'a mut T {
        &mut self.0[index as usize].as_mut().expect("a node has a row").value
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
