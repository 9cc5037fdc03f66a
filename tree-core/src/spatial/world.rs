//! World transforms: updating those that have changed, and working out a single one.

use glam::Affine3A;

use super::{Spatial, Transform, Transforms, precise};
use crate::builder::SpatialHooks;
use crate::error::Result;
use crate::id::NodeId;
use crate::path::AsPath;
use crate::tree::Tree;

impl<T: Spatial> Tree<T> {
    /// Brings each node's [world transform](Transform::world) up to date. The root's world
    /// transform is its own transform.
    ///
    /// It works only on the nodes that were written, created, moved or restored since the last
    /// update, and goes on below them only as far as something has changed.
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
        self.builder().spatial = Some(SpatialHooks {
            place_new_nodes: |store| {
                store.update_new_nodes(|parent, node| {
                    let node = node.transform_mut();
                    node.__derived.world = parent.transform().world() * node.local();
                });
            },
            space_of: |store, key| {
                let space = Transforms::OF_SPATIAL.between(store, Some(key), None);
                space.unwrap_or_default()
            },
            rebase: |store, (old_space, parent), node| {
                let change = Transforms::OF_SPATIAL.between(store, None, Some(parent));
                let kept = change.map(|it| precise::apply(it * old_space, node.transform()));
                if let Some(kept) = kept.filter(Transform::is_finite) {
                    *node.transform_mut() = kept;
                }
            },
        });
        let (store, state) = self.spatial_parts();
        // The flag is off while the user's code runs, so a panic there leads to a full pass.
        let had_bounds = std::mem::take(&mut state.has_bounds);
        let is_whole = store.update_downwards(&mut state.scratch, |parent, node, is_outdated| {
            let node = node.transform_mut();
            let local = node.local();
            let world = parent.map_or(local, |parent| parent.transform().world() * local);
            // A write may have brought along the cached matrix of another time or another node.
            let has_changed = is_outdated || !has_same_bits(world, node.__derived.world);
            node.__derived.world = world;
            has_changed
        });
        state.has_bounds = had_bounds && !is_whole;
        state.recomputed.insert_all(&state.scratch);
        state.moved.add(&state.scratch, store);
    }

    /// Returns the live nodes whose world transform the updates have recomputed. Each node comes once, in
    /// no particular order.
    ///
    /// These are the nodes whose matrix a renderer must upload again. An update starts a new list only if
    /// this has been called since the last one, so no node is missed. A node that was written is listed
    /// even if its matrix came out equal.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let mut tree = tree_core::scene!({ create(bird = Transform::IDENTITY); create(rock) })?;
    /// tree.update_spatial();
    /// assert_eq!(tree.moved().count(), 3);
    /// tree["bird"].translation.y += 1.0;
    /// tree.update_spatial();
    /// assert!(tree.moved().eq([tree.find("bird")?]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn moved(&self) -> impl Iterator<Item = NodeId> {
        self.spatial_state().moved.read().filter(|&id| self.store().has_live(id))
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

#[inline]
fn has_same_bits(a: Affine3A, b: Affine3A) -> bool {
    let bits = |it: Affine3A| it.to_cols_array().map(f32::to_bits);
    // The translation settles it for nearly all that have moved.
    a.translation == b.translation && bits(a) == bits(b)
}
