//! A level that a Lua file builds and steers, and that follows the file as it is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tree_core::lua::Runtime;
use tree_core::lua::mlua::Function;
use tree_core::{Builder, Result, Tree, shape};

use crate::{Character, Node, runtime};

/// The names that the game relies on. A level that lacks one is refused, with a list of them.
#[shape]
pub struct Hamlet {
    hero: Character,
    npc: [Character],
}

/// A script that has built a tree.
#[derive(Debug)]
pub struct Level {
    file: PathBuf,
    lua: Runtime<Node>,
    saved: BTreeMap<PathBuf, SystemTime>,
    is_ticking: bool,
    is_hamlet: bool,
}

impl Level {
    /// Replaces what is in `tree` with what `file` builds. It may `require` the files beside it.
    ///
    /// # Errors
    ///
    /// If the script fails, which leaves the tree as it was.
    pub fn load(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, false)
    }

    /// Like [`load`](Self::load), for a level that must be a [`Hamlet`].
    ///
    /// # Errors
    ///
    /// Also if the level lacks one of the shape's names.
    pub fn load_hamlet(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, true)
    }

    fn load_as(tree: &mut Tree<Node>, file: &Path, is_hamlet: bool) -> Result<Self> {
        let saved = save_times(folder(file), 2);
        // A new runtime, so that a script that fails half way leaves no globals in the old one.
        let mut lua = runtime()?;
        lua.set_module_folder(folder(file));
        tree.build(|b| {
            b.clear("root")?;
            let mut script = |b: &mut Builder<Node>| lua.run_file(b, file);
            if is_hamlet { b.mount(Hamlet(script)) } else { script(b) }
        })?;
        let is_ticking = lua.lua().globals().raw_get::<Function>("on_tick").is_ok();
        Ok(Self { file: file.to_owned(), lua, saved, is_ticking, is_hamlet })
    }

    /// Loads the level again if a script in its folder, or up to two folders below, has been saved. A
    /// broken edit keeps the old level.
    pub fn reload_if_saved(&mut self, tree: &mut Tree<Node>) -> Option<Result<()>> {
        let saved = save_times(folder(&self.file), 2);
        (saved != self.saved).then(|| {
            self.saved = saved;
            Self::load_as(tree, &self.file, self.is_hamlet).map(|level| *self = level)
        })
    }

    /// Calls the script's `on_tick`, if it has one.
    ///
    /// # Errors
    ///
    /// If that fails. It is then not called again until the level is reloaded.
    pub fn tick(&mut self, tree: &mut Tree<Node>, seconds: f32) -> Result<()> {
        if !self.is_ticking {
            return Ok(());
        }
        self.lua.call(tree, "on_tick", seconds).inspect_err(|_| self.is_ticking = false)
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref())
}

/// When each script in `folder`, and down to `depth` folders below it, was last saved.
fn save_times(folder: &Path, depth: u8) -> BTreeMap<PathBuf, SystemTime> {
    let mut times = BTreeMap::new();
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if crate::is_lua(&path) {
            let time = path.metadata().and_then(|file| file.modified());
            times.extend(time.map(|time| (path, time)));
        } else if depth > 0 && path.is_dir() {
            times.extend(save_times(&path, depth - 1));
        }
    }
    times
}
