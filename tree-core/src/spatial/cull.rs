//! Bounds for each subtree, and the walk that skips those out of view.

use super::bounds::Overlap;
use super::{Aabb, Frustum, Spatial};
use crate::id::{NodeId, Slot};
use crate::storage::Preorder;
use crate::tree::Tree;

#[inline]
fn world_bounds(node: &impl Spatial) -> Option<Aabb> {
    Some(node.bounds()?.transformed(node.transform().world()).or_everything())
}

impl<T: Spatial> Tree<T> {
    /// Works out each node's [subtree bounds](super::Transform::subtree_bounds) from the world
    /// transforms. Call it after [`update_transforms`](Self::update_transforms).
    pub fn update_bounds(&mut self) {
        for (_, node) in self.iter_mut() {
            node.transform_mut().__derived.subtree = world_bounds(node).unwrap_or(Aabb::EMPTY);
        }
        self.builder.store.gather(|parent, child| {
            let subtree = &mut parent.transform_mut().__derived.subtree;
            *subtree = subtree.union(child.transform().__derived.subtree);
        });
    }

    /// The nodes whose own [bounds](Spatial::bounds) are in view, depth first. Call
    /// [`update_bounds`](Self::update_bounds) first if any node has been added or moved.
    ///
    /// A subtree that is wholly out of view or wholly in it costs one test. So this is quickest where
    /// nodes that are near each other have a common ancestor.
    pub fn visible<'a>(
        &'a self,
        frustum: &Frustum,
    ) -> impl Iterator<Item = (NodeId, &'a T)> + use<'a, T> {
        let (store, frustum) = (self.store(), *frustum);
        let mut walk = Preorder::new(Slot::ROOT);
        // The rest of a subtree that is wholly in view.
        let mut inside = None::<Preorder>;
        std::iter::from_fn(move || {
            loop {
                if let Some(slot) = inside.as_mut().and_then(|inside| inside.next(store)) {
                    if store.value(slot).bounds().is_some() {
                        return Some((store.id(slot), store.value(slot)));
                    }
                    continue;
                }
                let slot = walk.current()?;
                let node = store.value(slot);
                let subtree = node.transform().__derived.subtree;
                let overlap =
                    if subtree.is_empty() { Overlap::None } else { frustum.overlap(subtree) };
                walk.advance(store, overlap == Overlap::Partial);
                if overlap == Overlap::Whole {
                    inside = Some(Preorder::new(slot));
                } else if overlap == Overlap::Partial
                    && world_bounds(node).is_some_and(|bounds| frustum.intersects(bounds))
                {
                    return Some((store.id(slot), node));
                }
            }
        })
    }
}
