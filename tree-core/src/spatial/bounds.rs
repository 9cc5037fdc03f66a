//! Boxes, and the volume that a camera sees.

use glam::{Affine3A, Mat4, Vec3, Vec3A, Vec4};

/// A box whose edges run along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb {
    /// The corner with the lowest coordinates.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::low_corner"))]
    pub min: Vec3,
    /// The corner with the highest coordinates.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::high_corner"))]
    pub max: Vec3,
}

impl Aabb {
    /// All of space. A node with these bounds is never culled.
    pub const UNBOUNDED: Self = Self { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

    /// Contains nothing, and adds nothing to a union.
    pub(super) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// A box that counts as partly in every view, so that culling looks at each node below.
    pub(super) const UNKNOWN: Self = Self { min: Vec3::NAN, max: Vec3::NAN };

    /// Returns the box of that size around `center`.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// assert_eq!((cube.min, cube.max), (Vec3::NEG_ONE, Vec3::ONE));
    /// ```
    #[inline]
    #[must_use]
    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size.abs() / 2.0, max: center + size.abs() / 2.0 }
    }

    /// Returns the point in the middle.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// assert_eq!(cube.center(), Vec3::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub fn center(self) -> Vec3 {
        self.min / 2.0 + self.max / 2.0
    }

    /// Returns the lengths of the edges.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// assert_eq!(cube.size(), Vec3::splat(2.0));
    /// ```
    #[inline]
    #[must_use]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Returns the smallest box around both.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// let point = Aabb::from_center_size(Vec3::X * 5.0, Vec3::ZERO);
    /// assert_eq!(cube.union(point).max, Vec3::new(5.0, 1.0, 1.0));
    /// ```
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the smallest box around this box after `matrix` has been applied to it.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// assert_eq!(cube.transformed(Affine3A::from_translation(Vec3::ONE)).min, Vec3::ZERO);
    /// ```
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: Affine3A) -> Self {
        // Each side is computed from the corners. Using the centre would let a far side cause
        // rounding in a near one.
        let (mut min, mut max) = (Vec3A::ZERO, Vec3A::ZERO);
        for axis in 0..3 {
            let column = matrix.matrix3.col(axis);
            let (low, high) = (column * self.min[axis], column * self.max[axis]);
            let is_turned = column.cmplt(Vec3A::ZERO);
            min += Vec3A::select(is_turned, high, low);
            max += Vec3A::select(is_turned, low, high);
        }
        Self { min: (min + matrix.translation).into(), max: (max + matrix.translation).into() }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    /// Returns this box, or all of space if it is not finite. So one broken node hides no other
    /// from view.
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
    /// Creates a frustum from `projection * view`, with depths from 0 to 1 as in wgpu, Vulkan,
    /// Metal and Direct3D. The depth may be reversed, and the far plane may be at infinity.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// let projection = tree_core::glam::camera::rh::proj::directx::perspective(1.0, 1.5, 0.1, 100.0);
    /// let view = Mat4::from_translation(Vec3::NEG_Z * 10.0);
    /// assert!(Frustum::from_view_projection(projection * view).intersects(cube));
    /// ```
    #[must_use]
    pub fn from_view_projection(matrix: Mat4) -> Self {
        Self::with_near(matrix, matrix.row(2))
    }

    /// Creates a frustum from `projection * view`, with depths from −1 to 1 as in OpenGL.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// let projection = tree_core::glam::camera::rh::proj::opengl::perspective(1.0, 1.5, 0.1, 100.0);
    /// let view = Mat4::from_translation(Vec3::NEG_Z * 10.0);
    /// assert!(Frustum::from_view_projection_gl(projection * view).intersects(cube));
    /// ```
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

    /// Returns whether any part of `bounds` may be in view. It can also be true for a box just
    /// outside a corner.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Mat4, Vec3};
    /// # use tree_core::spatial::{Aabb, Frustum};
    /// let cube = Aabb::from_center_size(Vec3::ZERO, Vec3::splat(2.0));
    /// let camera = |x| Frustum::from_view_projection(Mat4::from_translation(Vec3::X * x));
    /// assert!(camera(0.0).intersects(cube) && !camera(9.0).intersects(cube));
    /// ```
    #[inline]
    #[must_use]
    pub fn intersects(&self, bounds: Aabb) -> bool {
        self.overlap(bounds) != Overlap::None
    }

    /// Tests, for each plane, the corner that is furthest inside and the one that is furthest
    /// outside. Rounding never reverses the order of two numbers, so the answer for a box also
    /// holds for every box inside it.
    #[inline]
    pub(super) fn overlap(&self, Aabb { min, max }: Aabb) -> Overlap {
        let mut overlap = Overlap::Whole;
        for [x, y, z, w] in self.planes {
            let (low, high) =
                ([x * min.x, y * min.y, z * min.z], [x * max.x, y * max.y, z * max.z]);
            let corner = |pick: fn(Vec4, Vec4) -> Vec4| {
                pick(low[0], high[0]) + pick(low[1], high[1]) + pick(low[2], high[2]) + w
            };
            if corner(Vec4::max).cmplt(Vec4::ZERO).any() {
                return Overlap::None;
            } else if !corner(Vec4::min).cmpge(Vec4::ZERO).all() {
                overlap = Overlap::Partial;
            }
        }
        overlap
    }
}
