//! The host's side: running scripts, calling their functions, and passing prefabs both ways.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MaybeSend, Table, Value};

use super::fault::explain;
use super::limits::Limits;
use super::node::{LuaNode, Schema};
use super::prefabs::{self, PrefabFn};
#[cfg(feature = "lua")]
use super::sandbox::Sandbox;
use super::session::Shared;
use super::thrown::{Catcher, Thrown};
use super::{access, definitions, globals, shape_classes, source, verbs};
use crate::builder::{Builder, Prefab, Target};
use crate::error::{Error, ErrorKind, Result};
use crate::shape::SceneShape;

/// A Lua state with the verbs in it, for trees of `T`.
///
/// Each run or call is all or nothing: if it fails, the structure is as it was, and the runtime is
/// ready for the next. Lua's globals are not rolled back. An error starts with the script's name and
/// line. A verb's error keeps its kind, a limit is `Limit`, and any other is `Script`.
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
    lua: Lua,
    shared: Arc<Shared<T>>,
    prefabs: Table,
    limits: Limits,
    #[cfg(feature = "lua")]
    sandbox: Option<Sandbox>,
}

#[track_caller]
fn set_up<R>(result: mlua::Result<R>) -> Result<R> {
    match result {
        Ok(value) => Ok(value),
        Err(error) => Err(Error::new(ErrorKind::Other, format!("cannot set up Lua: {error}"))),
    }
}

#[cfg(feature = "lua")]
impl<T: LuaNode + Default + MaybeSend> Runtime<T> {
    /// A Lua 5.4 state that is safe for mods: it has no `io`, `os`, `debug`, `dofile` or binary
    /// chunks, and each run has [`Limits`].
    ///
    /// # Errors
    ///
    /// As for [`with_lua`](Self::with_lua).
    #[track_caller]
    pub fn new() -> Result<Self> {
        let mut runtime = Self::install(set_up(Sandbox::lua())?, true)?;
        let fuse = Arc::clone(&runtime.shared.fuse);
        runtime.sandbox =
            Some(set_up(Sandbox::install(&runtime.lua, fuse, &runtime.shared.catcher))?);
        Ok(runtime)
    }

    /// Lets `require("props.house")` load `props/house.lua` from `folder`, and from nowhere else.
    ///
    /// A module runs once. It runs again if its file, or that of a module that it requires, has
    /// changed when [`run`](Self::run) or [`run_file`](Self::run_file) is next called. Calling this
    /// method again forgets all modules. It does nothing on a host's own `Lua`, whose `require` is
    /// the host's.
    pub fn set_module_folder(&mut self, folder: impl AsRef<Path>) {
        if let Some(Sandbox { modules, .. }) = &self.sandbox {
            modules.set_folder(folder.as_ref());
        }
    }
}

impl<T: LuaNode + Default + MaybeSend> Runtime<T> {
    /// Puts the verbs into a Lua state of your own, in place of any earlier runtime's.
    ///
    /// The sandbox, and the limits on instructions and memory, are then yours to provide. A
    /// metatable that the state has for light userdata keeps working for your own.
    ///
    /// # Errors
    ///
    /// `Other` if a type in `T` contains itself or has two members of one name, or if Lua refuses.
    #[track_caller]
    pub fn with_lua(lua: Lua) -> Result<Self> {
        Self::install(lua, false)
    }

    #[track_caller]
    fn install(lua: Lua, is_sandboxed: bool) -> Result<Self> {
        let (schema, node) = match Schema::of(Schema::add::<T>) {
            Ok(described) => described,
            Err(why) => return Err(Error::new(ErrorKind::Other, why)),
        };
        let shared = Arc::new(Shared::new(schema, node, set_up(Catcher::new(&lua))?));
        let prefabs = set_up(verbs::install(&shared, &lua, is_sandboxed))?;
        set_up(access::install(&shared, &lua))?;
        Ok(Self {
            lua,
            shared,
            prefabs,
            limits: Limits::default(),
            #[cfg(feature = "lua")]
            sandbox: None,
        })
    }

    /// The Lua state, for adding functions and globals of your own.
    #[must_use]
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// What each run or call may use.
    #[must_use]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// What each run or call may use, to change.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.limits
    }

    /// Runs `source`, whose errors are given under `name`. A byte order mark and a shebang are skipped.
    ///
    /// # Errors
    ///
    /// If the script does not compile, or fails.
    #[track_caller]
    pub fn run(
        &mut self,
        target: &mut impl Target<T>,
        name: &str,
        source: impl AsRef<[u8]>,
    ) -> Result<()> {
        let script = source::compile(&self.lua, name, source.as_ref())?;
        #[cfg(feature = "lua")]
        if let Some(sandbox) = &self.sandbox {
            sandbox.modules.forget_changed();
        }
        target.__builder().transact(|builder| self.execute(builder, &script, ()))
    }

    /// Runs a file of up to 64 MiB.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and `Other` if the file cannot be read.
    #[track_caller]
    pub fn run_file(&mut self, target: &mut impl Target<T>, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.run(target, &path.display().to_string(), source::read(path)?)
    }

    /// Calls a global function that a script has defined. Pass several arguments as a tuple.
    ///
    /// # Errors
    ///
    /// If there is no such function, if it fails, or if what it returns is no `R`.
    #[track_caller]
    pub fn call<R: FromLuaMulti>(
        &mut self,
        target: &mut impl Target<T>,
        function: &str,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        let function = self.global(function)?;
        target.__builder().transact(|builder| self.execute(builder, &function, arguments))
    }

    /// A global Lua function as a prefab, for `mount` in Rust.
    pub fn prefab<'a, A: IntoLuaMulti>(
        &'a self,
        function: &'a str,
        arguments: A,
    ) -> impl Prefab<T> + use<'a, T, A> {
        move |builder: &mut Builder<T>| self.execute(builder, &self.global(function)?, arguments)
    }

    /// Lets scripts mount a prefab from Rust as `mount("name", …)`. `make` gets the further
    /// arguments, which are checked as values for fields are.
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
    /// `Other` if the type of an argument cannot be shown to Lua, or Lua refuses.
    #[track_caller]
    pub fn register<Signature>(
        &mut self,
        name: &str,
        make: impl PrefabFn<T, Signature>,
    ) -> Result<()> {
        let prefab = set_up(prefabs::wrap(&self.shared, &self.lua, name, make))?;
        set_up(self.prefabs.raw_set(name, prefab))
    }

    /// The text of a definition file for the Lua language server, with the verbs, the fields of `T`
    /// and the registered prefabs. Save it beside the scripts, and editors complete and check them.
    #[must_use]
    pub fn definitions(&self) -> String {
        self.definitions_with_root("tree.PathValue")
    }

    /// Returns the [`definitions`](Self::definitions), with `root` held to the shape `S`. The language
    /// server then completes a path such as `root.level.gate`, and flags a misspelt one.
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
        let (root, classes) = shape_classes::write(S::TABLE, S::NAME);
        self.definitions_with_root(&root) + &classes
    }

    fn definitions_with_root(&self, root: &str) -> String {
        let prefabs = globals::function_names(&self.prefabs);
        definitions::write(&self.shared.schema, self.shared.node, &prefabs, root)
    }

    #[track_caller]
    fn global(&self, name: &str) -> Result<Function> {
        // A raw read, because a script's `__index` on the globals would run outside the limits.
        let globals = self.lua.globals();
        if let Ok(Value::Function(function)) = globals.raw_get(name) {
            return Ok(function);
        }
        let hint = globals::near_function(&globals, name);
        Err(Error::new(
            ErrorKind::Script,
            format!("no script defines a global function `{name}`{hint}"),
        ))
    }

    /// Calls `function` at the builder's current node, in a transaction that the caller has opened.
    fn execute<R: FromLuaMulti>(
        &self,
        builder: &mut Builder<T>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        self.shared.lend(builder, &self.limits, || {
            let result = self.within_limits(|| {
                function.call(arguments).map_err(|error| Thrown::into_text(error, &self.lua))
            });
            let script = || {
                let source = function.info().source.unwrap_or_default();
                source.strip_prefix(['@', '=']).unwrap_or("Lua").to_owned()
            };
            let error = match (result, self.shared.fuse.reset()) {
                (Ok(value), None) => return Ok(value),
                (_, Some(error)) => error.at(&script()),
                (Err(error), None) => explain(&error, &script()),
            };
            #[cfg(feature = "lua")]
            if let Some(sandbox) = &self.sandbox {
                if error.kind() == ErrorKind::Limit {
                    // What the run left behind would count against the next one.
                    let _ = self.lua.gc_collect();
                }
                return Err(sandbox.recognise(error));
            }
            Err(error)
        })
    }

    fn within_limits<R>(&self, run: impl FnOnce() -> mlua::Result<R>) -> mlua::Result<R> {
        self.shared.fuse.reset();
        #[cfg(feature = "lua")]
        if let Some(mut sandbox) = self.sandbox.as_ref() {
            let sandbox =
                crate::finally::Finally::new(&mut sandbox, |sandbox| sandbox.end(&self.lua));
            sandbox.begin(&self.lua, &self.limits)?;
            return run();
        }
        run()
    }
}

impl<T> fmt::Debug for Runtime<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("limits", &self.limits).finish_non_exhaustive()
    }
}
