//! The dense column of values.
//!
//! A row comes after its parent's, unless [`order`](super::order) has it listed as misplaced. So a
//! pass over the rows meets each parent before its children.
//!
//! A deleted node leaves a hole. A new node takes a hole only if the hole comes shortly after its
//! parent's row, or is the first of the rows that a similar deleted subtree has freed. Otherwise
//! the node goes to the end, so nodes that are built together stay together. Filling every hole
//! would scatter them, which makes a pass over a large tree more than twice as slow.
//!
//! A compaction closes the other holes. It moves a few rows for each new hole and in each pass, so
//! that no single frame pays for the whole column.

use std::hint::black_box;
use std::mem::needs_drop;
use std::ops::{Index, IndexMut};

use super::addresses::{Addresses, RowIndex};
use super::bits::BitSet;
use super::mark::Level;
use super::nodes::Nodes;
use crate::id::SlabKey;

/// Edits start a compaction once more than one row in this many is a hole.
const EDITS_TOLERATE: usize = 4;
/// Passes start a compaction once more than one row in this many is a hole. That is sooner than
/// edits do, because holes spread a pass over more memory.
const PASSES_TOLERATE: usize = 32;
/// How many rows a compaction moves for each new hole.
const MOVES_PER_HOLE: usize = 3;
/// In each pass over the column, a compaction moves one row in this many.
const ROWS_PER_MOVE: usize = 32;
const MAX_OFFERS: usize = 256;
const OFFERS_SEARCHED: usize = 4;
/// Fewer holes than this are never worth closing.
const MIN_HOLES: usize = 64;

#[derive(Clone)]
pub(super) struct Row<T> {
    pub(super) value: T,
    pub(super) key: SlabKey,
    /// `None` for the root and for detached nodes, which passes skip.
    pub(super) parent: Option<SlabKey>,
    /// A cache of the parent's row. It may be out of date, so passes check it before they use it.
    pub(super) parent_at: RowIndex,
}

pub(super) struct Column<T> {
    /// A row is `None` only if it is a hole. A deleted value that needs no `drop` is left in its
    /// hole, so that deleting it writes no row.
    rows: Vec<Option<Row<T>>>,
    holes: BitSet<RowIndex>,
    /// The first row of each recently deleted subtree whose rows were mostly adjacent, oldest first. These
    /// are hints, and any of them may be out of date.
    offers: Vec<(Successor, RowIndex)>,
    compaction: Option<Compaction>,
}

/// A new node that is likely to have a subtree of the same size as a deleted one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Successor {
    /// A new child of this node, which has other children.
    SiblingIn(SlabKey),
    /// The first child of a node that was emptied, such as the next weapon in a hand.
    OnlyChild,
}

impl Successor {
    /// Returns the kind of successor that the next child of `parent` would be. Returns `None` if
    /// `parent` is new.
    #[inline]
    pub(super) fn of_child(nodes: &Nodes, parent: SlabKey) -> Option<Self> {
        let node = &nodes[parent];
        let successor = node.first_child.map_or(Self::OnlyChild, |_| Self::SiblingIn(parent));
        (!node.mark.is_new_at(Level::OUTERMOST)).then_some(successor)
    }
}

/// The event that makes a compaction move some rows.
#[derive(Clone, Copy)]
pub(super) enum Cause {
    NewHoles(usize),
    Pass,
}

/// A compaction under way.
#[derive(Clone, Copy, Default)]
struct Compaction {
    /// The rows before this one are done.
    at: RowIndex,
    /// How many rows it may move now. Moves are saved up and done in batches, because each batch
    /// starts with a search.
    moves: usize,
}

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), holes: BitSet::default(), offers: Vec::new(), compaction: None }
    }
}

impl<T: Clone> Clone for Column<T> {
    fn clone(&self) -> Self {
        let clone = |(row, at): (&Option<Row<T>>, _)| {
            row.as_ref().filter(|_| !self.holes.contains(at)).cloned()
        };
        let rows = self.rows.iter().zip(0..).map(clone).collect();
        Self { rows, holes: self.holes.clone(), offers: Vec::new(), ..*self }
    }
}

impl<T> Column<T> {
    pub(super) fn make_room_for(&mut self, count: usize) {
        self.rows.reserve(count.saturating_sub(self.holes.len()));
    }

    /// Finds a free row somewhere after the parent's row. The caller then [fills](Self::fill) it.
    #[inline(always)]
    pub(super) fn reserve(
        &mut self,
        parent: RowIndex,
        role: impl FnOnce() -> Option<Successor>,
    ) -> RowIndex {
        if self.holes.len() > 0
            && let Some(hole) =
                self.holes.first_near(parent).or_else(|| self.take_offer(role()?, parent))
        {
            self.holes.remove(hole);
            return hole;
        }
        let index = self.end();
        self.rows.resize_with(self.rows.len() + 1, || None);
        index
    }

    /// Notes that the rows from `start` on will suit `successor`, once they are holes.
    #[inline]
    pub(super) fn offer(&mut self, successor: Successor, start: RowIndex) {
        if self.offers.len() == MAX_OFFERS {
            self.offers.drain(..MAX_OFFERS / 2);
        }
        self.offers.push((successor, start));
    }

    fn take_offer(&mut self, role: Successor, parent: RowIndex) -> Option<RowIndex> {
        let fits = |&(successor, start): &(Successor, RowIndex)| {
            successor == role && start > parent && self.holes.contains(start)
        };
        let age = self.offers.iter().rev().take(OFFERS_SEARCHED).position(fits)?;
        Some(self.offers.remove(self.offers.len() - 1 - age).1)
    }

    /// Writes `row` at the reserved `index`. This is separate from [`Self::reserve`] so that a
    /// large value is copied once, straight to its row.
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

    /// Starts to load a row into the cache, if there is one at `index`.
    #[inline(always)]
    pub(super) fn fetch(&self, index: RowIndex) {
        black_box(self.rows.get(index as usize).is_some_and(Option::is_some));
    }

    /// Returns how many rows are not holes.
    #[inline]
    pub(super) fn filled(&self) -> usize {
        self.rows.len() - self.holes.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &Row<T>> {
        let (rows, is_full) = (self.rows.iter().zip(0..), self.holes.len() == 0);
        rows.filter(move |&(_, at)| is_full || !self.holes.contains(at))
            .filter_map(|(row, _)| row.as_ref())
    }

    #[inline]
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Row<T>> {
        let (rows, holes) = (self.rows.iter_mut().zip(0..), &self.holes);
        let is_full = holes.len() == 0;
        rows.filter(move |&(_, at)| is_full || !holes.contains(at))
            .filter_map(|(row, _)| row.as_mut())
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

    #[inline]
    pub(super) fn values_mut<const N: usize>(&mut self, at: [RowIndex; N]) -> [&mut T; N] {
        let rows = self.rows.get_disjoint_mut(at.map(|index| index as usize));
        let rows = rows.expect("no row is listed twice");
        rows.map(|row| &mut row.as_mut().expect("a node has a row").value)
    }

    #[inline]
    fn is_sparser_than(&self, share: usize) -> bool {
        self.holes.len() > MIN_HOLES.max(self.rows.len() / share)
    }

    /// Moves as many rows as `cause` allows.
    #[inline]
    pub(super) fn compact_for(&mut self, cause: Cause, addresses: &mut Addresses) {
        let (tolerated, moves) = match cause {
            Cause::NewHoles(count) => (EDITS_TOLERATE, count * MOVES_PER_HOLE),
            Cause::Pass => (PASSES_TOLERATE, self.rows.len() / ROWS_PER_MOVE),
        };
        if self.compaction.is_some() || self.is_sparser_than(tolerated) {
            let compaction = self.compaction.get_or_insert_default();
            compaction.moves += moves;
            if compaction.moves >= MIN_HOLES {
                self.go_on_compacting(addresses);
            }
        }
    }

    #[cold]
    fn go_on_compacting(&mut self, addresses: &mut Addresses) {
        while let Some(Compaction { at, mut moves }) = self.compaction.take() {
            let mut to = self.holes.first_from(at).unwrap_or(self.end());
            let mut from = self.holes.first_gap_from(to);
            // All rows from `to` up to `from` are holes.
            while from < self.end() {
                if moves == 0 {
                    self.compaction = Some(Compaction { at: to, moves });
                    return;
                }
                let mut row = self.take(from);
                addresses.set_row(row.key, to);
                row.parent_at = row.parent.map_or(0, |parent| addresses.row(parent));
                self.holes.remove(to);
                self.fill(to, row);
                (to, from, moves) = (to + 1, self.holes.first_gap_from(from), moves - 1);
            }
            self.holes.truncate(to);
            self.rows.truncate(to as usize);
            self.compaction =
                self.is_sparser_than(EDITS_TOLERATE).then_some(Compaction { at: 0, moves });
        }
    }

    /// Closes every hole, and frees the spare memory.
    pub(super) fn shrink_to_fit(&mut self, addresses: &mut Addresses) {
        self.compaction = Some(Compaction { at: 0, moves: usize::MAX });
        self.go_on_compacting(addresses);
        self.rows.shrink_to_fit();
        self.holes.shrink_to_fit();
    }

    /// Returns a column with the same layout and other values.
    pub(super) fn map<U>(self, mut f: impl FnMut(SlabKey, T) -> U) -> Column<U> {
        let Self { rows, holes, offers, compaction } = self;
        let convert = |(row, at): (Option<Row<T>>, _)| {
            let Row { value, key, parent, parent_at } = row.filter(|_| !holes.contains(at))?;
            Some(Row { value: f(key, value), key, parent, parent_at })
        };
        let rows = rows.into_iter().zip(0..).map(convert).collect();
        Column { rows, holes, offers, compaction }
    }

    /// Returns the values, each at the index that `place` gives for its key.
    pub(super) fn into_values(self, place: impl Fn(SlabKey) -> usize) -> Vec<T> {
        let (Self { rows, holes, .. }, mut places) = (self, Vec::new());
        let rows =
            rows.into_iter().zip(0..).filter_map(|(row, at)| row.filter(|_| !holes.contains(at)));
        let mut values: Vec<_> =
            rows.map(|row| (places.push(place(row.key)), row.value).1).collect();
        values.shrink_to_fit();
        for at in 0..values.len() {
            while places[at] != at {
                let to = places[at];
                values.swap(at, to);
                places.swap(at, to);
            }
        }
        values
    }

    /// Checks the holes, and returns the key of each other row.
    pub(super) fn verify(&self) -> impl Iterator<Item = (RowIndex, SlabKey)> {
        for (row, at) in self.rows.iter().zip(0..) {
            let is_hole = self.holes.contains(at);
            assert!(row.is_some() != is_hole || (is_hole && !needs_drop::<T>()), "a wrong hole");
        }
        assert_eq!(self.iter().count(), self.filled(), "the holes are miscounted");
        (0..self.end()).filter(|&at| !self.holes.contains(at)).map(|at| (at, self[at].key))
    }
}

/// The rows that come before some row. They include the row of its parent.
pub(super) struct Before<'a, T>(&'a mut [Option<Row<T>>]);

impl<'a, T> Before<'a, T> {
    /// Returns the value of `parent`, which is the parent of `child`. It looks up the parent's row
    /// only if the cached one is wrong, because on a large tree that lookup is a cache miss.
    #[inline]
    pub(super) fn parent_of(
        self,
        child: &mut Row<T>,
        parent: SlabKey,
        addresses: &Addresses,
    ) -> &'a mut T {
        let seen = child.parent_at as usize;
        if self.0.get(seen).is_some_and(|row| row.as_ref().is_some_and(|row| row.key == parent)) {
            return self.value(seen);
        }
        child.parent_at = addresses.row(parent);
        self.value(child.parent_at as usize)
    }

    #[inline]
    fn value(self, index: usize) -> &'a mut T {
        &mut self.0[index].as_mut().expect("a node has a row").value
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
