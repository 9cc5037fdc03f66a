//! A level editor. `docs/editor.md` says how to use it.
//!
//! `document.rs` has every command, and needs no window. The files in `ui/` draw a `Document`, and turn
//! clicks and keys into commands.

mod document;
mod palette;
#[cfg(test)]
mod tests;
mod ui;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use stage::Watch;

use crate::document::Document;

const USAGE: &str = "usage: editor [LEVEL.json [FOLDER_OF_TEMPLATES]]";
const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");

fn main() -> ExitCode {
    stage::report(start())
}

fn start() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if arguments.len() > 2 || arguments.iter().any(|it| it.to_string_lossy().starts_with('-')) {
        return Err(USAGE.into());
    }
    let file = arguments.first().cloned().unwrap_or("level.json".into());
    let (folder, new_level) = match arguments.get(1) {
        Some(folder) => (folder.clone(), ""),
        None => (ASSETS.into(), include_str!("new_level.lua")),
    };
    let document = Document::new(&folder, &file, new_level).map_err(|why| why.message())?;
    let watch = Watch::new(&folder)?;
    Ok(stage::draw::open_window("tree-core editor", ui::run(document, watch))?)
}
