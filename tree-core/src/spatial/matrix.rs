//! The matrix of a transform's parts, in single and in double precision.
//!
//! `glam` has the same formula, but with its feature `glam-assert` it panics at a rotation that is not
//! of unit length. A script or a saved file can hold any numbers.

use glam::{DMat3, DQuat, DVec3, Mat3A, Quat, Vec3, Vec3A};

macro_rules! matrix_of_parts {
    ($name:ident($rotation:ty, $vector:ty) -> $matrix:ty, $column:ty) => {
        #[inline]
        pub(super) fn $name(rotation: $rotation, scale: $vector, shear: $vector) -> $matrix {
            let [x, y, z, w] = rotation.to_array();
            let (x2, y2, z2) = (x + x, y + y, z + z);
            let right = <$column>::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2);
            let up = <$column>::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2);
            let back = <$column>::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2));
            let (right, up, back) = (right * scale.x, up * scale.y, back * scale.z);
            <$matrix>::from_cols(right, up + right * shear.x, back + right * shear.y + up * shear.z)
        }
    };
}

matrix_of_parts!(single(Quat, Vec3) -> Mat3A, Vec3A);
matrix_of_parts!(double(DQuat, DVec3) -> DMat3, DVec3);
