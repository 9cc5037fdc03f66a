//! The record of committed changes, and what it says of each.

use crate::id::NodeId;

/// One committed change to a tree's structure, from [`Tree::drain_changes`].
///
/// Changes come in the order in which they were made, and each describes the tree as it was then.
/// So a node may be gone again by the time that you read of its creation, and a later change says so.
///
/// [`Tree::drain_changes`]: crate::Tree::drain_changes
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change<T> {
    /// A new node, or one that an undo or a redo has brought back. It has no children yet.
    #[non_exhaustive]
    Created {
        /// The node.
        id: NodeId,
        /// Its parent.
        parent: NodeId,
        /// The sibling before it, or `None` if it is the first child.
        after: Option<NodeId>,
        /// Its name. A node that was made in an `anonymous` block is reported without one.
        name: Option<String>,
    },
    /// A node has a new parent, or a new position among its siblings. Its subtree moved with it.
    #[non_exhaustive]
    Moved {
        /// The node.
        id: NodeId,
        /// Its parent now.
        parent: NodeId,
        /// The sibling before it, or `None` if it is the first child.
        after: Option<NodeId>,
    },
    /// A node has got another name, or has lost its name.
    #[non_exhaustive]
    Renamed {
        /// The node.
        id: NodeId,
        /// Its name now.
        name: Option<String>,
    },
    /// The editor detached a node, and may restore it. Each of its descendants is reported as
    /// `Detached` before it.
    #[non_exhaustive]
    Detached {
        /// The node.
        id: NodeId,
    },
    /// A detached node is back. Each of its descendants is reported as `Restored` after it.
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
    /// A node was deleted, or a detached node was discarded. It may have been detached before the
    /// record began. Each of its descendants is reported as `Removed` before it.
    #[non_exhaustive]
    Removed {
        /// The node, whose id is stale now.
        id: NodeId,
        /// What it held. It is a clone if the history keeps the node.
        value: T,
    },
}

pub(super) struct Record<T> {
    /// The changes of the open transactions, still without their values.
    pub(super) pending: Vec<Change<()>>,
    pub(super) committed: Vec<Change<T>>,
}

impl<T> Record<T> {
    /// Commits the pending changes. `value_of` gives the value of each removed node.
    pub(super) fn commit(&mut self, mut value_of: impl FnMut(NodeId) -> T) {
        self.committed.extend(self.pending.drain(..).map(|change| match change {
            Change::Created { id, parent, after, name } => {
                Change::Created { id, parent, after, name }
            }
            Change::Moved { id, parent, after } => Change::Moved { id, parent, after },
            Change::Renamed { id, name } => Change::Renamed { id, name },
            Change::Detached { id } => Change::Detached { id },
            Change::Restored { id, parent, after, name } => {
                Change::Restored { id, parent, after, name }
            }
            Change::Removed { id, value: () } => Change::Removed { id, value: value_of(id) },
        }));
    }
}
