//! Reading the files that users hand in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Problem, ProblemKind};

/// Returns the bytes of a file, which may be a pipe.
///
/// # Errors
///
/// If it cannot be read, or has more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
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
        Ok(_) => {
            let why = format!("it is larger than the limit of {} MiB", limit >> 20);
            Err(Problem { kind: ProblemKind::Limit, why })
        }
        Err(error) => {
            let why = format!("cannot read the file: {error}");
            Err(Problem { kind: ProblemKind::Unreadable(error), why })
        }
    }
}

/// Returns text without its byte order mark.
///
/// # Errors
///
/// What to tell someone whose editor saved it in another encoding.
pub fn utf8(bytes: &[u8]) -> Result<&[u8], String> {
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
