//! The values that cross between Rust and Lua as they are: paths, references, vectors and large integers.

mod describe;
mod globals;
mod integers;
mod paths;
mod references;
mod state;
mod vectors;
mod weak;

pub(super) use describe::{describe_value, expected};
pub(super) use globals::{function, function_names, near_function, offer};
pub(super) use integers::{integer_to_lua, large_integer, whole};
pub(super) use paths::{PathArgument, PathValue, name_of, owned_path};
pub(super) use references::Reference;
pub(super) use state::{Finder, Values};
pub(super) use vectors::{Vector, VectorKind, Vectors};
pub(super) use weak::weak_table;
