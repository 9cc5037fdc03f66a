//! What the open transactions need in order to undo themselves.
//!
//! The journal saves states, not operations. A node's links and its name are each saved once for
//! each transaction, when that transaction first changes them. So the journal grows with the number
//! of nodes touched, however long a build runs.
//!
//! All transactions share the same lists. Each owns the entries from its [`Savepoint`] on.

use super::nodes::{Level, Mark, Node, Saved};
use crate::id::{NodeId, SlabKey};
use crate::name::Name;

/// The lengths of the journal's lists, and of the tree, when a transaction began.
#[derive(Clone, Copy)]
pub(super) struct Savepoint {
    pub(super) created: usize,
    pub(super) deleted: usize,
    pub(super) links: usize,
    pub(super) names: usize,
    /// The length of the record's pending changes.
    pub(super) changes: usize,
    pub(super) len: usize,
    /// How many of the transaction's entries in `created` have been freed since.
    pub(super) freed: usize,
}

#[derive(Clone, Default)]
pub(super) struct Journal {
    /// The length of `savepoints`.
    pub(super) level: Level,
    pub(super) savepoints: Vec<Savepoint>,
    pub(super) created: Vec<NodeId>,
    /// Deleted nodes that a rollback would bring back, parents first.
    pub(super) deleted: Vec<SlabKey>,
    pub(super) links: Vec<(SlabKey, Node)>,
    pub(super) names: Vec<(SlabKey, Option<Name>)>,
    /// Nodes that are about to be freed. Empty between operations.
    pub(super) to_free: Vec<SlabKey>,
}

impl Journal {
    /// Saves `node`, unless the innermost transaction has done so.
    #[inline]
    pub(super) fn save_links(&mut self, key: SlabKey, node: &mut Node) {
        if !node.mark.has(Saved::Links, self.level) {
            self.push_links(key, node);
        }
    }

    /// This is not inlined, because a build mostly touches its own new nodes, which need no saving.
    #[inline(never)]
    fn push_links(&mut self, key: SlabKey, node: &mut Node) {
        self.links.push((key, *node));
        node.mark = Mark::new(self.level, Saved::Links);
    }

    /// Saves `node` and the name that it had, unless the innermost transaction has done so.
    #[inline]
    pub(super) fn save_name(&mut self, key: SlabKey, node: &mut Node, name: Option<&Name>) {
        if !node.mark.has(Saved::Name, self.level) {
            self.save_links(key, node);
            node.mark = Mark::new(self.level, Saved::Name);
            self.names.push((key, name.cloned()));
        }
    }
}

/// Like `Vec::retain`, for the items from `start` on.
pub(super) fn retain_from<I>(items: &mut Vec<I>, start: usize, mut keep: impl FnMut(&I) -> bool) {
    let mut kept = start;
    for at in start..items.len() {
        if keep(&items[at]) {
            items.swap(kept, at);
            kept += 1;
        }
    }
    items.truncate(kept);
}
