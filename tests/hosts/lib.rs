//! Building this builds `tree-core` with `lua-host` and no other feature.

pub use tree_core::lua;
