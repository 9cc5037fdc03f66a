//! Sets of small numbers, with one bit for each.
//!
//! A second level of bits tells which words are not zero. So the time to list, merge or clear a set
//! depends on its members, and hardly on the largest number that it could hold.

use std::marker::PhantomData;

use crate::id::SlabKey;

pub(crate) type KeySet = BitSet<SlabKey>;

#[derive(Clone)]
pub(crate) struct BitSet<I> {
    /// Words past the end count as zero.
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
    len: usize,
    member: PhantomData<I>,
}

impl<I> Default for BitSet<I> {
    fn default() -> Self {
        Self { words: Vec::new(), summary: Vec::new(), len: 0, member: PhantomData }
    }
}

/// Returns the index of the word that holds bit `number`, and the bit's mask.
#[inline]
fn split(number: usize) -> (usize, u64) {
    (number / 64, 1 << (number % 64))
}

/// Returns the numbers of the bits that are set in `word`, which is word `at` of its list.
#[inline]
fn ones(at: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(64 * at + bit)
    })
}

fn used_words(summary: &[u64]) -> impl Iterator<Item = usize> {
    summary.iter().enumerate().flat_map(|(at, &word)| ones(at, word))
}

impl<I: From<u32> + Into<u32>> BitSet<I> {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "each member was a `u32`")]
    fn member(number: usize) -> I {
        I::from(number as u32)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        self.words.get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn contains(&self, member: I) -> bool {
        let (at, bit) = split(member.into() as usize);
        self.word(at) & bit != 0
    }

    /// Returns whether `member` is new.
    #[inline]
    pub(crate) fn insert(&mut self, member: I) -> bool {
        let (at, bit) = split(member.into() as usize);
        match self.words.get_mut(at) {
            Some(word) if *word & bit != 0 => return false,
            Some(word) if *word != 0 => *word |= bit,
            _ => self.start_word(at, bit),
        }
        self.len += 1;
        true
    }

    /// Sets the first bits of a word.
    #[inline(never)]
    fn start_word(&mut self, at: usize, bits: u64) {
        if at >= self.words.len() {
            self.words.resize(at + 1, 0);
            self.summary.resize(at / 64 + 1, 0);
        }
        self.words[at] = bits;
        self.summary[at / 64] |= split(at).1;
    }

    #[inline]
    pub(crate) fn remove(&mut self, member: I) {
        let (at, bit) = split(member.into() as usize);
        let Some(word) = self.words.get_mut(at).filter(|word| **word & bit != 0) else { return };
        *word &= !bit;
        self.len -= 1;
        if *word == 0 {
            self.summary[at / 64] &= !split(at).1;
        }
    }

    pub(crate) fn insert_all(&mut self, other: &Self) {
        for at in used_words(&other.summary) {
            let (old, added) = (self.word(at), other.words[at]);
            self.start_word(at, old | added);
            self.len += (added & !old).count_ones() as usize;
        }
    }

    /// Removes all members, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        if self.len > 0 {
            used_words(&self.summary).for_each(|at| self.words[at] = 0);
            self.summary.fill(0);
            self.len = 0;
        }
    }

    /// Removes the members from `end` on.
    pub(super) fn truncate(&mut self, end: u32) {
        let (first, bit) = split(end as usize);
        for at in first..self.words.len() {
            let kept = if at == first { self.words[at] & (bit - 1) } else { 0 };
            self.len -= (self.words[at] ^ kept).count_ones() as usize;
            self.words[at] = kept;
            if kept == 0 {
                self.summary[at / 64] &= !split(at).1;
            }
        }
    }

    /// Returns the members in ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = I> {
        used_words(&self.summary).flat_map(|at| ones(at, self.words[at])).map(Self::member)
    }

    /// Returns the first member that is `start` or greater, if it is in the same word or the next.
    #[inline]
    pub(super) fn first_near(&self, start: u32) -> Option<I> {
        let (at, bit) = split(start as usize);
        let here = ones(at, self.words.get(at)? & !(bit - 1)).next();
        here.or_else(|| ones(at + 1, self.word(at + 1)).next()).map(Self::member)
    }

    /// Returns the first member that is `start` or greater.
    #[inline]
    pub(super) fn first_from(&self, start: u32) -> Option<I> {
        self.first_near(start).or_else(|| self.first_after_word_of(start))
    }

    #[inline(never)]
    fn first_after_word_of(&self, start: u32) -> Option<I> {
        let (first, bit) = split(start as usize / 64 + 1);
        let mut summary = self.summary.iter().enumerate().skip(first);
        let mask = |at| if at == first { !(bit - 1) } else { u64::MAX };
        let at = summary.find_map(|(at, word)| ones(at, word & mask(at)).next())?;
        ones(at, self.words[at]).next().map(Self::member)
    }

    /// Returns the first number that is `start` or greater and is no member.
    #[inline]
    pub(super) fn first_gap_from(&self, start: u32) -> I {
        let (mut at, bit) = split(start as usize);
        let mut word = self.word(at) | (bit - 1);
        while word == u64::MAX {
            at += 1;
            word = self.word(at);
        }
        Self::member(64 * at + word.trailing_ones() as usize)
    }

    /// Passes `f` each number below `end` that is no member, in ascending order.
    #[inline]
    pub(super) fn for_each_gap(&self, end: usize, mut f: impl FnMut(usize)) {
        for at in 0..end.div_ceil(64) {
            let below_end = u64::MAX >> (64 * (at + 1)).saturating_sub(end);
            for number in ones(at, !self.word(at) & below_end) {
                f(number);
            }
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let end = used_words(&self.summary).last().map_or(0, |at| at + 1);
        self.words.truncate(end);
        self.summary.truncate(end.div_ceil(64));
        self.words.shrink_to_fit();
        self.summary.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::BitSet;

    #[test]
    fn it_agrees_with_an_ordered_set() {
        let (mut set, mut expected) = (BitSet::<u32>::default(), BTreeSet::new());
        for step in 0..4000_u32 {
            // Runs of neighbours, which fill words, spread over several words of the summary.
            let number = (step / 70).wrapping_mul(2_654_435_761) % 40_000 + step % 70;
            assert_eq!(set.insert(number), expected.insert(number));
            if step % 500 > 350 {
                let gone = *expected.range(number / 2..).next().unwrap();
                set.remove(gone);
                expected.remove(&gone);
            }
            let start = step * 11;
            assert_eq!(set.first_from(start), expected.range(start..).next().copied());
            assert_eq!(
                Some(set.first_gap_from(start)),
                (start..u32::MAX).find(|n| !expected.contains(n))
            );
        }
        let mut merged = BitSet::default();
        merged.insert(*expected.first().unwrap());
        merged.insert_all(&set);
        merged.shrink_to_fit();
        assert!(merged.iter().eq(expected.iter().copied()) && merged.len() == expected.len());
        merged.truncate(20_011);
        assert!(merged.iter().eq(expected.range(..20_011).copied()));
        assert_eq!(merged.len(), merged.iter().count());
        merged.clear();
        assert_eq!((merged.len(), merged.first_from(0)), (0, None));
    }
}
