//! Placing and turning a node by points in the world, as scripts do.

use glam::{DMat3, DQuat, DVec3};

use super::{Transform, Transforms};
use crate::error::{ErrorKind, Result};
use crate::id::SlabKey;
use crate::message;
use crate::storage::Store;

impl Transform {
    /// Turns its z axis to `point`, with its y axis as near to `up` as that allows. Both are in the
    /// parent's space. Nothing changes if `point` is where it is.
    pub(crate) fn face(&mut self, point: DVec3, up: DVec3) {
        let Some(z) = (point - self.translation.as_dvec3()).try_normalize() else { return };
        let x = up.cross(z).try_normalize().unwrap_or_else(|| z.any_orthonormal_vector());
        self.rotation = DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).as_quat();
    }
}

impl<T> Transforms<T> {
    /// Returns a point of the world, and the world's y axis, in the space of the parent of `key`.
    #[track_caller]
    pub(crate) fn for_parent_of(
        self,
        store: &Store<T>,
        key: SlabKey,
        point: DVec3,
    ) -> Result<(DVec3, DVec3)> {
        let inverse = self.between(store, None, store.parent(key));
        let local = inverse.map(|it| (it.transform_point3(point), it.transform_vector3(DVec3::Y)));
        local.filter(|(point, _)| point.as_vec3().is_finite()).ok_or_else(|| {
            let why = "an ancestor has a zero scale, or the point is too far away";
            message::cannot(store, ErrorKind::Other, "find a point of the world for", key, why)
        })
    }
}
