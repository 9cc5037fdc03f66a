//! The walk that skips the subtrees that are out of view.

use super::bounds::Overlap;
use super::subtree::world_bounds;
use super::{Frustum, Spatial};
use crate::id::{NodeId, SlabKey};
use crate::storage::Preorder;
use crate::tree::Tree;

impl<T: Spatial> Tree<T> {
    /// Returns the nodes whose own [bounds](Spatial::bounds) are in view, depth first. Call
    /// [`update_spatial`](Self::update_spatial) first if any node has been added or moved.
    ///
    /// A subtree that is wholly out of view or wholly in it costs one test. So this is quickest where
    /// nodes that are near each other have a common ancestor.
    ///
    /// ```
    /// # use tree_core::glam::{Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
    /// # struct Cube(Transform);
    /// # impl Spatial for Cube {
    /// #     fn transform(&self) -> &Transform { &self.0 }
    /// #     fn transform_mut(&mut self) -> &mut Transform { &mut self.0 }
    /// #     fn bounds(&self) -> Option<Aabb> { Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE)) }
    /// # }
    /// # let camera = Frustum::from_view_projection(Mat4::IDENTITY);
    /// let mut tree = tree_core::scene!(root = Cube(Transform::IDENTITY), {
    ///     create(far_away = Cube(Transform::from_xyz(500.0, 0.0, 0.0)));
    /// })?;
    /// tree.update_spatial();
    /// assert!(tree.visible(&camera).map(|(id, _)| id).eq([tree.root()]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn visible<'a>(
        &'a self,
        frustum: &Frustum,
    ) -> impl Iterator<Item = (NodeId, &'a T)> + use<'a, T> {
        self.visible_where(frustum, |_, _| true)
    }

    /// Like [`visible`](Self::visible), but skips a node and its subtree if `keep` returns `false`
    /// for that node.
    ///
    /// `keep` is not called for a subtree that is out of view, or below a node for which it
    /// returned `false`.
    ///
    /// ```
    /// # use tree_core::glam::{Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
    /// #[derive(Default)]
    /// struct Node { transform: Transform, is_hidden: bool }
    /// # impl Spatial for Node {
    /// #     fn transform(&self) -> &Transform { &self.transform }
    /// #     fn transform_mut(&mut self) -> &mut Transform { &mut self.transform }
    /// #     fn bounds(&self) -> Option<Aabb> { Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE)) }
    /// # }
    /// # let camera = Frustum::from_view_projection(Mat4::IDENTITY);
    ///
    /// let mut tree = tree_core::scene!({
    ///     create(ghost = Node { is_hidden: true, ..Node::default() }, { create(chain) });
    /// })?;
    /// tree.update_spatial();
    /// let drawn = tree.visible_where(&camera, |_, node| !node.is_hidden);
    /// assert!(drawn.map(|(id, _)| id).eq([tree.root()]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn visible_where<'a, F: FnMut(NodeId, &T) -> bool>(
        &'a self,
        frustum: &Frustum,
        mut keep: F,
    ) -> impl Iterator<Item = (NodeId, &'a T)> + use<'a, T, F> {
        let (store, frustum) = (self.store(), *frustum);
        let mut walk = Preorder::new(SlabKey::ROOT);
        // The rest of a subtree that is wholly in view.
        let mut inside = None::<Preorder>;
        std::iter::from_fn(move || {
            loop {
                if let Some(inside) = &mut inside
                    && let Some(key) = inside.current()
                {
                    let (id, node) = (store.id(key), store.value(key));
                    let is_kept = keep(id, node);
                    inside.advance(store, is_kept);
                    if is_kept && node.bounds().is_some() {
                        return Some((id, node));
                    }
                    continue;
                }
                let key = walk.current()?;
                let node = store.value(key);
                let subtree = node.transform().__derived.subtree;
                let overlap =
                    if subtree.is_empty() { Overlap::None } else { frustum.overlap(subtree) };
                let is_entered = overlap == Overlap::Partial && keep(store.id(key), node);
                walk.advance(store, is_entered);
                if overlap == Overlap::Whole {
                    inside = Some(Preorder::new(key));
                } else if is_entered && world_bounds(node).is_some_and(|it| frustum.intersects(it))
                {
                    return Some((store.id(key), node));
                }
            }
        })
    }
}
