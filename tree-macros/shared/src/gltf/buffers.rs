//! Finds the bytes of a model's buffers. Anything that is missing, broken or past a limit is `None`.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use hashbrown::HashMap;
use percent_encoding::percent_decode_str;

use super::MAX_FILE;
use super::json::{Array, Json};
use crate::file;

pub(super) struct Buffers<'a> {
    list: Json<'a>,
    entries: Option<Array<'a>>,
    /// The binary chunk of a `.glb`.
    chunk: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    loaded: HashMap<usize, Option<Cow<'a, [u8]>>>,
    /// How many more bytes may be read from files.
    allowance: u64,
    /// The files that have been read.
    pub(super) files: Vec<PathBuf>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(list: Json<'a>, chunk: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        let (loaded, files) = Default::default();
        Self { list, entries: None, chunk, folder, loaded, allowance: MAX_FILE, files }
    }

    pub(super) fn get(&mut self, index: usize) -> Option<&[u8]> {
        if !self.loaded.contains_key(&index) {
            let bytes = self.load(index);
            self.loaded.insert(index, bytes);
        }
        self.loaded[&index].as_deref()
    }

    fn load(&mut self, index: usize) -> Option<Cow<'a, [u8]>> {
        let entry = self.entries.get_or_insert_with(|| self.list.array()).at(index).object();
        let bytes = match entry.at("uri").get::<String>() {
            None => Cow::Borrowed(self.chunk.filter(|_| index == 0)?),
            Some(uri) => Cow::Owned(match uri.strip_prefix("data:") {
                Some(data) => {
                    STANDARD_PAD_INDIFFERENT.decode(data.split_once(";base64,")?.1).ok()?
                }
                None => self.read_file(&uri)?,
            }),
        };
        (bytes.len() >= entry.at("byteLength").index()?).then_some(bytes)
    }

    fn read_file(&mut self, uri: &str) -> Option<Vec<u8>> {
        let name = percent_decode_str(uri).decode_utf8().ok()?;
        let relative = Path::new(&*name);
        // This comes first, because on Windows even a look at `\\host\share` uses the network.
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if uri.contains(':') || !relative.components().all(is_plain) {
            return None;
        }
        // A link may still lead out of the folder, and a pipe would block.
        let folder = self.folder?.canonicalize().ok()?;
        let path = folder.join(relative).canonicalize().ok()?;
        if !path.starts_with(folder) || !path.is_file() {
            return None;
        }
        let bytes = file::read(&path, self.allowance).ok()?;
        self.allowance -= bytes.len() as u64;
        self.files.push(path);
        Some(bytes)
    }
}
