//! The dense column of values.
//!
//! A row knows its parent's row, so a pass over the whole tree reads nothing else. A row comes
//! after its parent's, unless [`order`](super::order) has it listed as misplaced.
//!
//! A deleted node leaves a hole. A new one takes a hole only if that is just behind its parent or
//! starts the run that a whole sibling has left. Otherwise it goes to the end, so nodes that are built
//! together stay together. Filling every hole would scatter them, and a pass would wait for a cache
//! miss at each parent. Compaction closes the holes that are left.

use std::mem::needs_drop;
use std::ops::{Index, IndexMut};

use super::holes::Holes;
use super::index::NameHash;
use super::scope::Scope;
use crate::id::Slot;

pub(super) type RowIndex = u32;

/// The `parent` of a row that passes over the tree skip.
pub(super) const NO_PARENT: RowIndex = RowIndex::MAX;

const MAX_OFFERS: usize = 256;
const OFFERS_SEARCHED: usize = 4;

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

pub(super) struct Column<T> {
    /// Only a hole is `None`. But a value that has nothing to drop stays in its hole, unread, so that
    /// deleting it touches no row.
    rows: Vec<Option<Row<T>>>,
    holes: Holes,
    /// The parent's row and the first row of each subtree that was lately deleted from one run. These
    /// are hints: any of them may be out of date.
    offers: Vec<(RowIndex, RowIndex)>,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), holes: Holes::default(), offers: Vec::new() }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        let clone = |(at, row): (usize, &Option<Row<T>>)| {
            row.as_ref().filter(|_| !self.holes.contains(at)).cloned()
        };
        Self {
            rows: self.rows.iter().enumerate().map(clone).collect(),
            holes: self.holes.clone(),
            offers: Vec::new(),
        }
    }
}

impl<T> Column<T> {
    /// Finds a row somewhere after `parent`, which the caller then [fills](Self::fill).
    #[inline]
    pub(super) fn reserve(&mut self, parent: RowIndex) -> RowIndex {
        self.holes.take_near(parent).or_else(|| self.take_offer(parent)).unwrap_or_else(|| {
            let index = RowIndex::try_from(self.rows.len()).expect("compaction bounds the holes");
            self.rows.resize_with(self.rows.len() + 1, || None);
            index
        })
    }

    /// Apart from [`Self::reserve`], so that a large value is copied once, straight to its place.
    #[inline(always)]
    pub(super) fn fill(&mut self, index: RowIndex, row: Row<T>) {
        self.rows[index as usize] = Some(row);
    }

    /// Says that the rows from `start` on will suit the next child of `parent`, once they are holes.
    #[inline]
    pub(super) fn offer(&mut self, parent: RowIndex, start: RowIndex) {
        if self.offers.len() == MAX_OFFERS {
            self.offers.drain(..MAX_OFFERS / 2);
        }
        self.offers.push((parent, start));
    }

    #[inline]
    fn take_offer(&mut self, parent: RowIndex) -> Option<RowIndex> {
        let fits = |&(to, start): &(RowIndex, RowIndex)| {
            to == parent && start > parent && self.holes.contains(start as usize)
        };
        let age = self.offers.iter().rev().take(OFFERS_SEARCHED).position(fits)?;
        let (_, start) = self.offers.remove(self.offers.len() - 1 - age);
        self.holes.remove(start);
        Some(start)
    }

    #[inline]
    pub(super) fn take(&mut self, index: RowIndex) -> Row<T> {
        self.holes.insert(index);
        self.rows[index as usize].take().expect("a node has a row")
    }

    /// Like dropping what [`Self::take`] gives.
    #[inline]
    pub(super) fn remove(&mut self, index: RowIndex) {
        if needs_drop::<T>() {
            self.take(index);
        } else {
            self.holes.insert(index);
        }
    }

    /// How many rows are not holes.
    #[inline]
    pub(super) fn filled(&self) -> usize {
        self.rows.len() - self.holes.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &Row<T>> {
        let rows = self.rows.iter().enumerate();
        rows.filter(|&(at, _)| !self.holes.contains(at)).filter_map(|(_, row)| row.as_ref())
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Row<T>> {
        let rows = self.rows.iter_mut().enumerate();
        rows.filter(|&(at, _)| !self.holes.contains(at)).filter_map(|(_, row)| row.as_mut())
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
        let Self { rows, holes, offers } = self;
        offers.clear();
        holes.count();
        let mut to = 0;
        holes.for_each_filled(rows.len(), |from| {
            if let Some(row) = &mut rows[from] {
                if row.parent != NO_PARENT {
                    // That of a deleted row may be a hole, and is put right if the row comes back.
                    row.parent = row.parent.saturating_sub(holes.before(row.parent));
                }
                if from != to as usize {
                    moved(row.slot, to);
                    rows[to as usize] = rows[from].take();
                }
            }
            to += 1;
        });
        rows.truncate(to as usize);
        holes.clear();
    }

    /// Passes `f` each value with its parent's. No row may be misplaced.
    #[inline]
    pub(super) fn propagate(&mut self, mut f: impl FnMut(&T, &mut T)) {
        let rows = self.rows.as_mut_slice();
        self.holes.for_each_filled(rows.len(), |index| {
            if let (before, [Some(child), ..]) = rows.split_at_mut(index)
                && let Some(Some(parent)) = before.get(child.parent as usize)
            {
                f(&parent.value, &mut child.value);
            }
        });
    }

    /// Passes `f` each value with its parent's, children first. No row may be misplaced.
    #[cfg(feature = "glam")]
    #[inline]
    pub(super) fn gather(&mut self, mut f: impl FnMut(&mut T, &T)) {
        let mut rows = self.rows.as_mut_slice();
        while let [before @ .., last] = rows {
            if !self.holes.contains(before.len())
                && let Some(child) = last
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

    /// Checks the holes, and gives the slot of each other row.
    pub(super) fn verify(&self) -> impl Iterator<Item = (RowIndex, Slot)> {
        for (at, row) in self.rows.iter().enumerate() {
            let is_hole = self.holes.contains(at);
            assert!(row.is_some() != is_hole || (is_hole && !needs_drop::<T>()), "a wrong hole");
        }
        assert_eq!(self.iter().count(), self.filled(), "the holes are miscounted");
        let filled = (0..).take(self.rows.len()).filter(|&at| !self.holes.contains(at as usize));
        filled.map(|at| (at, self[at].slot))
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
