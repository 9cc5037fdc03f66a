//! What the larger examples share: a node type, some prefabs, a level that comes from a Lua file, and
//! the code that draws them.

#![cfg(feature = "stage")]

mod cast;
#[cfg(feature = "draw")]
pub mod draw;
mod level;
mod node;
mod scripting;
mod watch;

use std::process::ExitCode;

pub use cast::{Axe, Character, Sword, Torch};
pub use level::{Hamlet, Level};
pub use node::{Node, at, part};
pub use scripting::runtime;
pub use watch::Watch;

/// Whether the file is a script. Any other is taken for glTF.
#[must_use]
pub fn is_lua(file: &std::path::Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// Prints the error, if there is one, and gives the exit status.
pub fn report(result: Result<(), impl std::fmt::Display>) -> ExitCode {
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Returns the folder that holds `file`.
#[must_use]
pub fn folder_of(file: &std::path::Path) -> &std::path::Path {
    file.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}
