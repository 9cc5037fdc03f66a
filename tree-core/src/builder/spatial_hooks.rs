//! What a transaction does for a tree whose world transforms are in use.

use glam::DAffine3;

use crate::id::SlabKey;
use crate::storage::Store;

/// The verbs do not know that `T` has a transform. The first spatial update hands them these.
pub(crate) struct SpatialHooks<T> {
    /// Gives the nodes that the innermost transaction has created their world transforms.
    pub(crate) place_new_nodes: fn(&mut Store<T>),
    /// Returns the matrix from a node's space to the world.
    pub(crate) space_of: fn(&Store<T>, SlabKey) -> DAffine3,
    /// Changes the transform in a value, which was in the given space, to have the same place under the
    /// given parent.
    pub(crate) rebase: fn(&Store<T>, (DAffine3, SlabKey), &mut T),
}

impl<T> Clone for SpatialHooks<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for SpatialHooks<T> {}
