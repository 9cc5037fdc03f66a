//! Decides which nodes of the new source are nodes of the old one, and which of those have moved.
//!
//! It looks only at the two sources, never at the game's tree.

use std::ops::Range;

use hashbrown::HashMap;

use super::compare::Comparer;
use super::diff::Diff;
use super::digest::Likeness;
use super::likeness::{Candidate, Words};
use super::merge::Merge;
use crate::editor::longest_rising;
use crate::map_ids::MapIds;
use crate::storage::{At, Layout, PerNode};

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

#[derive(Clone, Default)]
pub(super) struct Matching {
    /// For each node of the new source.
    pub(super) new: PerNode<Match>,
    /// For each node of the old source, its number in the new one.
    pub(super) old: PerNode<Option<At>>,
}

impl Matching {
    pub(super) fn none(old: &Layout, new: &Layout) -> Self {
        Self { new: PerNode::new(new, Match::default()), old: PerNode::new(old, None) }
    }

    /// Matches two subtrees of `len` nodes that have the same shape, node by node.
    #[inline]
    pub(super) fn pair_equal_subtrees(&mut self, old: At, new: At, len: At) {
        for step in 0..len {
            self.old[old + step] = Some(new + step);
            self.new[new + step] = Match {
                old: Some(old + step),
                stays: step > 0,
                has_same_children: true,
                has_equal_subtree: true,
            };
        }
    }
}

/// Matches the node `new_top` with `old_top`, and as many as it can of the nodes below them. No node
/// below `new_top` may have a match yet.
pub(super) fn match_below<T: Merge + MapIds>(
    comparer: Comparer<'_, T>,
    found: &mut Matching,
    old_top: At,
    new_top: At,
) {
    let end = comparer.new.source.layout.nodes[new_top].end;
    let mut matcher = Matcher {
        comparer,
        found,
        names: Vec::new(),
        patience: MAX_FALSE_CANDIDATES,
        lists: Lists::default(),
    };
    matcher.pair(old_top, new_top);
    matcher.match_names(new_top + 1..end);
    for at in new_top..end {
        if let Match { old: Some(before), has_equal_subtree: false, .. } = matcher.found.new[at] {
            matcher.match_children(before, at);
        }
    }
}

struct Matcher<'a, 'found, T> {
    comparer: Comparer<'a, T>,
    found: &'found mut Matching,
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

impl<T: Merge + MapIds> Matcher<'_, '_, T> {
    #[inline]
    fn pair(&mut self, old: At, new: At) {
        self.found.new[new].old = Some(old);
        self.found.old[old] = Some(new);
    }

    fn match_names(&mut self, nodes: Range<At>) {
        let (old, new) = (&*self.comparer.old.source.layout, &*self.comparer.new.source.layout);
        // Most nodes follow the same one as before, and then need no lookup.
        let mut shift = 0;
        for at in nodes {
            let node = &new.nodes[at];
            let (Some(name), Some(owner)) = (&node.name, self.found.new[node.owner].old) else {
                continue;
            };
            let is_it = |&it: &At| {
                it < old.len() && (old.nodes[it].owner, &old.nodes[it].name) == (owner, &node.name)
            };
            let guess = Some(at.wrapping_add(shift)).filter(is_it);
            let before = guess.or_else(|| self.comparer.find_old(owner, name));
            if let Some(before) = before.filter(|&it| self.found.old[it].is_none()) {
                self.pair(before, at);
                self.names.push(at);
                shift = before.wrapping_sub(at);
            }
        }
    }

    fn match_children(&mut self, old_parent: At, new_parent: At) {
        let (old, new) = (&*self.comparer.old.source.layout, &*self.comparer.new.source.layout);
        let mut lists = std::mem::take(&mut self.lists);
        // Named children take part only if they are in both lists, as fixed points.
        let is_in_old = |it: At| old.nodes[it].parent == old_parent;
        let is_in_new = |it: At| new.nodes[it].parent == new_parent;
        lists.old.clear();
        lists.old.extend(old.children(old_parent).filter(|&child| {
            old.nodes[child].name.is_none() || self.found.old[child].is_some_and(is_in_new)
        }));
        lists.new.clear();
        lists.new.extend(new.children(new_parent).filter(|&child| {
            new.nodes[child].name.is_none() || self.found.new[child].old.is_some_and(is_in_old)
        }));

        self.match_by_names(&lists);
        for is_subtree in [true, false] {
            for has_same_targets in [true, false] {
                if self.has_candidates(&lists)
                    && (!has_same_targets || self.comparer.new.digest().has_ids())
                {
                    let likeness = Likeness { is_subtree, has_same_targets };
                    self.match_in_order(&mut lists, likeness);
                    self.match_in_any_order(&lists, likeness);
                }
            }
        }
        self.match_by_likeness(&lists, (old_parent, new_parent));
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
        let (old, new) = (&*self.comparer.old.source.layout, &*self.comparer.new.source.layout);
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
        let (old, new) = (self.comparer.old.digest(), self.comparer.new.digest());
        // For each hash the first candidate, and for each candidate the next with that hash. A table
        // costs one cache miss for each row, where a search in a sorted list would cost many.
        let (mut first, mut next) =
            (HashMap::with_capacity(lists.old.len()), vec![None; lists.old.len()]);
        for (index, &child) in lists.old.iter().enumerate().rev() {
            if self.found.old[child].is_none() {
                next[index] =
                    first.insert(old.hash(child, likeness), Some((index, child))).flatten();
            }
        }
        for &child in &lists.new {
            let is_unmatched = self.found.new[child].old.is_none();
            let Some(first) = first.get_mut(&new.hash(child, likeness)).filter(|_| is_unmatched)
            else {
                continue;
            };
            let (mut previous, mut current) = (None, *first);
            while let Some((index, candidate)) = current {
                if self.comparer.are_alike(candidate, child, likeness) {
                    self.pair_alike(candidate, child, likeness);
                    let after = next[index];
                    *previous.map_or(first, |it: usize| &mut next[it]) = after;
                    break;
                }
                if self.patience == 0 {
                    break;
                }
                (self.patience, previous, current) = (self.patience - 1, Some(index), next[index]);
            }
        }
    }

    #[inline]
    fn pair_alike(&mut self, old: At, new: At, likeness: Likeness) {
        let len = self.comparer.new.source.layout.nodes[new].end - new;
        // The game can name an anonymous node, and so give it a match before its ancestors have one.
        if likeness.is_subtree && (old..old + len).all(|it| self.found.old[it].is_none()) {
            self.found.pair_equal_subtrees(old, new, len);
        } else {
            self.pair(old, new);
        }
    }

    /// Matches the children that have changed, by how much of their values is still the same.
    fn match_by_likeness(&mut self, lists: &Lists, (old_parent, new_parent): (At, At)) {
        let (old, new, found) = (&self.comparer.old, &self.comparer.new, &*self.found);
        let olds = candidates(&lists.old, |it| found.old[it].map(|_| it));
        let news = candidates(&lists.new, |it| found.new[it].old);
        match (&olds[..], &news[..]) {
            ([], _) | (_, []) => return,
            ([old], [new]) if old.after == new.after => return,
            _ => {}
        }
        let mut words = Words::default();
        let sides = [(old, old_parent, olds), (new, new_parent, news)];
        for (index, (side, parent, candidates)) in sides.into_iter().enumerate() {
            let mut candidates = candidates.into_iter().peekable();
            for child in side.source.layout.children(parent) {
                words.add(index, side.value(child), candidates.next_if(|it| it.at == child));
            }
        }
        for (old, new) in words.pairs() {
            if self.found.old[old].is_none() && self.found.new[new].old.is_none() {
                self.pair(old, new);
            }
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

/// Returns the `children` that have no match. `as_old` gives each other's number in the old source.
fn candidates(children: &[At], as_old: impl Fn(At) -> Option<At>) -> Vec<Candidate> {
    let (mut after, mut found) = (None, Vec::new());
    for &at in children {
        match as_old(at) {
            None => found.push(Candidate { at, after }),
            matched => after = matched,
        }
    }
    found
}
