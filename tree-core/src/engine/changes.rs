//! Switching the record of changes on and off, and reading it.

use crate::storage::Change;
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Starts a record of each committed change to the structure, unless there is one.
    ///
    /// It opens with a [`Change::Created`] for every node but the root, so a renderer or a physics
    /// engine needs nothing else to keep in step. It grows until it is
    /// [drained](Self::drain_changes), and keeps the values of deleted nodes until then. A clone or a
    /// saved copy of the tree has no record.
    ///
    /// ```
    /// use tree_core::engine::Change;
    /// use tree_core::scene;
    ///
    /// let mut tree = scene!({ create(barrel = "body 7") })?;
    /// tree.start_recording();
    /// scene!(tree, { delete(barrel) })?;
    ///
    /// let changes: Vec<_> = tree.drain_changes().collect();
    /// assert!(matches!(
    ///     changes[..],
    ///     [Change::Created { .. }, Change::Removed { value: "body 7", .. }],
    /// ));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn start_recording(&mut self) {
        self.at_rest().store.start_recording();
    }

    /// Ends the record, and drops what was not drained.
    pub fn stop_recording(&mut self) {
        self.at_rest().store.stop_recording();
    }

    /// Takes the changes out of the [record](Self::start_recording), oldest first.
    ///
    /// The iterator does not borrow the tree, so a loop over it can read the nodes.
    pub fn drain_changes(&mut self) -> impl ExactSizeIterator<Item = Change<T>> + use<T> {
        self.builder.store.take_changes().into_iter()
    }
}
