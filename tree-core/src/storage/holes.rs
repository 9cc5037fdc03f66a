//! The set of empty rows in the column, as a bit set that finds its next member in a few steps.

use super::column::RowIndex;

/// Five levels of 64 cover a billion rows with one word at the top.
const LEVELS: usize = 5;

#[derive(Clone, Default)]
pub(super) struct Holes {
    /// Level 0 has a bit for each row. Each later level has a bit for each word of the level
    /// before, which is set if that word is not zero. Words past the end count as zero.
    levels: [Vec<u64>; LEVELS],
    len: usize,
}

impl Holes {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn insert(&mut self, row: RowIndex) {
        self.len += 1;
        let mut at = row as usize;
        for words in &mut self.levels {
            if at / 64 >= words.len() {
                grow(words, at / 64);
            }
            let before = words[at / 64];
            words[at / 64] |= 1 << (at % 64);
            if before != 0 {
                break;
            }
            at /= 64;
        }
    }

    /// Removes and gives the first hole after `row`.
    #[inline]
    pub(super) fn take_after(&mut self, row: RowIndex) -> Option<RowIndex> {
        if self.len == 0 {
            return None;
        }
        let hole = self.first_from(row as usize + 1)?;
        self.len -= 1;
        let mut at = hole;
        for words in &mut self.levels {
            words[at / 64] &= !(1 << (at % 64));
            if words[at / 64] != 0 {
                break;
            }
            at /= 64;
        }
        RowIndex::try_from(hole).ok()
    }

    #[inline]
    fn first_from(&self, mut at: usize) -> Option<usize> {
        for (level, words) in self.levels.iter().enumerate() {
            let later = words.get(at / 64)? >> (at % 64);
            if later != 0 {
                let found = at + later.trailing_zeros() as usize;
                let descend =
                    |at: usize, words: &Vec<u64>| at * 64 + words[at].trailing_zeros() as usize;
                return Some(self.levels[..level].iter().rev().fold(found, descend));
            }
            at = at / 64 + 1;
        }
        None
    }

    pub(super) fn clear(&mut self) {
        self.levels.iter_mut().for_each(Vec::clear);
        self.len = 0;
    }

    /// Numbers the filled rows of a column of `len` rows.
    pub(super) fn ranks(&self, len: usize) -> Ranks {
        let mut total = 0;
        let words = (0..len.div_ceil(64)).map(|word| {
            let filled = !self.levels[0].get(word).copied().unwrap_or(0);
            let before = total;
            total += filled.count_ones();
            (filled, before)
        });
        Ranks(words.collect())
    }
}

#[cold]
fn grow(words: &mut Vec<u64>, to_hold: usize) {
    words.resize(to_hold + 1, 0);
}

/// For each 64 rows: which are filled, and how many filled rows come before them.
pub(super) struct Ranks(Vec<(u64, RowIndex)>);

impl Ranks {
    /// The filled rows in order, then up to 63 rows past the column's end.
    pub(super) fn filled(&self) -> impl Iterator<Item = RowIndex> {
        (0..).zip(&self.0).flat_map(|(word, &(mut bits, _))| {
            std::iter::from_fn(move || {
                let bit = bits.trailing_zeros();
                bits &= bits.checked_sub(1)?;
                Some(word * 64 + bit)
            })
        })
    }

    #[inline]
    pub(super) fn filled_before(&self, row: RowIndex) -> RowIndex {
        // A deleted row may still point at a parent that an earlier compaction cut off.
        let (bits, before) = self.0.get(row as usize / 64).copied().unwrap_or_default();
        before + (bits & ((1 << (row % 64)) - 1)).count_ones()
    }
}
