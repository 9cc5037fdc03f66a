//! What `tree-core` needs at run time and its macros need at compile time, so that the two agree.
//!
//! Use `tree-core` instead. Anything here may change in any release.

#![forbid(unsafe_code)]

pub mod file;
#[cfg(feature = "gltf")]
pub mod gltf;
mod problem;
mod similar;
mod step;

pub use problem::{Problem, ProblemKind, name_suffix};
pub use similar::{MAX_SIMILAR_LEN, Nearest, for_each_typo};
pub use step::{Step, name_hash};

/// The longest name of a node, in bytes.
pub const MAX_NAME_LEN: usize = 65_535;

/// Returns whether a node may have `text` as its name.
#[inline]
#[must_use]
pub fn is_valid_name(text: &str) -> bool {
    (1..=MAX_NAME_LEN).contains(&text.len())
}
