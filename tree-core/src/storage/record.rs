//! The opt-in record of committed changes.
//!
//! Each change to the structure adds a pending step, and a rollback cuts its steps off again. While
//! there is a record, no deleted node is freed before the outermost commit, which can therefore
//! hand each `Removed` step its value.

use super::Store;
use super::links::Preorder;
use crate::id::{NodeId, Slot};

/// One committed change to a tree's structure, from [`Tree::drain_changes`].
///
/// Changes come in the order in which they were made, and each describes the tree as it was then.
/// So a node may be gone again by the time that you read of its creation, and a later change says so.
///
/// [`Tree::drain_changes`]: crate::Tree::drain_changes
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change<T> {
    /// A new node, which has no children yet.
    #[non_exhaustive]
    Created {
        /// The node.
        id: NodeId,
        /// Its parent.
        parent: NodeId,
        /// The sibling before it, or `None` if it is the first child.
        after: Option<NodeId>,
        /// Its name. A node made in an `anonymous` block never shows one.
        name: Option<String>,
    },
    /// A node has another parent, or another place among its siblings. Its subtree went along.
    #[non_exhaustive]
    Moved {
        /// The node.
        id: NodeId,
        /// Its parent now.
        parent: NodeId,
        /// The sibling before it, or `None` if it is the first child.
        after: Option<NodeId>,
    },
    /// The editor gave a node a name or took it away.
    #[non_exhaustive]
    Renamed {
        /// The node.
        id: NodeId,
        /// Its name now.
        name: Option<String>,
    },
    /// The editor took a node out, and may restore it. Each descendant has one of these, before it.
    #[non_exhaustive]
    Detached {
        /// The node.
        id: NodeId,
    },
    /// A detached node is back. Each descendant has one of these, after it.
    #[non_exhaustive]
    Restored {
        /// The node.
        id: NodeId,
        /// Its parent.
        parent: NodeId,
        /// The sibling before it, or `None` if it is the first child.
        after: Option<NodeId>,
        /// Its name.
        name: Option<String>,
    },
    /// A node was deleted, or was detached, perhaps before the record began, and is now discarded. Each
    /// descendant has one of these, before it.
    #[non_exhaustive]
    Removed {
        /// The node, whose id is stale now.
        id: NodeId,
        /// What it held.
        value: T,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Created,
    Moved,
    Renamed,
    Detached,
    Restored,
    Removed,
}

pub(super) struct Record<T> {
    /// The steps of the open transactions, still without their values.
    pub(super) pending: Vec<Change<()>>,
    committed: Vec<Change<T>>,
}

impl<T> Store<T> {
    /// Starts a record that opens with the creation of every node there is.
    pub(crate) fn start_recording(&mut self) {
        if self.record.is_none() {
            self.record = Some(Box::new(Record { pending: Vec::new(), committed: Vec::new() }));
            self.note_all(Step::Created, Preorder::below(self, Slot::ROOT));
            self.commit_record();
        }
    }

    pub(crate) fn stop_recording(&mut self) {
        self.record = None;
    }

    pub(crate) fn take_changes(&mut self) -> Vec<Change<T>> {
        self.record.as_mut().map(|record| std::mem::take(&mut record.committed)).unwrap_or_default()
    }

    /// Notes a step that `slot` has just taken.
    #[inline]
    pub(super) fn note(&mut self, step: Step, slot: Slot) {
        if self.record.is_some() {
            self.push_step(step, slot);
        }
    }

    /// Notes a step for each node of `walk`: children first if they leave, else parents first.
    #[inline]
    pub(super) fn note_all(&mut self, step: Step, mut walk: Preorder) {
        let Some(start) = self.record.as_ref().map(|record| record.pending.len()) else { return };
        while let Some(slot) = walk.next(self) {
            self.push_step(step, slot);
        }
        if let (Some(record), Step::Detached | Step::Removed) = (&mut self.record, step) {
            record.pending[start..].reverse();
        }
    }

    #[cold]
    fn push_step(&mut self, step: Step, slot: Slot) {
        let id = self.id(slot);
        let parent = self.id(self.parent(slot).unwrap_or(Slot::ROOT));
        let after = self.prev_sibling(slot).map(|prev| self.id(prev));
        // Whatever is made while an `anonymous` block is open loses its name before the commit.
        let name = || {
            self.name(slot).filter(|_| self.fences.is_empty()).map(|name| name.as_str().to_owned())
        };
        let change = match step {
            Step::Created => Change::Created { id, parent, after, name: name() },
            Step::Moved => Change::Moved { id, parent, after },
            Step::Renamed => Change::Renamed { id, name: name() },
            Step::Detached => Change::Detached { id },
            Step::Restored => Change::Restored { id, parent, after, name: name() },
            Step::Removed => Change::Removed { id, value: () },
        };
        if let Some(record) = &mut self.record {
            record.pending.push(change);
        }
    }

    /// Commits the pending steps, and frees the deleted nodes into them.
    #[cold]
    pub(super) fn commit_record(&mut self) {
        let Self { record: Some(record), nodes, column, journal, .. } = self else { return };
        journal.doomed.clear();
        record.committed.extend(record.pending.drain(..).map(|step| match step {
            Change::Created { id, parent, after, name } => {
                Change::Created { id, parent, after, name }
            }
            Change::Moved { id, parent, after } => Change::Moved { id, parent, after },
            Change::Renamed { id, name } => Change::Renamed { id, name },
            Change::Detached { id } => Change::Detached { id },
            Change::Restored { id, parent, after, name } => {
                Change::Restored { id, parent, after, name }
            }
            Change::Removed { id, value: () } => {
                let row = nodes[id.slot].row;
                nodes.free(id.slot);
                Change::Removed { id, value: column.take(row).value }
            }
        }));
    }
}
