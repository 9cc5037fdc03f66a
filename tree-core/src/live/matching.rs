//! Decides which nodes of the new source are nodes of the old one, and which of those have moved.
//!
//! It looks only at the two sources, never at the game's tree.

use super::compare::Comparer;
use super::diff::Diff;
use super::digest::Likeness;
use super::merge::Merge;
use super::source::{At, PerNode, TOP};
use crate::editor::longest_rising;

/// How many of the names below an anonymous node are tried to find its match in the old source.
const NAMES_TRIED: usize = 32;

/// How many times, in matching one whole source, two nodes with equal fingerprints may turn out to
/// differ. After that, each node is compared with one candidate only.
const MAX_FALSE_CANDIDATES: usize = 20_000_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub(super) old: Option<At>,
    /// Whether it has the same parent as before, and the source has not moved it among its siblings.
    pub(super) stays: bool,
    /// Whether all of its children stay.
    pub(super) has_same_children: bool,
    /// Whether its subtree is known to equal the old one, ids aside.
    pub(super) has_equal_subtree: bool,
}

pub(super) struct Matching {
    /// For each node of the new source.
    pub(super) new: PerNode<Match>,
    /// For each node of the old source, its number in the new one.
    pub(super) old: PerNode<Option<At>>,
}

pub(super) fn match_sources<T: Merge>(comparer: Comparer<'_, T>) -> Matching {
    let (old, new) = (comparer.old.source, comparer.new.source);
    let found = Matching { new: PerNode::new(new, Match::default()), old: PerNode::new(old, None) };
    let mut matcher = Matcher {
        comparer,
        found,
        names: Vec::new(),
        patience: MAX_FALSE_CANDIDATES,
        lists: Lists::default(),
    };
    matcher.pair(TOP, TOP);
    matcher.match_names();
    for at in 0..new.len() {
        if let Match { old: Some(before), has_equal_subtree: false, .. } = matcher.found.new[at] {
            matcher.match_children(before, at);
        }
    }
    matcher.found
}

struct Matcher<'a, T> {
    comparer: Comparer<'a, T>,
    found: Matching,
    /// The named nodes of the new source that have a match, in order.
    names: Vec<At>,
    /// What is left of [`MAX_FALSE_CANDIDATES`].
    patience: usize,
    lists: Lists,
}

/// Memory for the children of one pair of parents.
#[derive(Default)]
struct Lists {
    old: Vec<At>,
    new: Vec<At>,
    common: Vec<(usize, usize)>,
    diff: Diff,
}

impl<T: Merge> Matcher<'_, T> {
    #[inline]
    fn pair(&mut self, old: At, new: At) {
        self.found.new[new].old = Some(old);
        self.found.old[old] = Some(new);
    }

    fn match_names(&mut self) {
        let (old, new) = (self.comparer.old.source, self.comparer.new.source);
        for at in 1..new.len() {
            if let Some(name) = new.name(at)
                && let Some(owner) = self.found.new[new.owner(at)].old
                && let Some(before) = old.find(owner, name)
            {
                self.pair(before, at);
                self.names.push(at);
            }
        }
    }

    fn match_children(&mut self, old_parent: At, new_parent: At) {
        let (old, new) = (self.comparer.old.source, self.comparer.new.source);
        let mut lists = std::mem::take(&mut self.lists);
        // Named children take part only if they are in both lists, as fixed points.
        let is_in_old = |it: At| old.nodes[it].parent == old_parent;
        let is_in_new = |it: At| new.nodes[it].parent == new_parent;
        lists.old.clear();
        lists.old.extend(old.children(old_parent).filter(|&child| {
            !old.nodes[child].is_named || self.found.old[child].is_some_and(is_in_new)
        }));
        lists.new.clear();
        lists.new.extend(new.children(new_parent).filter(|&child| {
            !new.nodes[child].is_named || self.found.new[child].old.is_some_and(is_in_old)
        }));

        self.match_by_names(&lists);
        let has_outside_ids = self.comparer.new.digest.has_outside_ids;
        for is_subtree in [true, false] {
            for has_same_outside_ids in [true, false] {
                if (has_outside_ids || !has_same_outside_ids) && self.has_candidates(&lists) {
                    let likeness = Likeness { is_subtree, has_same_outside_ids };
                    self.match_in_order(&mut lists, likeness);
                    self.match_in_any_order(&lists, likeness);
                }
            }
        }
        self.match_by_position(&lists);

        self.find_those_that_stay(&lists.new);
        let all_stay = new.children(new_parent).all(|child| self.found.new[child].stays);
        self.found.new[new_parent].has_same_children = all_stay;
        self.lists = lists;
    }

    fn has_candidates(&self, lists: &Lists) -> bool {
        lists.new.iter().any(|&child| self.found.new[child].old.is_none())
            && lists.old.iter().any(|&child| self.found.old[child].is_none())
    }

    /// Matches each anonymous child with the old child that held one of its names.
    fn match_by_names(&mut self, lists: &Lists) {
        let (old, new) = (self.comparer.old.source, self.comparer.new.source);
        for &child in &lists.new {
            let (mut from, end) = (child + 1, new.nodes[child].end);
            for _ in 0..NAMES_TRIED {
                if from == end || self.found.new[child].old.is_some() {
                    break;
                }
                let next = self.names.get(self.names.partition_point(|&name| name < from));
                let Some(&name) = next.filter(|&&name| name < end) else { break };
                if let Some(before) = self.found.new[name].old
                    && let Some(&holder) =
                        lists.old[..lists.old.partition_point(|&it| it <= before)].last()
                    && before < old.nodes[holder].end
                    && self.found.old[holder].is_none()
                {
                    self.pair(holder, child);
                }
                from = new.nodes[name].end;
            }
        }
    }

    /// Matches as many alike children as it can without changing their order. That picks the right
    /// ones among several that are equal.
    fn match_in_order(&mut self, lists: &mut Lists, likeness: Likeness) {
        let Lists { old, new, common, diff } = lists;
        let is_equal = |a: usize, b: usize| match self.found.new[new[b]].old {
            Some(before) => before == old[a],
            None => {
                self.found.old[old[a]].is_none()
                    && self.comparer.are_alike(old[a], new[b], likeness)
            }
        };
        diff.common((old.len(), new.len()), is_equal, common);
        for (a, b) in common.drain(..) {
            if self.found.new[new[b]].old.is_none() {
                self.pair_alike(old[a], new[b], likeness);
            }
        }
    }

    fn match_in_any_order(&mut self, lists: &Lists, likeness: Likeness) {
        if !self.has_candidates(lists) {
            return;
        }
        let (old, new) = (self.comparer.old.digest, self.comparer.new.digest);
        let unmatched = lists.old.iter().filter(|&&child| self.found.old[child].is_none());
        let mut candidates: Vec<_> = unmatched.map(|&it| (old.hash(it, likeness), it)).collect();
        candidates.sort_unstable();
        // At the start of each run of equal hashes, how many of the run are taken.
        let mut taken = vec![0; candidates.len()];
        for &child in &lists.new {
            let hash = new.hash(child, likeness);
            let run = candidates.partition_point(|&(other, _)| other < hash);
            if self.found.new[child].old.is_some() || run == candidates.len() {
                continue;
            }
            let first = run + taken[run];
            for at in first..candidates.len() {
                let (other, candidate) = candidates[at];
                if other == hash && self.comparer.are_alike(candidate, child, likeness) {
                    self.pair_alike(candidate, child, likeness);
                    candidates[first..=at].rotate_right(1);
                    taken[run] += 1;
                    break;
                }
                if other != hash || self.patience == 0 {
                    break;
                }
                self.patience -= 1;
            }
        }
    }

    #[inline]
    fn pair_alike(&mut self, old: At, new: At, likeness: Likeness) {
        if !likeness.is_subtree {
            return self.pair(old, new);
        }
        for step in 0..self.comparer.new.source.nodes[new].end - new {
            self.found.old[old + step] = Some(new + step);
            self.found.new[new + step] = Match {
                old: Some(old + step),
                stays: step > 0,
                has_same_children: true,
                has_equal_subtree: true,
            };
        }
    }

    /// Matches the children that are left with those that came after the same sibling.
    fn match_by_position(&mut self, lists: &Lists) {
        if !self.has_candidates(lists) {
            return;
        }
        let mut next = 0;
        for &child in &lists.new {
            match (self.found.new[child].old, lists.old.get(next)) {
                (Some(before), Some(&expected)) if before == expected => next += 1,
                (Some(before), _) => next = lists.old.partition_point(|&it| it <= before),
                (None, Some(&candidate)) if self.found.old[candidate].is_none() => {
                    self.pair(candidate, child);
                    next += 1;
                }
                (None, _) => {}
            }
        }
    }

    /// Marks the largest set of children that are still in their old order as staying, so that the
    /// fewest are moved.
    fn find_those_that_stay(&mut self, children: &[At]) {
        let found = &mut self.found.new;
        let old_order = children.iter().filter_map(|&child| found[child].old);
        let rising = (!old_order.clone().is_sorted())
            .then(|| longest_rising(&old_order.collect::<Vec<_>>()));
        let mut rising = rising.into_iter().flatten();
        for &child in children {
            found[child].stays = found[child].old.is_some() && rising.next().unwrap_or(true);
        }
    }
}
