//! A level that a Lua file builds and steers, and that can be reloaded while it runs.

use std::path::{Path, PathBuf};

use tree_core::live::{Live, Report};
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
    live: Live<Node>,
    is_ticking: bool,
    is_hamlet: bool,
}

impl Level {
    /// Adds what `file` builds to `tree`. It may `require` the files beside it.
    ///
    /// # Errors
    ///
    /// If the script fails, which leaves the tree as it was.
    pub fn load(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, false)
    }

    /// Like [`load`](Self::load), for a level that must be a [`Hamlet`](struct@Hamlet).
    ///
    /// # Errors
    ///
    /// Also if the level lacks one of the shape's names.
    pub fn load_hamlet(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, true)
    }

    fn load_as(tree: &mut Tree<Node>, file: &Path, is_hamlet: bool) -> Result<Self> {
        let mut lua = runtime()?;
        lua.set_module_folder(crate::folder_of(file));
        let mut level =
            Self { file: file.to_owned(), lua, live: Live::new(), is_ticking: false, is_hamlet };
        level.reload(tree).map(|_| level)
    }

    /// Runs the file again, and changes in `tree` what the author has changed.
    ///
    /// # Errors
    ///
    /// If the script fails, which leaves the tree as it was.
    pub fn reload(&mut self, tree: &mut Tree<Node>) -> Result<Report> {
        let script = |b: &mut Builder<Node>| self.lua.run_file(b, &self.file);
        let report = if self.is_hamlet {
            self.live.apply(tree, "root", Hamlet(script))?
        } else {
            self.live.apply(tree, "root", script)?
        };
        self.is_ticking = self.lua.lua().globals().raw_get::<Function>("on_tick").is_ok();
        Ok(report)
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
