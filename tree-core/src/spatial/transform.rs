//! A node's place relative to its parent, with what the passes over the tree work out from it.

use std::fmt;

use glam::{Affine3A, Quat, Vec3};

use super::{Aabb, matrix, precise};

/// Where a node is, relative to its parent.
///
/// It also keeps the node's [world transform](Self::world) and [subtree
/// bounds](Self::subtree_bounds) from the last update. Those are neither compared nor saved, and
/// assigning a new transform resets them until the next update.
///
/// ```
/// use tree_core::glam::{Quat, Vec3};
/// use tree_core::spatial::Transform;
///
/// let mut door = Transform::from_xyz(2.0, 0.0, 0.0).with_scale(Vec3::splat(3.0));
/// door.rotation = Quat::from_rotation_y(0.5);
/// assert_eq!(door.local().transform_point3(Vec3::Y), Vec3::new(2.0, 3.0, 0.0));
/// ```
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Transform {
    /// Applied last.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::vector"))]
    pub translation: Vec3,
    /// Applied after the scale.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::rotation"))]
    pub rotation: Quat,
    /// A negative factor mirrors.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::vector"))]
    pub scale: Vec3,
    /// The shear, which is applied before the scale. Its three components are how much x grows with
    /// y, how much x grows with z, and how much y grows with z.
    ///
    /// It is almost always zero. It lets a `Transform` represent any affine matrix, so a node keeps
    /// its shape when it moves under a parent that is stretched along a slanted axis.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::numbers::vector"))]
    pub shear: Vec3,
    // Public only so that `Transform { scale, ..Default::default() }` compiles.
    #[doc(hidden)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub __derived: Derived,
}

/// What the passes over the tree work out.
#[derive(Clone, Copy, Debug)]
pub struct Derived {
    pub(super) world: Affine3A,
    pub(super) subtree: Aabb,
}

impl Transform {
    /// The transform that leaves a node where its parent is.
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        shear: Vec3::ZERO,
        __derived: Derived { world: Affine3A::IDENTITY, subtree: Aabb::UNKNOWN },
    };

    /// Creates a transform that only translates.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// assert_eq!(Transform::from_xyz(0.0, 1.0, 0.0).translation, Vec3::Y);
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// Creates a transform that only translates.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// assert_eq!(Transform::from_translation(Vec3::Y), Transform::from_xyz(0.0, 1.0, 0.0));
    /// ```
    #[inline]
    #[must_use]
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Returns the transform whose [`local`](Self::local) is `matrix`. A mirror becomes a negative
    /// x scale.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// let mirror = Affine3A::from_scale(Vec3::new(-2.0, 1.0, 1.0));
    /// assert_eq!(Transform::from_affine(mirror).scale.x, -2.0);
    /// ```
    #[must_use]
    pub fn from_affine(matrix: Affine3A) -> Self {
        precise::decompose(matrix.as_daffine3())
    }

    /// Returns this transform with another rotation.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// let door = Transform::from_xyz(2.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.5));
    /// assert_eq!(door.rotation, Quat::from_rotation_y(0.5));
    /// ```
    #[inline]
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Returns this transform with another scale.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// assert_eq!(Transform::IDENTITY.with_scale(Vec3::splat(3.0)).scale.x, 3.0);
    /// ```
    #[inline]
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Returns the matrix from the node's space to its parent's.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// let step = Transform::from_xyz(1.0, 0.0, 0.0);
    /// assert_eq!(step.local().transform_point3(Vec3::X), Vec3::X * 2.0);
    /// ```
    #[inline]
    #[must_use]
    pub fn local(&self) -> Affine3A {
        let matrix3 = matrix::single(self.rotation, self.scale, self.shear);
        Affine3A { matrix3, translation: self.translation.into() }
    }

    /// Returns the matrix from the node's space to the world's, as of the last
    /// [`update_transforms`](crate::Tree::update_transforms).
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// let step = Transform::from_xyz(1.0, 0.0, 0.0);
    /// let mut tree = tree_core::scene!(root = step, { create(hand = step) })?;
    /// tree.update_transforms();
    /// assert_eq!(tree["hand"].world().translation.x, 2.0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn world(&self) -> Affine3A {
        self.__derived.world
    }

    /// Returns a box in world space around all that the node and its descendants draw, as of the
    /// last [`update_spatial`](crate::Tree::update_spatial). Returns `None` if they draw nothing,
    /// or before the first update.
    ///
    /// ```
    /// # use tree_core::glam::{Affine3A, Quat, Vec3};
    /// # use tree_core::spatial::Transform;
    /// let mut tree = tree_core::Tree::<Transform>::new();
    /// tree.update_spatial();
    /// assert_eq!(tree["root"].subtree_bounds(), None); // a bare `Transform` draws nothing
    /// ```
    #[inline]
    #[must_use]
    pub fn subtree_bounds(&self) -> Option<Aabb> {
        Some(self.__derived.subtree).filter(|bounds| bounds.min.x <= bounds.max.x)
    }

    /// Returns whether every part is finite.
    pub(crate) fn is_finite(&self) -> bool {
        self.local().is_finite()
    }

    #[inline]
    pub(super) fn parts(&self) -> (Vec3, Quat, Vec3, Vec3) {
        (self.translation, self.rotation, self.scale, self.shear)
    }
}

impl Default for Transform {
    #[inline]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transform")
            .field("translation", &self.translation)
            .field("rotation", &self.rotation)
            .field("scale", &self.scale)
            .field("shear", &self.shear)
            .finish_non_exhaustive()
    }
}
