//! Transforms, bounds and culling, on [`glam`]. Needs the feature `glam`.
//!
//! Give your node type a [`Transform`] and implement [`Spatial`]. Then, each frame:
//!
//! ```
//! use tree_core::glam::camera::rh::proj::directx::perspective;
//! use tree_core::glam::Vec3;
//! use tree_core::scene;
//! use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
//!
//! #[derive(Default)]
//! struct Node {
//!     transform: Transform,
//!     mesh: Option<Aabb>,
//! }
//!
//! impl Spatial for Node {
//!     fn transform(&self) -> &Transform { &self.transform }
//!     fn transform_mut(&mut self) -> &mut Transform { &mut self.transform }
//!     fn bounds(&self) -> Option<Aabb> { self.mesh }
//! }
//!
//! let cube = |z| Node {
//!     transform: Transform::from_xyz(0.0, 0.0, z),
//!     mesh: Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE)),
//! };
//! let mut tree = scene!({
//!     create(ahead = cube(-10.0), { create(_ = cube(-2.0)) });
//!     create(behind = cube(10.0));
//! })?;
//!
//! tree.update_spatial();
//! let camera = Frustum::from_view_projection(perspective(1.0, 1.5, 0.1, 100.0));
//! let depths: Vec<_> =
//!     tree.visible(&camera).map(|(_, node)| node.transform.world().translation.z).collect();
//! assert_eq!(depths, [-10.0, -12.0]);
//! # Ok::<(), tree_core::Error>(())
//! ```

mod bounds;
mod cull;
mod keep_world;
mod matrix;
mod merging;
#[cfg(feature = "serde")]
mod numbers;
mod precise;
#[cfg(feature = "lua-host")]
mod steering;
mod subtree;
mod transform;
mod transforms;
mod world;

pub use bounds::{Aabb, Frustum};
pub use transform::Transform;
pub(crate) use transforms::Transforms;

/// A node type that has a place in space.
pub trait Spatial {
    /// Returns the node's transform.
    fn transform(&self) -> &Transform;

    /// Returns a mutable reference to the same transform.
    fn transform_mut(&mut self) -> &mut Transform;

    /// Returns a box around what the node itself draws, in its own space, or `None` if it draws
    /// nothing.
    fn bounds(&self) -> Option<Aabb> {
        None
    }
}

impl Spatial for Transform {
    #[inline]
    fn transform(&self) -> &Transform {
        self
    }

    #[inline]
    fn transform_mut(&mut self) -> &mut Transform {
        self
    }
}
