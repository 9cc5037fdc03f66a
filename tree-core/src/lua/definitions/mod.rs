//! Writes the definition file that the Lua language server reads.

mod classes;
mod shape_classes;

pub(super) use classes::{function, write};
pub(super) use shape_classes::write as shape_classes;
