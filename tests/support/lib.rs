//! Helpers that the test programs share. The manual's listings run as this crate's doctests.

mod layout;
mod mirror;
#[cfg(feature = "sandbox")]
mod patterns;
mod scratch;

use std::cell::Cell;
use std::fmt::Debug;
use std::rc::Rc;

pub use layout::{layout, values};
pub use mirror::Mirror;
#[cfg(feature = "sandbox")]
pub use patterns::PatternCheck;
pub use scratch::{Diagnostic, Scratch};
use tree_core::{ErrorKind, Result};

/// The kind of the error in `result`.
///
/// # Panics
///
/// If there is none.
#[track_caller]
pub fn kind<R: Debug>(result: Result<R>) -> ErrorKind {
    result.expect_err("this should fail").kind()
}

/// The message of the error in `result`, without the place that it starts with.
///
/// # Panics
///
/// If there is none.
#[track_caller]
pub fn message<R: Debug>(result: Result<R>) -> String {
    let text = result.expect_err("this should fail").to_string();
    text.split_once(": ").expect("a message starts with its place").1.to_owned()
}

/// A number from the environment, for running a seeded test longer than CI does.
///
/// # Panics
///
/// If the variable is set and is not a number.
#[must_use]
pub fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a number"))
}

/// Counts the [`Counted`] values that are alive.
#[derive(Clone, Debug, Default)]
pub struct Census(Rc<Cell<usize>>);

impl Census {
    /// One more value.
    #[must_use]
    pub fn value(&self) -> Counted {
        self.0.set(self.0.get() + 1);
        Counted(self.clone())
    }

    /// How many values have been made and not dropped.
    #[must_use]
    pub fn alive(&self) -> usize {
        self.0.get()
    }
}

/// A value that its [`Census`] counts.
#[derive(Debug)]
pub struct Counted(Census);

impl Clone for Counted {
    fn clone(&self) -> Self {
        self.0.value()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.0.set(self.0.0.get() - 1);
    }
}

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// Returns `full` if `THOROUGH` is set, as it is in `.ci/run`, and otherwise a tenth of it.
#[must_use]
pub fn scaled(full: usize) -> usize {
    if std::env::var_os("THOROUGH").is_some() { full } else { full.div_ceil(10) }
}

/// The size of a long run, which is [`scaled`] unless `variable` gives it.
#[must_use]
pub fn size(variable: &str, full: usize) -> u64 {
    setting(variable, scaled(full) as u64)
}

/// The depth of a chain of nodes on which any recursion would overflow the stack.
///
/// # Panics
///
/// If `DEPTH` is too large.
#[must_use]
pub fn depth() -> u32 {
    size("DEPTH", 1_000_000).try_into().unwrap()
}
