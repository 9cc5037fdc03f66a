//! How a new source differs from an old one. It is worked out once, for all links to the old one.

use std::borrow::Cow;

use super::compare::{Comparer, Tables};
use super::matching::{Matching, match_below};
use super::merge::Merge;
use super::repair::{repair, repair_whole_values};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::storage::{At, Content, Entry, PerNode, Prints, Source, TOP, own_id, own_node};

pub(super) struct Plan<'a, T: Clone> {
    /// The old source as the tree keeps it.
    pub(super) stored: &'a Source<T>,
    /// The same, with what a save has lost [repaired](super::repair).
    pub(super) old: Cow<'a, Source<T>>,
    pub(super) new: &'a Source<T>,
    pub(super) matching: Matching,
    /// Whether each node matches the old one of its number, and so none has come, gone or moved.
    pub(super) has_same_nodes: bool,
    /// Whether the values are the same too.
    pub(super) is_unchanged: bool,
    /// The matched nodes of the new source whose value may need merging.
    pub(super) to_merge: Vec<At>,
    tables: Tables<T>,
}

/// Returns the value of `at` with its ids replaced.
#[inline]
pub(super) fn with_ids<T: Clone + MapIds>(
    content: &Content<T>,
    at: At,
    mut map: impl FnMut(NodeId) -> NodeId,
) -> Cow<'_, T> {
    let mut value = Cow::Borrowed(&content.values[at]);
    if content.may_hold_ids[at] {
        value.to_mut().map_ids(&mut map);
    }
    value
}

/// Returns which values have changed, if each node can only match the old one of its number. That is
/// so if the layout is the same, and no two anonymous siblings have both changed or hold a change.
///
/// It is the usual case of an author who adjusts a number, and it needs no digests.
fn changed_in_place<T: Merge>(old: &Source<T>, new: &Source<T>) -> Option<PerNode<bool>> {
    let nodes = Some(&new.layout.nodes).filter(|&nodes| *nodes == old.layout.nodes)?;
    let [mut is_changed, mut holds_change, mut has_changed_child] =
        [(); 3].map(|()| PerNode::new(&new.layout, false));
    for at in (0..new.len()).rev() {
        is_changed[at] = !old.content.values[at].is_same(&new.content.values[at]);
        if at != TOP && (is_changed[at] || holds_change[at]) {
            let Entry { parent, name, .. } = &nodes[at];
            holds_change[*parent] = true;
            if name.is_none() && std::mem::replace(&mut has_changed_child[*parent], true) {
                return None;
            }
        }
    }
    Some(is_changed)
}

impl<'a, T: Merge + MapIds> Plan<'a, T> {
    pub(super) fn new(stored: &'a Source<T>, new: &'a Source<T>) -> Self {
        let mut old = Cow::Borrowed(stored);
        let prints = match &stored.content.prints {
            Prints::Saved(prints) => Some(prints),
            Prints::Of(_) => None,
        };
        if let Some(prints) = prints {
            repair_whole_values(old.to_mut(), prints, new);
        }
        let changed = changed_in_place(&old, new);
        let mut plan = Self {
            matching: Matching::none(&old.layout, &new.layout),
            has_same_nodes: true,
            is_unchanged: false,
            to_merge: Vec::new(),
            tables: Tables::default(),
            stored,
            old,
            new,
        };
        if changed.is_some() {
            plan.matching.pair_equal_subtrees(TOP, TOP, new.len());
        } else {
            let mut matching = std::mem::take(&mut plan.matching);
            match_below(plan.comparer(), &mut matching, TOP, TOP);
            plan.has_same_nodes = plan.old.layout.nodes == new.layout.nodes
                && (0..new.len()).all(|at| matching.new[at].old == Some(at));
            plan.matching = matching;
        }
        plan.compare_values(changed.as_ref());
        if plan.is_unchanged {
            // Even a repaired value is left alone, so that nothing is written.
            let takes_source = |&at: &At| new.content.values[at].__has_source_fields();
            plan.to_merge = (0..new.len()).filter(takes_source).collect();
        }
        plan
    }

    pub(super) fn comparer(&self) -> Comparer<'_, T> {
        Comparer::new(&self.old, self.new, &self.tables)
    }

    /// `changed` tells which values have changed, if that is known.
    fn compare_values(&mut self, changed: Option<&PerNode<bool>>) {
        let (Self { stored, old, new, matching, to_merge, .. }, mut has_changed) =
            (&mut *self, false);
        let in_old_source = |id| match own_node(id, new.len()) {
            Some(at) => matching.new[at].old.map_or(id.to_nowhere(), own_id),
            None => id,
        };
        for at in 0..new.len() {
            let Some(before) = matching.new[at].old else { continue };
            let has_ids = new.content.may_hold_ids[at] || old.content.may_hold_ids[before];
            let is_equal =
                changed.map_or(matching.new[at].has_equal_subtree && !has_ids, |it| !it[at]);
            // Only a loaded source may have been repaired.
            if is_equal && matches!(old, Cow::Borrowed(_)) {
                to_merge.extend(new.content.values[at].__has_source_fields().then_some(at));
                continue;
            }
            let value = with_ids(&new.content, at, in_old_source);
            let mut is_repaired = false;
            if let Prints::Saved(prints) = &stored.content.prints {
                let repaired = &mut old.to_mut().content.values[before];
                repair(repaired, &prints[before], &value);
                is_repaired = !repaired.is_same(&stored.content.values[before]);
            }
            let is_changed = !old.content.values[before].is_same(&value);
            has_changed |= is_changed;
            if is_changed || is_repaired || value.__has_source_fields() {
                to_merge.push(at);
            }
        }
        self.is_unchanged = self.has_same_nodes && !has_changed;
    }
}
