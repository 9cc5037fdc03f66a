//! Carries the value of an error out of a block, a mount or a module, as it was raised.
//!
//! `mlua` turns an error into text when Rust calls Lua, and Rust cannot raise a plain Lua value. So
//! a block is called through `xpcall`, and its error travels on as a [`Thrown`]. The sandbox unpacks
//! that wherever a script catches it. A host has its own `pcall`, so there each verb that runs a
//! block is wrapped in a Lua function that raises the value again.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, RegistryKey, Table, Value};

use crate::lua::failure::{
    OUT_OF_MEMORY, OWN_CHUNK, cause, is_overflow, is_yield_in_block, lock, split_place,
};
use crate::lua::values::describe_value;

/// An error that Lua code has raised.
#[derive(Debug)]
pub(crate) struct Thrown {
    value: RegistryKey,
    /// The value, for a host function that prints the error on its way.
    description: String,
    traceback: String,
}

impl Thrown {
    pub(crate) fn inside(error: &mlua::Error) -> Option<&Self> {
        cause(error).0.downcast_ref()
    }

    pub(crate) fn value(&self, lua: &Lua) -> mlua::Result<Value> {
        lua.registry_value(&self.value)
    }

    /// Returns whether this is a stack overflow or a yield inside a block. Those are recognised by
    /// their traceback, which would be lost if the value were raised again.
    fn needs_explaining(&self) -> bool {
        let text = split_place(&self.description).map_or(&*self.description, |(_, text)| text);
        is_overflow(text, &self.traceback) || is_yield_in_block(text, &self.traceback)
    }

    /// Returns `error` as `mlua` would have made it. This may run a script's `__tostring`.
    pub(crate) fn into_text(error: mlua::Error, lua: &Lua) -> mlua::Error {
        let Some(thrown) = Self::inside(&error) else { return error };
        let text = thrown.value(lua).and_then(|value| match value {
            Value::String(text) => Ok(text.to_string_lossy()),
            other => other.to_string(),
        });
        text.map_or_else(
            |error| error,
            |text| mlua::Error::runtime(text + "\n" + &thrown.traceback),
        )
    }
}

impl fmt::Display for Thrown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

impl std::error::Error for Thrown {}

/// Calls blocks and modules.
pub(crate) struct Catcher {
    /// `None` if the host's Lua has no `xpcall`.
    lua_half: Option<LuaHalf>,
    /// Whether a script may catch an error. Until one may, a plain call is quicker and nests deeper.
    is_needed: AtomicBool,
    traceback: Arc<Mutex<String>>,
    index: Function,
    /// The last error that a verb has raised again in a host's Lua, and the traceback of its first raise.
    raised: Arc<Mutex<(String, String)>>,
}

struct LuaHalf {
    protected_call: Function,
    handler: Function,
    raising: Function,
}

impl Catcher {
    pub(crate) fn new(lua: &Lua) -> mlua::Result<Self> {
        let traceback = Arc::<Mutex<String>>::default();
        let noted = Arc::clone(&traceback);
        let note = lua.create_function(move |lua, ()| {
            *lock(&noted) = lua.traceback(None, 2)?.to_string_lossy();
            Ok(())
        })?;
        let chunk = lua.load(include_str!("thrown.lua")).set_name(OWN_CHUNK);
        let lua_half = match chunk.call(note)? {
            (Some(protected_call), Some(handler), Some(raising)) => {
                Some(LuaHalf { protected_call, handler, raising })
            }
            _ => None,
        };
        let index = lua.load("local table, key = ... return table[key]").set_name(OWN_CHUNK);
        Ok(Self {
            lua_half,
            is_needed: false.into(),
            traceback,
            index: index.into_function()?,
            raised: Arc::default(),
        })
    }

    /// Returns `table[key]`. An error that its `__index` raises keeps its value.
    pub(crate) fn index(&self, lua: &Lua, table: &Table, key: Value) -> mlua::Result<Value> {
        match table.raw_get(&key)? {
            Value::Nil if table.has_metatable() => self.call(lua, &self.index, (table, key)),
            value => Ok(value),
        }
    }

    /// Gives an error that verbs have raised again the calls that first led to it.
    pub(crate) fn with_first_trace(&self, error: mlua::Error) -> mlua::Error {
        let (description, trace) = std::mem::take(&mut *lock(&self.raised));
        let mlua::Error::RuntimeError(text) = &error else { return error };
        match text.rsplit_once("\nstack traceback:") {
            Some((message, _)) if message == description => {
                mlua::Error::runtime(format!("{message}\n{trace}"))
            }
            _ => error,
        }
    }

    /// Makes each later call keep the value of its error.
    pub(crate) fn keep_values(&self) {
        self.is_needed.store(true, Ordering::Relaxed);
    }

    /// Calls `function`. `R` must take any values, as `()`, `Value` and `MultiValue` do.
    #[inline]
    pub(crate) fn call<R: FromLuaMulti>(
        &self,
        lua: &Lua,
        function: &Function,
        given: impl IntoLuaMulti,
    ) -> mlua::Result<R> {
        let Some(half) = self.lua_half() else { return function.call(given) };
        match half.protected_call.call((function, &half.handler, given))? {
            (true, results) => lua.unpack_multi(results),
            (false, problem) => Err(self.error(lua, lua.unpack_multi(problem)?)),
        }
    }

    #[inline]
    fn lua_half(&self) -> Option<&LuaHalf> {
        self.lua_half.as_ref().filter(|_| self.is_needed.load(Ordering::Relaxed))
    }

    #[cold]
    fn error(&self, lua: &Lua, problem: Value) -> mlua::Error {
        let traceback = std::mem::take(&mut *lock(&self.traceback));
        let description = match problem {
            Value::Error(error) => return *error,
            Value::String(text) if text == OUT_OF_MEMORY => {
                return mlua::Error::MemoryError(OUT_OF_MEMORY.to_owned());
            }
            Value::String(ref text) => {
                let bytes = text.as_bytes();
                String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).into_owned()
            }
            ref other => describe_value(other),
        };
        lua.expire_registry_values();
        match lua.create_registry_value(problem) {
            Ok(value) => mlua::Error::external(Thrown { value, description, traceback }),
            Err(error) => error,
        }
    }

    /// Returns a Lua function that calls `verb`, and raises the value of a [`Thrown`] as it was.
    pub(crate) fn raising<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        lua: &Lua,
        verb: impl Fn(&Lua, A) -> mlua::Result<R> + mlua::MaybeSend + 'static,
    ) -> mlua::Result<Function> {
        let Some(half) = &self.lua_half else { return lua.create_function(verb) };
        self.keep_values();
        let raised = Arc::clone(&self.raised);
        half.raising.call(lua.create_function(move |lua, arguments| {
            match verb(lua, arguments) {
                Ok(results) => (true, results).into_lua_multi(lua),
                Err(error) => match Thrown::inside(&error) {
                    Some(thrown) if !thrown.needs_explaining() => {
                        let (description, trace) = &mut *lock(&raised);
                        if *description != thrown.description
                            || trace.len() < thrown.traceback.len()
                        {
                            (*description, *trace) =
                                (thrown.description.clone(), thrown.traceback.clone());
                        }
                        (false, thrown.value(lua)?).into_lua_multi(lua)
                    }
                    _ => Err(error),
                },
            }
        })?)
    }
}
