//! What the open transactions need in order to undo themselves.
//!
//! The journal saves states, not operations. Each part of a node is saved once for each
//! transaction, when that transaction first changes it. So the journal grows with the number of
//! nodes touched, however long a build runs.
//!
//! All open transactions share one journal. Each owns the entries from its [`Savepoint`] on.

use super::mark::{Level, Part};
use super::nodes::Node;
use super::source::Link;
use crate::id::{NodeId, SlabKey};
use crate::name::Name;

/// Where a subtree was when it was detached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Anchor {
    pub(crate) parent: NodeId,
    pub(crate) prev: Option<NodeId>,
    pub(crate) next: Option<NodeId>,
}

/// A part that few nodes have. They share one list, so that other edits pay for only one.
#[derive(Clone)]
pub(super) enum Note {
    Anchor(Option<Anchor>),
    Source(Option<Link>),
}

impl Note {
    pub(super) fn part(&self) -> Part {
        match self {
            Self::Anchor(_) => Part::Anchor,
            Self::Source(_) => Part::Source,
        }
    }
}

/// The states that some nodes had at an earlier time.
#[derive(Clone)]
pub(super) struct Journal<T> {
    /// The nodes that did not exist then. Some may have been freed since.
    pub(super) created: Vec<NodeId>,
    /// The deleted nodes that only this journal can bring back. They are freed when it is dropped.
    pub(super) deleted: Vec<SlabKey>,
    pub(super) links: Vec<(SlabKey, Node)>,
    pub(super) names: Vec<(SlabKey, Option<Name>)>,
    pub(super) values: Vec<(SlabKey, T)>,
    pub(super) notes: Vec<(SlabKey, Note)>,
}

/// The lengths of the journal's lists when a transaction began.
#[derive(Clone, Copy)]
pub(super) struct Savepoint {
    pub(super) created: usize,
    pub(super) deleted: usize,
    pub(super) links: usize,
    pub(super) names: usize,
    pub(super) values: usize,
    pub(super) notes: usize,
    /// The length of the record's pending changes.
    pub(super) changes: usize,
    /// How many of the transaction's entries in `created` have been freed since.
    pub(super) freed: usize,
}

impl<T> Journal<T> {
    /// Removes all entries. The values go last, since a `drop` may panic.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.created.clear();
        self.deleted.clear();
        self.links.clear();
        self.names.clear();
        self.notes.clear();
        self.values.clear();
    }

    /// Removes the entries from `start` on, and returns them.
    pub(super) fn split_off(&mut self, start: Savepoint) -> Self {
        Self {
            created: self.created.split_off(start.created),
            deleted: self.deleted.split_off(start.deleted),
            links: self.links.split_off(start.links),
            names: self.names.split_off(start.names),
            values: self.values.split_off(start.values),
            notes: self.notes.split_off(start.notes),
        }
    }
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        let (created, deleted, links, names, values, notes) = Default::default();
        Self { created, deleted, links, names, values, notes }
    }
}

/// The open transactions.
#[derive(Clone)]
pub(super) struct Transactions<T> {
    /// Stands for the length of `savepoints`.
    pub(super) level: Level,
    pub(super) savepoints: Vec<Savepoint>,
    pub(super) journal: Journal<T>,
    /// Nodes that are about to be freed. Empty between operations.
    pub(super) to_free: Vec<SlabKey>,
}

impl<T> Transactions<T> {
    /// Saves `node`, unless the innermost transaction has done so.
    #[inline]
    pub(super) fn save_links(&mut self, key: SlabKey, node: &mut Node) {
        if !node.mark.has_links(self.level) {
            self.push_links(key, node);
        }
    }

    /// This is not inlined, because a build mostly touches its own new nodes, which need no saving.
    #[inline(never)]
    fn push_links(&mut self, key: SlabKey, node: &mut Node) {
        self.journal.links.push((key, *node));
        node.mark = self.level.saved_links();
    }

    /// Returns whether the innermost transaction has yet to save this part of `node`. If so, the
    /// caller must add it to the journal.
    #[inline]
    pub(super) fn must_save(&mut self, part: Part, key: SlabKey, node: &mut Node) -> bool {
        self.save_links(key, node);
        node.mark.add(part)
    }

    /// Returns whether no transaction is open, and none has left anything behind.
    pub(super) fn is_idle(&self) -> bool {
        let Journal { created, deleted, links, names, values, notes } = &self.journal;
        let lists = [links.len(), names.len(), values.len(), notes.len()];
        let nodes = [created.len(), deleted.len(), self.to_free.len()];
        (self.level, lists, nodes) == (Level::NONE, [0; 4], [0; 3])
    }
}

impl<T> Default for Transactions<T> {
    fn default() -> Self {
        let (level, savepoints, journal, to_free) = Default::default();
        Self { level, savepoints, journal, to_free }
    }
}

/// Moves the items from `start` on for which `keep` is true to the front of that range, in order.
/// Returns where the others begin.
#[inline]
pub(super) fn partition_from<I>(
    items: &mut [I],
    start: usize,
    mut keep: impl FnMut(&I) -> bool,
) -> usize {
    let mut kept = start;
    for at in start..items.len() {
        if keep(&items[at]) {
            if kept != at {
                items.swap(kept, at);
            }
            kept += 1;
        }
    }
    kept
}

/// Like `Vec::retain`, for the items from `start` on.
#[inline]
pub(super) fn retain_from<I>(items: &mut Vec<I>, start: usize, keep: impl FnMut(&I) -> bool) {
    if items.len() > start {
        let kept = partition_from(items, start, keep);
        items.truncate(kept);
    }
}
