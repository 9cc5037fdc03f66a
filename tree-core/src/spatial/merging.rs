//! How the spatial types take part in a reload: a transform by its parts, and a vector whole.

use std::hash::Hasher;

use glam::{
    Affine2, Affine3A, DQuat, DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat3A, Mat4,
    Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4,
};

use super::{Aabb, Transform};
use crate::live::Merge;
use crate::map_ids::holds_no_ids;

macro_rules! whole {
    (|$this:ident| $numbers:expr => $($ty:ty),*) => {$(
        holds_no_ids!($ty);

        impl Merge for $ty {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                let numbers = |$this: &Self| $numbers;
                self == other || numbers(self).is_same(&numbers(other))
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                let $this = self;
                $numbers.fingerprint(hasher);
            }
        }
    )*};
}

whole!(|it| it.to_array() => Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat);
whole!(|it| it.to_array() => IVec2, IVec3, IVec4, UVec2, UVec3, UVec4);
whole!(|it| it.to_cols_array() => Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A);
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
}
