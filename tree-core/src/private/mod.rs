//! What the macros' expansions need beyond the public API. None of it is stable.

mod operands;
mod prefab;
mod scene;

pub use operands::{HeldName, HeldPath, computed, name, path, text, unknown};
pub use prefab::{Failure, Unknown, closure, prefab};
pub use scene::{Scene, Target, built};
pub use tree_macros::{path as expand_path, scene as expand_scene};

/// Panics if an invariant of the storage is broken.
pub fn verify<T>(tree: &crate::Tree<T>) {
    tree.store().verify();
}
