//! Running scripts, their functions and their coroutines. Each run is one transaction.

use std::path::Path;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, MaybeSend, Thread, WeakLua};

use super::failure::explain;
use super::fields::LuaNode;
use super::runtime::Runtime;
use super::script::{Thrown, compile, read_source};
use super::values;
use crate::builder::{Builder, Prefab, Target};
use crate::error::{Error, ErrorKind, Result};

/// How a step of a coroutine has ended, from [`Runtime::resume`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resumed<R> {
    /// The coroutine has yielded this value, and can be resumed again.
    Yielded(R),
    /// Its function has returned this value.
    Finished(R),
}

impl Error {
    /// Converts an error of `mlua`, for `map_err`. Needs the feature `lua` or `lua-host`.
    ///
    /// A verb's error keeps its kind. A lack of memory or stack is [`Limit`](ErrorKind::Limit), and
    /// any other error is [`Script`](ErrorKind::Script).
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Error, lua::Runtime};
    ///
    /// let lua = Runtime::<()>::new()?;
    /// lua.lua().globals().set("difficulty", 3).map_err(Error::from_lua)?;
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    #[expect(clippy::needless_pass_by_value, reason = "`map_err` passes it so")]
    pub fn from_lua(error: mlua::Error) -> Self {
        explain(&error, "Lua")
    }
}

impl<T: LuaNode + Clone + Default + MaybeSend> Runtime<T> {
    /// Runs `source`. Its errors start with `name`. A byte order mark and a shebang are skipped.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// let (mut tree, mut lua) = (tree_core::Tree::<()>::new(), tree_core::lua::Runtime::new()?);
    /// lua.run(&mut tree, "level.lua", "create('gate')")?;
    /// assert!(tree.contains("gate"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A verb's error keeps its kind, and a limit is [`Limit`](ErrorKind::Limit). Any other mistake in
    /// the script is [`Script`](ErrorKind::Script).
    #[track_caller]
    pub fn run(
        &mut self,
        target: &mut impl Target<T>,
        name: &str,
        source: impl AsRef<[u8]>,
    ) -> Result<()> {
        let script = compile(&self.lua, name, source.as_ref())?;
        #[cfg(feature = "lua")]
        if let Some(sandbox) = &self.sandbox {
            sandbox.modules.forget_outdated();
        }
        self.call_function(target, &script, ())
    }

    /// Runs a file of up to 64 MiB.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// let mut lua = tree_core::lua::Runtime::<()>::new()?;
    /// let error = lua.run_file(&mut tree_core::Tree::new(), "missing.lua").unwrap_err();
    /// assert!(error.to_string().starts_with("missing.lua: cannot read the file"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and [`Other`](ErrorKind::Other) if the file cannot be read.
    #[track_caller]
    pub fn run_file(&mut self, target: &mut impl Target<T>, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.run(target, &path.display().to_string(), read_source(path)?)
    }

    /// Returns the global function `name`. If no global has that name, its dots lead into tables, as
    /// in `"guard.on_hit"`. [`resume`](Self::resume) has an example.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// let (mut tree, mut lua) = (tree_core::Tree::<()>::new(), tree_core::lua::Runtime::new()?);
    /// lua.run(&mut tree, "guard.lua", "guard = { on_hit = function() end }")?;
    /// assert!(lua.function("guard.on_hit").is_ok() && lua.function("guard.on_miss").is_err());
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Script`](ErrorKind::Script) if there is no such function.
    #[track_caller]
    pub fn function(&self, name: &str) -> Result<Function> {
        values::function(&self.lua, name)
    }

    /// Calls the [function](Self::function) of this name. Pass several arguments as a tuple.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// let (mut tree, mut lua) = (tree_core::Tree::<()>::new(), tree_core::lua::Runtime::new()?);
    /// lua.run(&mut tree, "rules.lua", "function damage(base, bonus) return base + bonus end")?;
    /// assert_eq!(lua.call::<i32>(&mut tree, "damage", (3, 4))?, 7);
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run), and [`Script`](ErrorKind::Script) if there is no such function or
    /// its result is no `R`.
    #[track_caller]
    pub fn call<R: FromLuaMulti>(
        &mut self,
        target: &mut impl Target<T>,
        function: &str,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        self.call_function(target, &self.function(function)?, arguments)
    }

    /// Calls a function value, such as a callback that a script has handed to the game.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::lua::{Runtime, mlua::Function};
    ///
    /// let (mut tree, mut lua) = (tree_core::Tree::<()>::new(), Runtime::new()?);
    /// lua.run(&mut tree, "trap.lua", "function arm(id) return function() create(id) end end")?;
    /// let spring: Function = lua.call(&mut tree, "arm", "spikes")?;
    /// lua.call_function::<()>(&mut tree, &spring, ())?;
    /// assert!(tree.contains("spikes"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`call`](Self::call), and [`Other`](ErrorKind::Other) if `function` is from another Lua state.
    #[track_caller]
    pub fn call_function<R: FromLuaMulti>(
        &mut self,
        target: &mut impl Target<T>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        target.__builder().transact(|builder| self.call_at(builder, function, arguments))
    }

    /// Returns the [function](Self::function) of this name as a prefab, for `mount` in Rust.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Tree, lua::Runtime, scene};
    ///
    /// let mut lua = Runtime::<()>::new()?;
    /// lua.run(&mut Tree::new(), "props.lua", "props = { well = function() create('rope') end }")?;
    /// let tree = scene!({ create(yard, { mount(lua.prefab("props.well", ())) }) })?;
    /// assert!(tree.contains("yard.rope"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn prefab<'a, A: IntoLuaMulti>(
        &'a self,
        function: &'a str,
        arguments: A,
    ) -> impl Prefab<T> + use<'a, T, A> {
        move |builder: &mut Builder<T>| self.call_at(builder, &self.function(function)?, arguments)
    }

    /// Returns a function value as a prefab.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::{Error, lua::Runtime, scene};
    ///
    /// let lua = Runtime::<()>::new()?;
    /// let well = lua.lua().load("create(...)").into_function().map_err(Error::from_lua)?;
    /// let tree = scene!({ mount(lua.prefab_function(&well, "rope")) })?;
    /// assert!(tree.contains("rope"));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn prefab_function<'a, A: IntoLuaMulti>(
        &'a self,
        function: &'a Function,
        arguments: A,
    ) -> impl Prefab<T> + use<'a, T, A> {
        move |builder: &mut Builder<T>| self.call_at(builder, function, arguments)
    }

    /// Runs a coroutine until it yields or returns, as a transaction of its own and with limits of its own.
    ///
    /// So a step that fails undoes no other coroutine's work. That coroutine is then dead.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// use tree_core::lua::{Resumed, Runtime};
    /// use tree_core::{Error, Tree};
    ///
    /// let (mut tree, mut lua) = (Tree::<()>::new(), Runtime::new()?);
    /// lua.run(&mut tree, "hen.lua", "function hen() create() coroutine.yield(1) return 2 end")?;
    /// let hen = lua.lua().create_thread(lua.function("hen")?).map_err(Error::from_lua)?;
    /// assert_eq!(lua.resume(&mut tree, &hen, ())?, Resumed::Yielded(1));
    /// assert_eq!(lua.resume(&mut tree, &hen, ())?, Resumed::Finished(2));
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`call_function`](Self::call_function), and [`Script`](ErrorKind::Script) if the
    /// coroutine has finished or failed before.
    #[track_caller]
    pub fn resume<R: FromLuaMulti>(
        &mut self,
        target: &mut impl Target<T>,
        thread: &Thread,
        arguments: impl IntoLuaMulti,
    ) -> Result<Resumed<R>> {
        self.check_state(thread.weak_lua())?;
        let dead = || {
            let message = "cannot resume a coroutine that has finished or failed, or is running";
            Error::new(ErrorKind::Script, message)
        };
        match self.threads.raw_get(thread).map_err(Error::from_lua)? {
            Some(true) => {}
            Some(false) => return Err(dead().at_caller()),
            None => {
                #[cfg(feature = "lua")]
                self.sandbox.iter().try_for_each(|it| it.adopt(thread)).map_err(Error::from_lua)?;
                self.threads.raw_set(thread, true).map_err(Error::from_lua)?;
            }
        }
        let resume = || match thread.resume(arguments) {
            Err(mlua::Error::CoroutineUnresumable) => Ok(None),
            other => other.map(Some),
        };
        let step = |builder: &mut _| self.execute(builder, || "a coroutine".to_owned(), resume);
        let value = target.__builder().transact(step).inspect_err(|_| {
            // It fails only if Lua has no memory left.
            let _ = self.threads.raw_set(thread, false);
        })?;
        let Some(value) = value else { return Err(dead().at_caller()) };
        Ok(if thread.is_resumable() { Resumed::Yielded(value) } else { Resumed::Finished(value) })
    }

    #[track_caller]
    fn check_state(&self, state: &WeakLua) -> Result<()> {
        if *state == self.lua.weak() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Other, "this function or coroutine belongs to another Lua state"))
    }

    #[track_caller]
    fn call_at<R: FromLuaMulti>(
        &self,
        builder: &mut Builder<T>,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        self.check_state(function.weak_lua())?;
        let script = || {
            let source = function.info().source.unwrap_or_default();
            source.strip_prefix(['@', '=']).unwrap_or("Lua").to_owned()
        };
        self.execute(builder, script, || function.call(arguments))
    }

    /// Runs Lua code at the builder's current node, in a transaction that the caller has opened.
    /// `script` returns the location to report for an error that has none from Lua.
    fn execute<R>(
        &self,
        builder: &mut Builder<T>,
        script: impl Fn() -> String,
        code: impl FnOnce() -> mlua::Result<R>,
    ) -> Result<R> {
        let watchdog = &self.shared.watchdog;
        let run = || {
            let result = code().map_err(|error| {
                self.shared.catcher.with_first_trace(Thrown::into_text(error, &self.lua))
            });
            match (result, watchdog.reset()) {
                (Ok(value), None) => Ok(value),
                (_, Some(error)) => Err(error.at(&script())),
                (Err(error), None) => Err(explain(&error, &script())),
            }
        };
        #[cfg(feature = "lua")]
        let build = builder.apart.clone();
        self.shared.lend(builder, &self.limits, || {
            // A panic may have left the last run's error there.
            watchdog.reset();
            #[cfg(feature = "lua")]
            if let Some(sandbox) = &self.sandbox {
                sandbox.set_build(build.as_ref()).map_err(Error::from_lua)?;
                return sandbox.limit(&self.lua, &self.limits, run);
            }
            run()
        })
    }
}
