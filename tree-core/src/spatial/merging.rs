//! How the spatial types take part in a reload: a transform by its parts, and a vector whole.

use std::hash::Hasher;

use glam::{
    Affine2, Affine3, Affine3A, BVec2, BVec3, BVec3A, BVec4, BVec4A, DAffine2, DAffine3, DMat2,
    DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, EulerRot, IVec2, IVec3, IVec4, Mat2, Mat3, Mat3A,
    Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4,
};

use super::{Aabb, Transform};
use crate::live::Merge;
use crate::live::merge::{field, merges_by_equality, merges_whole};
use crate::live::parts::Parts;
use crate::live::printer::Printer;
use crate::map_ids::holds_no_ids;

macro_rules! whole {
    (|$this:ident| $numbers:expr => $($ty:ty),*) => {$(
        holds_no_ids!($ty);

        merges_whole!(
            [] $ty,
            |a, b| a == b || { let $this = a; $numbers }.is_same(&{ let $this = b; $numbers }),
            |$this, hasher| $numbers.fingerprint(hasher)
        );
    )*};
}

whole!(|it| it.to_array() => Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat);
whole!(|it| it.to_array() => IVec2, IVec3, IVec4, UVec2, UVec3, UVec4);
whole!(|it| it.to_cols_array() => Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3, Affine3A);
whole!(|it| it.to_cols_array() => DMat2, DMat3, DMat4, DAffine2, DAffine3);
merges_by_equality!(BVec2, BVec3, BVec3A, BVec4, BVec4A, EulerRot);
holds_no_ids!(BVec2, BVec3, BVec3A, BVec4, BVec4A, EulerRot);
whole!(|it| [it.min, it.max] => Aabb);
holds_no_ids!(Transform);

impl Merge for Transform {
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        self.parts().is_same(&other.parts())
    }

    #[inline]
    fn merge(&mut self, old: &Self, new: &Self) -> bool {
        let mut parts = self.parts();
        let is_conflict = parts.merge(&old.parts(), &new.parts());
        (self.translation, self.rotation, self.scale, self.shear) = parts;
        is_conflict
    }

    #[inline]
    fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
        (self.translation, self.rotation, self.scale).fingerprint(hasher);
    }

    fn __print(&self, printer: &mut Printer<'_>) {
        self.parts().__print(printer);
    }

    fn __fields(&mut self, other: &Self, parts: &mut Parts<'_>) -> bool {
        field(parts, "translation", &mut self.translation, &other.translation);
        field(parts, "rotation", &mut self.rotation, &other.rotation);
        field(parts, "scale", &mut self.scale, &other.scale);
        field(parts, "shear", &mut self.shear, &other.shear);
        true
    }
}
