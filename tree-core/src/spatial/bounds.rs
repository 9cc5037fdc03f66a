//! Boxes, and the volume that a camera sees.

use glam::{Affine3A, Mat4, Vec3, Vec3A, Vec4};

/// A box whose edges run along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// Contains nothing, and adds nothing to a union.
    pub(super) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Is partly in every view, so that culling looks at each node below.
    pub(super) const UNKNOWN: Self = Self { min: Vec3::NAN, max: Vec3::NAN };

    /// The box of that size around `center`.
    #[inline]
    #[must_use]
    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size.abs() / 2.0, max: center + size.abs() / 2.0 }
    }

    /// The point in the middle.
    #[inline]
    #[must_use]
    pub fn center(self) -> Vec3 {
        self.min / 2.0 + self.max / 2.0
    }

    /// The lengths of the edges.
    #[inline]
    #[must_use]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The smallest box around this one once `matrix` has moved it.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: Affine3A) -> Self {
        let center = matrix.transform_point3a(self.center().into());
        let reach = matrix.matrix3.abs() * Vec3A::from(self.max / 2.0 - self.min / 2.0);
        Self { min: (center - reach).into(), max: (center + reach).into() }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    /// This box, or all of space if it is not finite. One such node then hides no other from view.
    #[inline]
    pub(super) fn or_everything(self) -> Self {
        const ALL: Aabb = Aabb { min: Vec3::MIN, max: Vec3::MAX };
        if (self.min - self.max).is_finite() { self } else { ALL }
    }
}

/// The volume that a camera sees, as six planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// The four coefficients of four planes at a time. A point is inside where all give 0 or more.
    planes: [[Vec4; 4]; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overlap {
    None,
    Partial,
    Whole,
}

impl Frustum {
    /// From `projection * view`, with depths from 0 to 1 as in wgpu, Vulkan, Metal and Direct3D.
    /// The depth may be reversed, and the far plane at infinity.
    #[must_use]
    pub fn from_view_projection(matrix: Mat4) -> Self {
        Self::with_near(matrix, matrix.row(2))
    }

    /// From `projection * view`, with depths from −1 to 1 as in OpenGL.
    #[must_use]
    pub fn from_view_projection_gl(matrix: Mat4) -> Self {
        Self::with_near(matrix, matrix.row(3) + matrix.row(2))
    }

    fn with_near(matrix: Mat4, near: Vec4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let planes =
            [[w + x, w - x, w + y, w - y], [near, w - z, near, near]].map(|[a, b, c, d]| {
                let four = Mat4::from_cols(a, b, c, d);
                [0, 1, 2, 3].map(|coefficient| four.row(coefficient))
            });
        Self { planes }
    }

    /// Whether some of `bounds` may be in view. A box just outside a corner can pass too.
    #[inline]
    #[must_use]
    pub fn intersects(&self, bounds: Aabb) -> bool {
        self.overlap(bounds) != Overlap::None
    }

    #[inline]
    pub(super) fn overlap(&self, bounds: Aabb) -> Overlap {
        let (center, half) = (bounds.center(), bounds.max / 2.0 - bounds.min / 2.0);
        let mut overlap = Overlap::Whole;
        for [x, y, z, w] in self.planes {
            let distance = x * center.x + y * center.y + z * center.z + w;
            let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            if distance.cmplt(-reach).any() {
                return Overlap::None;
            } else if !distance.cmpge(reach).all() {
                overlap = Overlap::Partial;
            }
        }
        overlap
    }
}
