//! What the macros' expansions need beyond the public API. None of it is stable.

pub mod completion;
pub mod fields;
mod operands;
mod prefab;
#[cfg(feature = "lua-host")]
mod probe;
mod scene;
mod shape;

pub use crate::builder::Target;
#[cfg(feature = "gltf")]
pub use crate::gltf::compiled::{CompiledModel, model_prefab};
pub use crate::{__with_shape as with_shape, __without_shape as without_shape};
pub use operands::{HeldName, HeldPath, computed, name, path, text, unknown};
pub use prefab::{Failure, Unknown, closure, prefab};
#[cfg(feature = "lua-host")]
pub use probe::{Probe, WithDefault, WithSpatial, WithoutDefault, WithoutSpatial};
pub use scene::{NewTree, Scene};
pub use shape::*;
pub use tree_macros::{path as expand_path, scene as expand_scene};

/// Panics if an invariant of the storage is broken.
pub fn verify<T>(tree: &crate::Tree<T>) {
    tree.store().verify();
}
