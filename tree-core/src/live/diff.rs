//! The longest common subsequence of two lists that differ in few places, by Myers' algorithm.

/// Lists that need more insertions and removals than this are not compared.
const MAX_EDITS: usize = 128;

/// The working memory of the algorithm, which is reused from one pair of lists to the next.
#[derive(Default)]
pub(super) struct Diff {
    /// For each number of edits and each number of removals among them, how far into the old list
    /// those edits can get.
    furthest: Vec<usize>,
}

impl Diff {
    /// Adds to `common` the pairs of indices of one longest common subsequence. Adds nothing if the
    /// lists are too different.
    pub(super) fn common(
        &mut self,
        (old_len, new_len): (usize, usize),
        mut is_equal: impl FnMut(usize, usize) -> bool,
        common: &mut Vec<(usize, usize)>,
    ) {
        self.furthest.clear();
        for edits in 0..=MAX_EDITS {
            for removals in 0..=edits {
                let (mut old, _) = self.start(edits, removals);
                let mut new = old + (edits - removals) - removals;
                while old < old_len && new < new_len && is_equal(old, new) {
                    (old, new) = (old + 1, new + 1);
                }
                self.furthest.push(old);
                if old >= old_len && new >= new_len {
                    return self.trace_back(edits, removals, common);
                }
            }
        }
    }

    fn end(&self, edits: usize, removals: usize) -> usize {
        self.furthest[edits * (edits + 1) / 2 + removals]
    }

    /// Returns the old index right after the last edit, and how many removals came before that edit.
    fn start(&self, edits: usize, removals: usize) -> (usize, usize) {
        let by_removal = removals.checked_sub(1).map(|less| (self.end(edits - 1, less) + 1, less));
        let by_insertion = (removals < edits).then(|| (self.end(edits - 1, removals), removals));
        by_removal.max(by_insertion).unwrap_or((0, 0))
    }

    fn trace_back(&self, edits: usize, mut removals: usize, common: &mut Vec<(usize, usize)>) {
        for edits in (0..=edits).rev() {
            let (start, before) = self.start(edits, removals);
            let run = start..self.end(edits, removals);
            common.extend(run.map(|old| (old, old + (edits - removals) - removals)));
            removals = before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Diff;

    /// The length of the longest common subsequence, by its definition.
    fn longest(a: &[u32], b: &[u32]) -> usize {
        match (a, b) {
            ([x, a @ ..], [y, b @ ..]) if x == y => 1 + longest(a, b),
            ([_, rest_a @ ..], [_, rest_b @ ..]) => longest(rest_a, b).max(longest(a, rest_b)),
            _ => 0,
        }
    }

    #[test]
    fn it_finds_a_longest_common_subsequence_of_all_short_lists() {
        let list = |bits: u32| (0..bits.ilog2()).map(|at| bits >> at & 1).collect::<Vec<_>>();
        for (a, b) in (1..128).flat_map(|a| (1..128).map(move |b| (list(a), list(b)))) {
            let mut common = Vec::new();
            Diff::default().common((a.len(), b.len()), |x, y| a[x] == b[y], &mut common);
            common.sort_unstable();
            assert_eq!(common.len(), longest(&a, &b));
            assert!(common.iter().all(|&(x, y)| a[x] == b[y]));
            assert!(common.is_sorted_by(|first, next| first.0 < next.0 && first.1 < next.1));
        }
    }
}
