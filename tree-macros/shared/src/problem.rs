//! What is wrong with a file. The library turns it into an error, and a macro into a compile error.

use std::io;

/// Why a file cannot be used.
#[derive(Debug)]
pub struct Problem {
    /// What sort of problem it is.
    pub kind: ProblemKind,
    /// The message, without the file's name.
    pub why: String,
}

/// The sorts of [`Problem`] that callers tell apart.
#[derive(Debug)]
pub enum ProblemKind {
    /// The file is past a stated limit.
    Limit,
    /// Its nodes form a loop.
    Cycle,
    /// It lacks something that was asked for.
    NotFound,
    /// It could not be read.
    Unreadable(io::Error),
    /// Anything else.
    Malformed,
}

impl<Text: Into<String>> From<Text> for Problem {
    fn from(why: Text) -> Self {
        Self { kind: ProblemKind::Malformed, why: why.into() }
    }
}

/// Returns " `Left Arm`", to follow the number of something in a file. The name may be anything.
#[must_use]
pub fn name_suffix(name: Option<&str>) -> String {
    name.map(|name| format!(" `{name:.100}`")).unwrap_or_default()
}
