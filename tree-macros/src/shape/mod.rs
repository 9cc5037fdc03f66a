//! Shapes: types that let the compiler check paths across functions and crates.
//!
//! A shape is one struct for each named node, with a field for each constant name in it, and a
//! `Deref` to the shapes that are mounted on it. A path is then a chain of field accesses in dead
//! code, and the compiler's own errors and an editor's completion do the rest.
//!
//! [`outline`] collects the names that a body creates, [`define`] turns those into the structs, and
//! [`probe`] writes the field accesses. `tree-core` has the types that they share.

mod define;
mod mount;
mod outline;
mod probe;

pub(crate) use define::define;
pub(crate) use probe::{Probes, probe_body, probe_path};
