//! What the open transactions need in order to undo themselves.
//!
//! The journal keeps states, not steps: a node's links and its label are each saved once for each
//! transaction, when that first changes them. So it is never larger than the nodes that were
//! touched, however long a build runs.
//!
//! All transactions share the same lists. Each owns the entries from its [`Savepoint`] on.

use super::Store;
use super::nodes::Node;
use super::scope::Scope;
use crate::id::{NodeId, Slot};
use crate::name::Name;

/// How many transactions are open. The limit on mounts keeps it small.
pub(super) type Level = u16;

/// What a transaction can restore of a node. Each includes those before it.
#[derive(Clone, Copy)]
pub(super) enum Saved {
    Links,
    /// Its name and scope too.
    Label,
    /// The transaction created it, so nothing of it needs saving.
    Born,
}

/// The innermost open transaction that can restore a node, and what it has saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark(u16);

impl Mark {
    /// No open transaction has touched the node.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn new(level: Level, saved: Saved) -> Self {
        Self(level << 2 | saved as u16)
    }

    /// Whether the transaction at `level` has saved that much. No deeper one may have marked the node.
    #[inline]
    pub(super) fn has(self, saved: Saved, level: Level) -> bool {
        self.0 >= Self::new(level, saved).0
    }
}

#[derive(Clone)]
pub(super) struct Label {
    pub(super) slot: Slot,
    pub(super) scope: Scope,
    pub(super) name: Option<Name>,
}

/// The lengths of the journal's lists, and of the tree, when a transaction began.
#[derive(Clone, Copy)]
pub(super) struct Savepoint {
    pub(super) born: usize,
    pub(super) doomed: usize,
    pub(super) links: usize,
    pub(super) labels: usize,
    pub(super) steps: usize,
    pub(super) len: usize,
    /// How many of the transaction's entries in `born` have been freed since.
    pub(super) freed: usize,
}

#[derive(Clone, Default)]
pub(super) struct Journal {
    /// The length of `savepoints`.
    pub(super) level: Level,
    pub(super) savepoints: Vec<Savepoint>,
    pub(super) born: Vec<NodeId>,
    /// Deleted nodes that a rollback would bring back, parents first.
    pub(super) doomed: Vec<Slot>,
    pub(super) links: Vec<(Slot, Node)>,
    pub(super) labels: Vec<Label>,
    /// Nodes that are about to be freed. Empty between operations.
    pub(super) trash: Vec<Slot>,
}

impl Journal {
    /// Out of line, since a build touches mostly its own new nodes.
    #[inline(never)]
    fn save_links(&mut self, slot: Slot, node: &Node) {
        self.links.push((slot, *node));
    }
}

impl<T> Store<T> {
    /// The links of `slot`, to change. Every such change goes through here.
    #[inline]
    pub(super) fn touch(&mut self, slot: Slot) -> &mut Node {
        let node = &mut self.nodes[slot];
        if !node.mark.has(Saved::Links, self.journal.level) {
            self.journal.save_links(slot, node);
            node.mark = Mark::new(self.journal.level, Saved::Links);
        }
        node
    }

    /// Saves the scope of `slot` and the name that it had, before they change.
    #[inline]
    pub(super) fn save_label(&mut self, slot: Slot, name: Option<&Name>) {
        let level = self.journal.level;
        let node = self.touch(slot);
        if !node.mark.has(Saved::Label, level) {
            node.mark = Mark::new(level, Saved::Label);
            let scope = self.scope(slot);
            self.journal.labels.push(Label { slot, scope, name: name.cloned() });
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
