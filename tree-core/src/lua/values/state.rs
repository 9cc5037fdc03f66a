//! What a Lua state keeps for these values, and the conversions that hosts use.

use std::sync::{Arc, OnceLock, Weak};

use mlua::{FromLua, IntoLua, Lua, MaybeSend, MaybeSync, Table, Value};

use super::describe::expected;
use super::paths::{Paths, owned_path};
use super::references::{Reference, References};
use super::vectors::Vectors;
use crate::id::NodeId;
use crate::lua::failure::{CallbackError, Outcome};
use crate::path::{Path, PathRef};

/// The run that a value is read in.
pub(crate) trait Finder: MaybeSend + MaybeSync {
    /// Returns the node that a reference, a path or a `self` stands for. Only a reference may stand for
    /// an anonymous node, or for one that is gone. Returns `None` for any other value.
    fn node(&self, value: &Value) -> Outcome<Option<NodeId>>;
}

/// A Lua state keeps this as app data.
pub(crate) struct Values {
    pub(crate) paths: Paths,
    pub(crate) references: References,
    pub(crate) vectors: Vectors,
    /// The metatable of a table that has all fields of a value. When such a table is written, its
    /// read-only fields are passed over, and an optional field that it lacks becomes `None`.
    pub(crate) copy_mark: Table,
    pub(crate) finder: OnceLock<Weak<dyn Finder>>,
}

impl Values {
    pub(crate) fn install(lua: &Lua) -> mlua::Result<Arc<Self>> {
        #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
        let values = Arc::new(Self {
            paths: Paths::new(lua)?,
            references: References::new(lua)?,
            vectors: Vectors::install(lua)?,
            copy_mark: lua.create_table()?,
            finder: OnceLock::new(),
        });
        lua.set_app_data(Arc::clone(&values));
        Ok(values)
    }

    fn of(lua: &Lua) -> mlua::Result<Arc<Self>> {
        lua.app_data_ref::<Arc<Self>>().map(|values| Arc::clone(&values)).ok_or_else(|| {
            mlua::Error::runtime("paths and ids need a Lua state that a `Runtime` has set up")
        })
    }

    pub(crate) fn path_value(&self, path: &Path, lua: &Lua) -> mlua::Result<Value> {
        self.paths.value(path, &self.references, lua)
    }
}

/// A script gets a path value. Needs the feature `lua` or `lua-host`.
impl IntoLua for &Path {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Values::of(lua)?.path_value(self, lua)
    }
}

/// A script gets a path value. Needs the feature `lua` or `lua-host`.
impl IntoLua for Path {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        (&self).into_lua(lua)
    }
}

/// A script gets a path value. Needs the feature `lua` or `lua-host`.
impl IntoLua for PathRef<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        self.to_path().map_err(mlua::Error::external)?.into_lua(lua)
    }
}

/// Takes a path value, a reference, or the text of a path. Needs the feature `lua` or `lua-host`.
impl FromLua for Path {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        owned_path(&value)
    }
}

/// A script gets a reference. Needs the feature `lua` or `lua-host`.
impl IntoLua for NodeId {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Values::of(lua)?.references.value(self, lua)
    }
}

/// Takes a reference or, while a script runs, a path. Needs the feature `lua` or `lua-host`.
impl FromLua for NodeId {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let values = Values::of(lua)?;
        let found = match values.finder.get().and_then(Weak::upgrade) {
            Some(finder) => finder.node(&value).map_err(|fault: CallbackError| fault.raise(lua))?,
            None => Reference::read(&value),
        };
        found.map_or_else(|| expected("a reference or a path", &value), Ok)
    }
}
