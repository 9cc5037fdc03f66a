//! Finds the JSON and the binary chunk in a `.gltf` or `.glb` file.

use crate::file;
use crate::{Problem, ProblemKind};

const MAX_JSON: usize = 256 << 20;

/// The bytes of a `.glb` before its JSON: the magic, the version and the file's length, then the
/// length and the type of the first chunk.
const HEADER: usize = 20;

pub(super) fn json(bytes: &[u8]) -> Result<&str, Problem> {
    let json = file::utf8(if bytes.starts_with(b"glTF") { first_chunk(bytes)? } else { bytes })?;
    if json.len() > MAX_JSON {
        let why = format!("its JSON is larger than the limit of {} MiB", MAX_JSON >> 20);
        return Err(Problem { kind: ProblemKind::Limit, why });
    }
    match json.trim_ascii_start() {
        [b'{', ..] => {}
        [] => return Err("this is not a glTF file: it is empty".into()),
        pointer if pointer.starts_with(b"version https://git-lfs") => {
            return Err("this is a Git LFS pointer, not the model; run `git lfs pull`".into());
        }
        _ => return Err("this is not a glTF file: it starts with neither `glTF` nor `{`".into()),
    }
    // Some writers pad the chunk with zeros, and not with spaces.
    match str::from_utf8(json) {
        Ok(text) => Ok(text.trim_end_matches('\0')),
        Err(error) => {
            Err(format!("the JSON is not UTF-8 after its first {} bytes", error.valid_up_to())
                .into())
        }
    }
}

pub(super) fn binary_chunk(bytes: &[u8]) -> Option<&[u8]> {
    let json = first_chunk(bytes).ok().filter(|_| bytes.starts_with(b"glTF"))?;
    let (len, rest) = bytes[HEADER + json.len()..].split_first_chunk()?;
    rest.strip_prefix(b"BIN\0")?.get(..u32::from_le_bytes(*len) as usize)
}

fn first_chunk(bytes: &[u8]) -> Result<&[u8], Problem> {
    let cut = |needed| format!("the file is truncated: it has {} of {needed} bytes", bytes.len());
    let (header, chunks) = bytes.split_at_checked(HEADER).ok_or_else(|| cut(HEADER))?;
    let word = |at: usize| u32::from_le_bytes(header.as_chunks().0[at]) as usize;
    let (version, len, json_len) = (word(1), word(2), word(3));
    if version != 2 {
        Err(super::other_version(&version.to_string()))
    } else if len > bytes.len() {
        Err(cut(len).into())
    } else if !header.ends_with(b"JSON") {
        Err("the first chunk of this `.glb` is not its JSON".into())
    } else {
        chunks.get(..json_len).ok_or_else(|| cut(json_len.saturating_add(HEADER)).into())
    }
}
