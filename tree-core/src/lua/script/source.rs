//! Turns a script's bytes, as editors save them, into a function.

use std::path::Path;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};
use tree_shared::file;

use crate::error::{Error, ErrorKind, Result};
use crate::lua::failure::explain;

/// The largest script file.
const MAX_FILE_LEN: u64 = 64 << 20;

#[track_caller]
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    file::read(path, MAX_FILE_LEN)
        .map_err(|why| Error::of_file(why).at(&path.display().to_string()))
}

pub(crate) fn compile(lua: &Lua, name: &str, source: &[u8]) -> Result<Function> {
    let refuse = |why: String| Error::new(ErrorKind::Script, why).at(&format!("{name}:1"));
    let mut text = file::utf8(source).map_err(refuse)?;
    if text.starts_with(b"\x1b") {
        return Err(refuse("this is compiled Lua, and only source text is run".to_owned()));
    }
    // The newline after a shebang is kept, so that the line numbers stay right.
    if text.starts_with(b"#") {
        text = &text[text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len())..];
    }
    let chunk = lua.load(text).set_name(format!("@{name}")).set_mode(ChunkMode::Text);
    chunk.into_function().map_err(|error| explain(&error, name))
}
