//! Reading the files that users hand in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// The bytes of a file, which may be a pipe and must have at most `limit` of them.
#[track_caller]
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let len = File::open(path).and_then(|file| match file.metadata()?.len() {
        len if len > limit => Ok(len),
        len => {
            // Growing by doubling would take up to twice the file's size.
            bytes.try_reserve_exact(usize::try_from(len).unwrap_or(usize::MAX))?;
            Ok(file.take(limit + 1).read_to_end(&mut bytes)? as u64)
        }
    });
    match len {
        Ok(len) if len <= limit => Ok(bytes),
        Ok(_) => Err(too_large(limit).at(&path.display().to_string())),
        Err(error) => Err(unreadable(path, error)),
    }
}

pub(crate) fn unreadable(path: &Path, error: std::io::Error) -> Error {
    let message = format!("cannot read the file: {error}");
    Error::new(ErrorKind::Other, message).caused_by(error).at(&path.display().to_string())
}

pub(crate) fn too_large(limit: u64) -> Error {
    Error::new(ErrorKind::Limit, format!("it is larger than the limit of {} MiB", limit >> 20))
}

/// Text without its byte order mark, or what to tell someone whose editor saved it otherwise.
pub(crate) fn utf8(bytes: &[u8]) -> Result<&[u8], String> {
    let encoding = match bytes {
        [0xFF, 0xFE, 0, 0, ..]
        | [0, 0, 0xFE, 0xFF, ..]
        | [1..=255, 0, 0, 0, 1..=255, 0, 0, 0, ..] => "UTF-32",
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=255, 0, 1..=255, 0, ..]
        | [0, 1..=255, 0, 1..=255, ..] => "UTF-16",
        [0xEF, 0xBB, 0xBF, text @ ..] | text => return Ok(text),
    };
    Err(format!("the text is encoded as {encoding}; save it as UTF-8"))
}
