//! Keeps the subtree bounds up to date, in a full pass or only where something has changed.

use glam::Vec3;

use super::{Aabb, Spatial};
use crate::id::{NodeId, SlabKey};
use crate::spatial_state::{Extent, SpatialState};
use crate::storage::{KeySet, Store};
use crate::tree::Tree;

/// A node with at least this many children gets an [`Extent`].
const MANY_CHILDREN: usize = 64;

impl<T: Spatial> Tree<T> {
    /// Brings the world transforms and the subtree bounds up to date. Call it once for each frame.
    ///
    /// It does what [`update_transforms`](Self::update_transforms) does, and then recomputes the
    /// [subtree bounds](super::Transform::subtree_bounds) that have been affected. It assumes that
    /// [`Spatial::bounds`] reads only the node's own value. If something else has changed a box,
    /// call [`update_bounds`](Self::update_bounds) as well.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let mut tree = tree_core::scene!({
    ///     create(cart = Transform::IDENTITY, { create(wheel) });
    ///     create(house);
    /// })?;
    /// tree.update_spatial();
    ///
    /// tree["cart"].translation.x += 1.0;
    /// tree.update_spatial();
    /// assert_eq!(tree["cart.wheel"].world().translation.x, 1.0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn update_spatial(&mut self) {
        self.update_transforms();
        let (store, state) = self.spatial_parts();
        let mut affected = std::mem::take(&mut state.scratch);
        affected.clear();
        store.take_lost_children(&mut affected);
        // The flag is off while the user's code runs, so a panic there leads to a full pass.
        if std::mem::take(&mut state.has_bounds) {
            affected.insert_all(&state.recomputed);
            add_ancestors(store, &mut affected);
            if store.is_dense(affected.len()) {
                update_by_rows(store, state, |key| affected.contains(key));
            } else {
                update_by_links(store, state, &affected);
            }
        } else {
            update_by_rows(store, state, |_| true);
        }
        state.has_bounds = true;
        state.scratch = affected;
        state.recomputed.clear();
    }

    /// Recomputes the [subtree bounds](super::Transform::subtree_bounds) of every node from the
    /// world transforms. Call it after [`update_transforms`](Self::update_transforms).
    ///
    /// [`update_spatial`](Self::update_spatial) is much quicker. This full pass is for boxes that
    /// depend on something outside their node, such as a mesh that has finished loading.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::<tree_core::spatial::Transform>::new();
    /// tree.update_transforms();
    /// tree.update_bounds();
    /// assert_eq!(tree["root"].subtree_bounds(), None); // nothing is drawn
    /// ```
    pub fn update_bounds(&mut self) {
        let (store, state) = self.spatial_parts();
        state.has_bounds = false;
        update_by_rows(store, state, |_| true);
        state.has_bounds = true;
    }
}

#[inline]
pub(super) fn world_bounds(node: &impl Spatial) -> Option<Aabb> {
    Some(node.bounds()?.transformed(node.transform().world()).or_everything())
}

#[inline]
fn subtree<T: Spatial>(store: &Store<T>, key: SlabKey) -> Aabb {
    store.value(key).transform().__derived.subtree
}

/// Adds the ancestors of the live nodes in `nodes`.
fn add_ancestors<T>(store: &Store<T>, nodes: &mut KeySet) {
    let live = nodes.iter().filter(|&key| store.is_live(key));
    let mut missing: Vec<_> =
        live.filter_map(|key| store.parent(key)).filter(|&it| !nodes.contains(it)).collect();
    while let Some(key) = missing.pop() {
        if nodes.insert(key) {
            missing.extend(store.parent(key));
        }
    }
}

fn update_by_rows<T: Spatial>(
    store: &mut Store<T>,
    state: &mut SpatialState,
    is_affected: impl Fn(SlabKey) -> bool,
) {
    state.extents.clear();
    store.update_upwards(
        is_affected,
        |node| node.transform_mut().__derived.subtree = world_bounds(node).unwrap_or(Aabb::EMPTY),
        |parent, child| {
            let subtree = &mut parent.transform_mut().__derived.subtree;
            *subtree = subtree.union(child.transform().__derived.subtree);
        },
    );
}

fn update_by_links<T: Spatial>(store: &mut Store<T>, state: &mut SpatialState, affected: &KeySet) {
    let live = affected.iter().filter(|&key| store.is_live(key));
    for key in store.parents_first(live).into_iter().rev() {
        let own = world_bounds(store.value(key)).unwrap_or(Aabb::EMPTY);
        let bounds = own.union(bounds_of_children(store, state, key));
        store.value_mut_unnoted(key).transform_mut().__derived.subtree = bounds;
        if let Some(extent) = store.parent(key).and_then(|it| state.extents.get_mut(&store.id(it)))
        {
            extend(extent, store.id(key), bounds);
        }
    }
}

/// Returns the box around the subtrees of the children of `parent`, which are all up to date.
#[inline]
fn bounds_of_children<T: Spatial>(
    store: &Store<T>,
    state: &mut SpatialState,
    parent: SlabKey,
) -> Aabb {
    let (mut children, mut bounds) = (store.children(parent), Aabb::EMPTY);
    for _ in 0..MANY_CHILDREN {
        let Some(child) = children.next() else { return bounds };
        bounds = bounds.union(subtree(store, child));
    }
    bounds_of_many(store, state, parent)
}

fn bounds_of_many<T: Spatial>(store: &Store<T>, state: &mut SpatialState, parent: SlabKey) -> Aabb {
    let id = store.id(parent);
    let is_tight = |extent: &&Extent| {
        extent.iter().enumerate().all(|(side, &(distance, child))| {
            child.is_none_or(|child| {
                store.key(child).is_ok_and(|child| {
                    store.parent(child) == Some(parent)
                        && sides(subtree(store, child))[side] >= distance
                })
            })
        })
    };
    let extent = state.extents.get(&id).filter(is_tight).copied().unwrap_or_else(|| {
        let mut extent = [(f32::NEG_INFINITY, None); 6];
        for child in store.children(parent) {
            extend(&mut extent, store.id(child), subtree(store, child));
        }
        if state.extents.len() > 2 * store.len() / MANY_CHILDREN {
            // Most entries are of nodes that are gone, or that have few children now.
            state.extents.clear();
        }
        state.extents.insert(id, extent);
        extent
    });
    let [left, down, back, right, up, front] = extent.map(|(distance, _)| distance);
    Aabb { min: -Vec3::new(left, down, back), max: Vec3::new(right, up, front) }
}

/// Returns how far `bounds` reaches in the directions −x, −y, −z, x, y and z.
#[inline]
fn sides(Aabb { min, max }: Aabb) -> [f32; 6] {
    [-min.x, -min.y, -min.z, max.x, max.y, max.z]
}

#[inline]
fn extend(extent: &mut Extent, child: NodeId, bounds: Aabb) {
    for (side, distance) in extent.iter_mut().zip(sides(bounds)) {
        if distance > side.0 {
            *side = (distance, Some(child));
        }
    }
}
