//! Pairs up anonymous siblings whose values have all changed, by how much of them has not.
//!
//! Two values are alike in the *words* that they share: their smallest parts, and the words and
//! numbers in those. A word counts for less the more siblings have it.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use hashbrown::HashMap;

use super::merge::{Merge, walk};
use super::parts::Task;
use crate::storage::At;

/// How many places from its own a node's match is looked for, besides the places by which their
/// list has grown or shrunk. Further away, only a word that no other sibling has can lead to it.
const NEAR: usize = 4;
const MAX_NEAR: usize = 64;

/// A node that has no match yet.
pub(super) struct Candidate {
    pub(super) at: At,
    /// The matched sibling that it comes after, by its number in the old source.
    pub(super) after: Option<At>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// How many old and how many new siblings have it.
    counts: [u32; 2],
    /// The last old candidate that has it.
    holder: Option<usize>,
}

/// The words of the siblings on both sides.
#[derive(Default)]
pub(super) struct Words {
    all: HashMap<u32, Word>,
    /// The words of each candidate, sorted, one after another.
    lists: Vec<u32>,
    /// For each side, its candidates with their part of `lists`.
    candidates: [Vec<(Candidate, Range<usize>)>; 2],
}

impl Words {
    /// Adds a sibling of the old source, which is side 0, or of the new one.
    pub(super) fn add<T: Merge>(&mut self, side: usize, value: &T, candidate: Option<Candidate>) {
        let mut words = Vec::new();
        walk(Task::Words(&mut words), &mut value.clone(), value);
        words.sort_unstable();
        words.dedup();
        for &word in &words {
            let word = self.all.entry(word).or_default();
            word.counts[side] += 1;
            if side == 0 && candidate.is_some() {
                word.holder = Some(self.candidates[0].len());
            }
        }
        if let Some(candidate) = candidate {
            let start = self.lists.len();
            self.lists.append(&mut words);
            self.candidates[side].push((candidate, start..self.lists.len()));
        }
    }

    /// Returns pairs of an old and a new node, the most alike first. A node may be in several.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (At, At)> {
        let [olds, news] = &self.candidates;
        let weight =
            |word: &u32| (1_u64 << 32) / self.all[word].counts.map(u64::from).iter().sum::<u64>();
        let weights: Vec<_> = self.lists.iter().map(weight).collect();
        let (mut pairs, mut runs, mut start) = (Vec::new(), HashMap::new(), 0);
        for run in olds.chunk_by(|a, b| a.0.after == b.0.after) {
            runs.insert(run[0].0.after, start..start + run.len());
            start += run.len();
        }
        for run in news.chunk_by(|a, b| a.0.after == b.0.after) {
            let old_run = runs.get(&run[0].0.after).cloned().unwrap_or_default();
            let reach = (NEAR + old_run.len().abs_diff(run.len())).min(MAX_NEAR);
            for (rank, (new, words)) in run.iter().enumerate() {
                let near = old_run.clone().take(rank + reach + 1).skip(rank.saturating_sub(reach));
                let unique = self.lists[words.clone()].iter().map(|word| self.all[word]);
                let unique = unique.filter(|word| word.counts == [1, 1]).filter_map(|it| it.holder);
                for (old, old_words) in near.chain(unique).map(|index| &olds[index]) {
                    let score = self.shared(&weights, old_words.clone(), words.clone());
                    pairs.extend((score > 0).then_some((Reverse(score), old.at, new.at)));
                }
            }
        }
        // Pairs that are equally alike go in the order of the siblings.
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, old, new)| (old, new))
    }

    /// Returns the weight of the words that are in both parts of `lists`.
    fn shared(&self, weights: &[u64], mut a: Range<usize>, mut b: Range<usize>) -> u64 {
        let mut sum = 0;
        while !a.is_empty() && !b.is_empty() {
            let order = self.lists[a.start].cmp(&self.lists[b.start]);
            sum += if order == Ordering::Equal { weights[a.start] } else { 0 };
            a.start += usize::from(order != Ordering::Greater);
            b.start += usize::from(order != Ordering::Less);
        }
        sum
    }
}
