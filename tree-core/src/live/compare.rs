//! Whether a node of the old source and a node of the new one are alike.

use hashbrown::HashSet;

use super::digest::{Digest, Likeness};
use super::merge::Merge;
use super::source::{At, Source};

/// A source with its digest.
pub(super) struct Side<'a, T> {
    pub(super) source: &'a Source<T>,
    pub(super) digest: &'a Digest<T>,
}

impl<T> Side<'_, T> {
    #[inline]
    fn value(&self, at: At) -> &T {
        self.digest.without_ids(at).unwrap_or_else(|| self.source.value(at))
    }
}

pub(super) struct Comparer<'a, T> {
    pub(super) old: Side<'a, T>,
    pub(super) new: Side<'a, T>,
    /// Pairs of subtrees that have the same hash and are known to differ. Without these, a deep
    /// tree of values with no fingerprint would be compared again from each level.
    different: HashSet<(At, At)>,
}

impl<'a, T: Merge> Comparer<'a, T> {
    pub(super) fn new(old: Side<'a, T>, new: Side<'a, T>) -> Self {
        Self { old, new, different: HashSet::new() }
    }

    #[inline]
    pub(super) fn are_alike(&mut self, old: At, new: At, likeness: Likeness) -> bool {
        self.old.digest.hash(old, likeness) == self.new.digest.hash(new, likeness)
            && if likeness.is_subtree {
                self.have_equal_subtrees(old, new)
            } else {
                self.old.value(old).is_same(self.new.value(new))
            }
    }

    /// A subtree with a name in it never counts as equal. If both subtrees had that name, they
    /// would already have been matched by name.
    fn have_equal_subtrees(&mut self, old: At, new: At) -> bool {
        let (olds, news) = (&self.old.source.nodes, &self.new.source.nodes);
        if self.different.contains(&(old, new)) {
            return false;
        }
        let differs = |&step: &At| {
            let (a, b) = (&olds[old + step], &news[new + step]);
            a.end - old != b.end - new
                || a.is_named
                || b.is_named
                || !self.old.value(old + step).is_same(self.new.value(new + step))
        };
        let Some(mut step) = (0..news[new].end - new).find(differs) else { return true };
        while step > 0 {
            self.different.insert((old + step, new + step));
            step = news[new + step].parent - new;
        }
        false
    }
}
