//! A level that a Lua file builds and steers, and that can be reloaded while it runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tree_core::live::{Live, Report};
use tree_core::lua::mlua::{Table, Thread};
use tree_core::lua::{Resumed, Runtime};
use tree_core::{Builder, Error, Result, Tree, shape};

use crate::{Character, Node, runtime};

/// The names that the game relies on. A level that lacks one is refused, with a list of them.
#[shape]
pub struct Hamlet {
    hero: Character,
    npc: [Character],
    hamlet: (),
    gate: (),
    plate: (),
    well: (),
    doorstep: (),
}

/// A script that has built a tree.
#[derive(Debug)]
pub struct Level {
    file: PathBuf,
    lua: Runtime<Node>,
    live: Live<Node>,
    is_hamlet: bool,
}

impl Level {
    /// Adds what `file` builds to `tree`. It may `require` the files beside it.
    ///
    /// # Errors
    ///
    /// If the script fails, which leaves the tree as it was.
    pub fn load(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, Live::new(), false)
    }

    /// Like [`load`](Self::load), for a level that must be a [`Hamlet`](struct@Hamlet).
    ///
    /// # Errors
    ///
    /// Also if the level lacks one of the shape's names.
    pub fn load_hamlet(tree: &mut Tree<Node>, file: &Path) -> Result<Self> {
        Self::load_as(tree, file, Live::new(), true)
    }

    /// Returns the game as JSON. What the scripts have kept in nodes is part of it.
    ///
    /// # Errors
    ///
    /// If a value cannot be written.
    pub fn save(&self, tree: &Tree<Node>) -> Result<String> {
        serde_json::to_string(&(tree, &self.live)).map_err(Error::other)
    }

    /// Returns a saved game of this level, in a Lua of its own. The script runs once, to start its tasks.
    ///
    /// # Errors
    ///
    /// If the text is no saved game, or the script fails.
    pub fn restore(&self, saved: &str) -> Result<(Self, Tree<Node>)> {
        let (mut tree, live) = serde_json::from_str(saved).map_err(Error::other)?;
        Ok((Self::load_as(&mut tree, &self.file, live, self.is_hamlet)?, tree))
    }

    fn load_as(
        tree: &mut Tree<Node>,
        file: &Path,
        live: Live<Node>,
        is_hamlet: bool,
    ) -> Result<Self> {
        let mut lua = runtime()?;
        lua.set_module_folder(crate::folder_of(file));
        // From its first update on, a tree keeps the nodes that a reload rescues in their places.
        tree.update_transforms();
        let mut level = Self { file: file.to_owned(), lua, live, is_hamlet };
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
        Ok(report)
    }

    /// Resumes each coroutine in the script's global table `tasks`, in the order of their names.
    ///
    /// A task that finishes or fails is removed. The errors are returned, and the other tasks go on.
    pub fn tick(&mut self, tree: &mut Tree<Node>, seconds: f32) -> Vec<Error> {
        let Ok(tasks) = self.lua.lua().globals().raw_get::<Table>("tasks") else {
            return Vec::new();
        };
        let mut errors = Vec::new();
        for (name, task) in tasks.pairs::<String, Thread>().flatten().collect::<BTreeMap<_, _>>() {
            match self.lua.resume::<()>(tree, &task, seconds) {
                Ok(Resumed::Yielded(())) => continue,
                Ok(Resumed::Finished(())) => {}
                Err(error) => errors.push(error),
            }
            errors.extend(tasks.raw_remove(name).map_err(Error::from_lua).err());
        }
        errors
    }
}
