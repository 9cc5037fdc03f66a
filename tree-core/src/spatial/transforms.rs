//! Reaches the transforms of a tree in code that is compiled for any node type.

use glam::Affine3A;

use super::{Spatial, Transform};
use crate::id::SlabKey;
use crate::storage::Store;

/// The methods of [`Spatial`], for code that cannot have that bound.
pub(crate) struct Transforms<T> {
    pub(crate) get: fn(&T) -> &Transform,
    pub(crate) get_mut: fn(&mut T) -> &mut Transform,
}

impl<T: Spatial> Transforms<T> {
    pub(crate) const OF_SPATIAL: Self = Self { get: T::transform, get_mut: T::transform_mut };
}

impl<T> Transforms<T> {
    /// Returns `key` and its ancestors, nearest first.
    #[inline]
    pub(super) fn lineage(
        self,
        store: &Store<T>,
        key: Option<SlabKey>,
    ) -> impl Iterator<Item = (SlabKey, &Transform)> {
        let keys = std::iter::successors(key, |&key| store.parent(key));
        keys.map(move |key| (key, (self.get)(store.value(key))))
    }

    /// Returns the world transform of `key` as it is now.
    #[inline]
    pub(crate) fn world(self, store: &Store<T>, key: SlabKey) -> Affine3A {
        // An update multiplies from the root down, and another order would round differently.
        let lineage: Vec<_> = self.lineage(store, Some(key)).collect();
        let locals = lineage.into_iter().rev().map(|(_, transform)| transform.local());
        locals.reduce(|world, local| world * local).unwrap_or_default()
    }
}

impl<T> Clone for Transforms<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Transforms<T> {}
