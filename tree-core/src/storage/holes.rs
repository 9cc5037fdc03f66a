//! The set of empty rows in the column, as one bit for each row.

use super::column::RowIndex;

#[derive(Clone, Default)]
pub(super) struct Holes {
    /// Words past the end count as zero.
    words: Vec<u64>,
    len: usize,
    /// For each word, the holes before it. Only compaction reads it, but it keeps its memory.
    counts: Vec<RowIndex>,
}

impl Holes {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        self.words.get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn contains(&self, row: usize) -> bool {
        self.word(row / 64) >> (row % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn insert(&mut self, row: RowIndex) {
        let at = row as usize / 64;
        if at >= self.words.len() {
            self.grow(at + 1);
        }
        self.words[at] |= 1 << (row % 64);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.words.resize(words, 0);
    }

    /// Removes and gives the first hole after `row`, if it is in the same word or the next.
    #[inline]
    pub(super) fn take_near(&mut self, row: RowIndex) -> Option<RowIndex> {
        let (at, start) = (row as usize / 64, row & !63);
        let later = *self.words.get(at)? & !1 << (row % 64);
        let hole = match (later, self.word(at + 1)) {
            (0, 0) => return None,
            (0, next) => start + 64 + next.trailing_zeros(),
            (later, _) => start + later.trailing_zeros(),
        };
        self.remove(hole);
        Some(hole)
    }

    #[inline]
    pub(super) fn remove(&mut self, hole: RowIndex) {
        self.words[hole as usize / 64] &= !(1 << (hole % 64));
        self.len -= 1;
    }

    /// Passes `f` each row below `len` that is no hole, in order.
    #[inline]
    pub(super) fn for_each_filled(&self, len: usize, mut f: impl FnMut(usize)) {
        for at in 0..len.div_ceil(64) {
            let mut filled = !self.word(at) & u64::MAX >> (64 * (at + 1)).saturating_sub(len);
            while filled != 0 {
                f(64 * at + filled.trailing_zeros() as usize);
                filled &= filled - 1;
            }
        }
    }

    /// Gets ready for [`Self::before`].
    pub(super) fn count(&mut self) {
        self.counts.clear();
        self.counts.extend(
            self.words
                .iter()
                .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones()))),
        );
    }

    /// How many holes come before `row`.
    #[inline]
    pub(super) fn before(&self, row: RowIndex) -> RowIndex {
        let at = row as usize / 64;
        match self.counts.get(at) {
            Some(count) => count + (self.words[at] & ((1 << (row % 64)) - 1)).count_ones(),
            None => RowIndex::try_from(self.len).expect("each hole is a row"),
        }
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }
}
