//! Switching the record of changes on and off, and reading it.

use crate::id::NodeId;
use crate::storage::Change;
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Starts to record each committed change to the structure. Does nothing if the record is
    /// already on.
    ///
    /// The record begins with a [`Change::Created`] for every node but the root, so a renderer or a
    /// physics engine needs nothing else to keep in step. It grows until it is
    /// [drained](Self::drain_changes), and keeps the values of deleted nodes until then. A clone or
    /// a saved copy of the tree has no record.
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
        self.store_mut().start_recording();
    }

    /// Ends the record, and drops what was not drained.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.start_recording();
    /// tree_core::scene!(tree, { create(hero = 100) })?;
    /// tree_core::scene!(tree, { delete(hero) })?;
    /// tree.stop_recording();
    /// assert_eq!(tree.drain_changes().count(), 0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn stop_recording(&mut self) {
        self.store_mut().stop_recording();
    }

    /// Takes the changes out of the [record](Self::start_recording), oldest first. It starts
    /// the record if that is off, so the first call gives a [`Change::Created`] for every node.
    ///
    /// The iterator does not borrow the tree, so a loop over it can read the nodes.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 100) })?;
    /// let changes: Vec<_> = tree.drain_changes().collect();
    /// assert!(matches!(changes[..], [tree_core::engine::Change::Created { .. }]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn drain_changes(&mut self) -> impl ExactSizeIterator<Item = Change<T>> + use<T> {
        self.store_mut().take_changes().into_iter()
    }

    /// Returns the ids of the live nodes whose value was borrowed mutably since the last call, and
    /// clears that list. Each id comes once, in no particular order. The list begins with the first call, or
    /// with the [record](Self::start_recording).
    ///
    /// A value counts if the tree lent a `&mut` to it, even if nothing was changed. Reads and the
    /// tree's own spatial updates do not count. The iterator does not borrow the tree.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(lamp = "off"); create(door = "shut") })?;
    /// tree.start_recording();
    /// tree["lamp"] = "on";
    /// assert!(tree.drain_written().eq([tree.find("lamp")?]));
    /// assert_eq!(tree.drain_written().len(), 0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn drain_written(&mut self) -> impl ExactSizeIterator<Item = NodeId> + use<T> {
        self.store_mut().take_written().into_iter()
    }
}
