//! The host's side: making a runtime, and offering prefabs and functions to its scripts.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use mlua::{Lua, MaybeSend, Table};

use super::definitions;
use super::failure::Limits;
use super::fields::{LuaNode, Schema};
#[cfg(feature = "lua")]
use super::sandbox::Sandbox;
use super::script::{self, HostFn, Installed, PrefabFn, Shared};
use super::values::{function_names, weak_table};
use crate::error::{Error, ErrorKind, Result};
use crate::shape::SceneShape;

/// A Lua state with the verbs in it, for trees of `T`.
///
/// Each run or call is all or nothing: if it fails, the tree is as it was, and the
/// runtime can be used again. Lua's globals are not rolled back. An error starts with the script's
/// name and line. A verb's error keeps its kind, a limit is [`Limit`](ErrorKind::Limit), and any
/// other error is [`Script`](ErrorKind::Script).
///
/// ```
/// # #[cfg(feature = "lua")] {
/// use tree_core::Tree;
/// use tree_core::lua::Runtime;
///
/// let (mut tree, mut lua) = (Tree::<()>::new(), Runtime::new()?);
/// lua.run(&mut tree, "rules.lua", "function spawn(id) create(id) end")?;
/// lua.call::<()>(&mut tree, "spawn", 17)?;
/// assert!(tree.contains("17"));
///
/// let error = lua.call::<()>(&mut tree, "spawn", 17).unwrap_err();
/// assert_eq!(error.to_string(), "rules.lua:1: there is already a node `17` under `root`");
/// # }
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Runtime<T> {
    pub(super) lua: Lua,
    pub(super) shared: Arc<Shared<T>>,
    prefabs: Table,
    /// The text for a definition file, by the name of each registered function.
    functions: BTreeMap<String, String>,
    pub(super) limits: Limits,
    /// For each coroutine that has been resumed, whether it may go on. Lua may still think one healthy
    /// whose last step was undone, as when what it yielded had the wrong type. The keys are weak.
    pub(super) threads: Table,
    #[cfg(feature = "lua")]
    pub(super) sandbox: Option<Sandbox>,
}

#[track_caller]
fn set_up<R>(result: mlua::Result<R>) -> Result<R> {
    match result {
        Ok(value) => Ok(value),
        Err(error) => Err(Error::new(ErrorKind::Other, format!("cannot set up Lua: {error}"))),
    }
}

#[cfg(feature = "lua")]
impl<T: LuaNode + Clone + Default + MaybeSend> Runtime<T> {
    /// Creates a Lua 5.4 sandbox for mods.
    ///
    /// It has no `io`, `os`, `debug`, `dofile` or
    /// binary chunks, and each run has [`Limits`].
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Tree, lua::Runtime};
    /// Runtime::<()>::new()?.run(&mut Tree::new(), "mod.lua", "assert(io == nil)")?;
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`with_lua`](Self::with_lua).
    #[track_caller]
    pub fn new() -> Result<Self> {
        let (mut runtime, stand_ins) = Self::install(set_up(Sandbox::lua())?, true)?;
        let Shared { watchdog, catcher, has_used_tree, .. } = &*runtime.shared;
        let sandbox = Sandbox::install(&runtime.lua, watchdog, catcher, has_used_tree, stand_ins);
        runtime.sandbox = Some(set_up(sandbox)?);
        Ok(runtime)
    }

    /// Lets `require("props.house")` load `props/house.lua` from `folder`, and from nowhere else.
    ///
    /// A module runs once. It runs again in the next [`run`](Self::run), or the next build of a `Live` or
    /// a template, if it used the verbs as it loaded, or if its file has changed. So does each module that
    /// required it. Calling this method again forgets all modules. It does nothing on a host's own `Lua`, whose `require` is
    /// the host's.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Tree, lua::Runtime};
    /// let mut lua = Runtime::<()>::new()?;
    /// lua.set_module_folder("mods");
    /// let error = lua.run(&mut Tree::new(), "mod.lua", "require('props.house')").unwrap_err();
    /// assert!(error.to_string().contains("props.house")); // there is no such file here
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn set_module_folder(&mut self, folder: impl AsRef<std::path::Path>) {
        if let Some(Sandbox { modules, .. }) = &self.sandbox {
            modules.set_folder(folder.as_ref());
        }
    }
}

impl<T: LuaNode + Clone + Default + MaybeSend> Runtime<T> {
    /// Puts the verbs into a Lua state of your own. They replace those of any earlier runtime on
    /// that state.
    ///
    /// You must then provide the sandbox, and the limits on instructions, time and memory. If the
    /// state has a metatable for light userdata, it keeps working for your own values.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Tree, lua::Runtime};
    /// let mut lua = Runtime::<()>::with_lua(tree_core::lua::mlua::Lua::new())?;
    /// lua.run(&mut Tree::new(), "tool.lua", "create(os.time())")?;
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Other`](ErrorKind::Other) if a type in `T` contains itself or has two members with the
    /// same name, or if Lua reports an error.
    #[track_caller]
    pub fn with_lua(lua: Lua) -> Result<Self> {
        Ok(Self::install(lua, false)?.0)
    }

    /// Also returns what the sandbox needs of `access.lua`.
    #[track_caller]
    fn install(lua: Lua, is_sandboxed: bool) -> Result<(Self, Table)> {
        let (schema, node) = match Schema::of(Schema::add::<T>) {
            Ok(described) => described,
            Err(why) => return Err(Error::new(ErrorKind::Other, why)),
        };
        let shared = set_up(Shared::new(schema, node, &lua))?;
        let Installed { prefabs, stand_ins } =
            set_up(script::install(&shared, &lua, is_sandboxed))?;
        let runtime = Self {
            threads: set_up(weak_table(&lua, "k"))?,
            lua,
            shared,
            prefabs,
            functions: BTreeMap::new(),
            limits: Limits::default(),
            #[cfg(feature = "lua")]
            sandbox: None,
        };
        Ok((runtime, stand_ins))
    }

    /// Returns the Lua state, for adding functions and globals of your own.
    #[must_use]
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// Returns the limits for each run, call or resume.
    #[must_use]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Returns a mutable reference to the limits.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.limits
    }

    /// Lets scripts mount a prefab from Rust as `mount("name", …)`. `make` gets the further
    /// arguments. Their types are checked as in a write to a field.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::lua::Runtime;
    /// use tree_core::{Prefab, Tree, prefab};
    ///
    /// #[prefab]
    /// fn Fence(posts: u32) -> impl Prefab<()> {
    ///     for _ in 0..posts {
    ///         create();
    ///     }
    /// }
    ///
    /// let (mut tree, mut lua) = (Tree::new(), Runtime::new()?);
    /// lua.register("fence", Fence)?;
    /// lua.run(&mut tree, "garden.lua", r#"mount("fence", 4)"#)?;
    /// assert_eq!(tree.len(), 5);
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Other`](ErrorKind::Other) if the type of an argument cannot be shown to Lua, or if Lua
    /// reports an error.
    #[track_caller]
    pub fn register<Signature>(
        &mut self,
        name: &str,
        make: impl PrefabFn<T, Signature>,
    ) -> Result<()> {
        let prefab = set_up(script::wrap_prefab(&self.shared, &self.lua, name, make))?;
        set_up(self.prefabs.raw_set(name, prefab))
    }

    /// Sets the global `name` to a function that can read the tree.
    ///
    /// Its arguments are checked as values for fields are. The verbs fail with
    /// [`Locked`](ErrorKind::Locked) while it runs, and a panic in it ends the run with an error.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::lua::{Caller, Runtime};
    /// use tree_core::{Path, Result, scene};
    ///
    /// let mut tree = scene!({ create(npc, { create(ann = 3); create(bob = 9) }) })?;
    /// let mut lua = Runtime::<u32>::new()?;
    /// lua.register_function("strongest", |caller: &Caller<u32>, among: Path| -> Result<_> {
    ///     let (tree, group) = (caller.tree(), caller.find(among)?);
    ///     Ok(tree.children(group).max_by_key(|&id| tree[id]).and_then(|id| caller.path_of(id)))
    /// })?;
    /// lua.run(&mut tree, "plague.lua", "delete(strongest(root.npc))")?;
    /// assert!(!tree.contains("npc.bob"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`register`](Self::register).
    #[track_caller]
    pub fn register_function<Signature>(
        &mut self,
        name: &str,
        function: impl HostFn<T, Signature>,
    ) -> Result<()> {
        let wrapped =
            script::wrap_function(&self.shared, &self.lua, name, function, definitions::function);
        let (function, definition) = set_up(wrapped)?;
        self.functions.insert(name.to_owned(), definition);
        set_up(self.lua.globals().raw_set(name, function))
    }

    /// Returns the text of a definition file for the Lua language server. It has the verbs, the
    /// fields of `T`, and the registered prefabs and functions. Save it beside the scripts, and
    /// editors complete and check them.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Tree, lua::Runtime};
    /// let text = Runtime::<()>::new()?.definitions();
    /// assert!(text.contains("function create("));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn definitions(&self) -> String {
        self.definitions_with_root("tree.PathValue")
    }

    /// Returns the [`definitions`](Self::definitions), in which `root` has the names of the shape
    /// `S`. The language server then completes a path such as `root.level.gate`, and flags a
    /// misspelt one.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// #[tree_core::shape]
    /// struct Level {
    ///     gate: (),
    /// }
    ///
    /// let lua = tree_core::lua::Runtime::<()>::new()?;
    /// assert!(lua.definitions_for::<Level>().contains("---@field gate"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn definitions_for<S: SceneShape + ?Sized>(&self) -> String {
        let (root, classes) = definitions::shape_classes(S::TABLE, S::NAME);
        self.definitions_with_root(&root) + &classes
    }

    fn definitions_with_root(&self, root: &str) -> String {
        let prefabs = function_names(&self.prefabs);
        let functions: String = self.functions.values().map(String::as_str).collect();
        definitions::write(&self.shared, &prefabs, root) + &functions
    }
}

impl<T> fmt::Debug for Runtime<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("limits", &self.limits).finish_non_exhaustive()
    }
}
