//! World transforms: updating those that have changed, and working out a single one.

use glam::Affine3A;

use super::{Spatial, Transforms};
use crate::error::Result;
use crate::path::AsPath;
use crate::tree::Tree;

impl<T: Spatial> Tree<T> {
    /// Brings each node's [world transform](super::Transform::world) up to date. The root's world
    /// transform is its own transform.
    ///
    /// It works only on the nodes that were written, created, moved or restored since the last
    /// update, and on those below them.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let step = Transform::from_xyz(1.0, 0.0, 0.0);
    /// let mut tree = tree_core::scene!({ create(arm = step, { create(hand = step) }) })?;
    /// tree.update_transforms();
    /// assert_eq!(tree["arm.hand"].world().translation.x, 2.0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn update_transforms(&mut self) {
        let (store, state) = self.spatial_parts();
        store.update_downwards(&mut state.scratch, |parent, node| {
            let node = node.transform_mut();
            let local = node.local();
            node.__derived.world =
                parent.map_or(local, |parent| parent.transform().world() * local);
        });
        state.recomputed.insert_all(&state.scratch);
    }

    /// Returns the world transform of the node at `path` as it is now, with no update first.
    ///
    /// It reads the node's ancestors, and gives exactly what an update would.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let step = Transform::from_xyz(1.0, 0.0, 0.0);
    /// let tree = tree_core::scene!({ create(arm = step, { create(hand = step) }) })?;
    /// assert_eq!(tree.world_transform("arm.hand")?.translation.x, 2.0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn world_transform(&self, path: impl AsPath) -> Result<Affine3A> {
        Ok(Transforms::OF_SPATIAL.world(self.store(), self.resolve(&path)?))
    }
}
