//! Path values, which are how a [`Path`] crosses between Rust and Lua.

use mlua::{BorrowedStr, FromLua, Function, IntoLua, Lua, Table, Value};

use super::fault::{CallbackError, OWN_CHUNK, Outcome};
use super::node::{Description, LuaNode, describe_value, large_integer};
use crate::error::{Error, ErrorKind};
use crate::name::{AsName, NameRef};
use crate::path::{Path, PathRef, Sealed};

/// The longest path, in bytes. The copies that Rust makes of a path are outside Lua's own limit.
const MAX_PATH_LEN: usize = 1 << 20;

/// Marks the keys of a relative path that Rust has handed to a script.
const FROM_RUST: &str = "is_from_rust";

/// The Rust half of `paths.lua`. A Lua state keeps it as app data.
#[derive(Clone)]
pub(super) struct PathValues {
    keys_of: Table,
    /// Returns the path value for a list of keys.
    make: Function,
}

/// The name that a number stands for. A float counts only where it is exactly one integer.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "checked to be whole and small")]
pub(super) fn integer(value: &Value) -> Outcome<Option<NameRef<'static>>> {
    use crate::name::Integer;
    match *value {
        Value::Integer(number) => Ok(Some(number.name())),
        Value::Number(number) if number.fract() == 0.0 && number.abs() <= 2_f64.powi(53) => {
            Ok(Some((number as i64).name()))
        }
        Value::Number(number) => {
            let message = format!("{number:?} cannot be a name: it is not an exact whole number");
            Err(Error::new(ErrorKind::InvalidName, message).into())
        }
        _ => Ok(large_integer(value).map(Integer::name)),
    }
}

#[inline]
pub(super) fn text(value: &Value) -> Outcome<Option<BorrowedStr>> {
    let Value::String(text) = value else { return Ok(None) };
    text.to_str().map(Some).map_err(|_| {
        let message = format!("{} is not UTF-8; save the script as UTF-8", describe_value(value));
        Error::new(ErrorKind::InvalidName, message).into()
    })
}

#[inline]
pub(super) fn check_len(len: usize) -> Outcome<()> {
    if len > MAX_PATH_LEN {
        let message = format!("a path in Lua may have at most {MAX_PATH_LEN} bytes");
        return Err(Error::new(ErrorKind::Limit, message).into());
    }
    Ok(())
}

/// Returns the path that `value` stands for, if it is a path value.
fn read(keys_of: &Table, value: &Value) -> Outcome<Option<Path>> {
    let Some(keys) = keys_of.raw_get::<Option<Table>>(value)? else { return Ok(None) };
    let mut path = if keys.raw_get(1)? { Path::root() } else { Path::default() };
    let mut len = 0;
    for key in keys.sequence_values::<Value>().skip(1) {
        let key = key?;
        if let Some(text) = text(&key)? {
            len += text.len() + 1;
            check_len(len)?;
            path = path.join(text.as_name())?;
        } else if let Some(name) = integer(&key)? {
            path = path.join(name)?;
        }
    }
    Ok(Some(path))
}

impl PathValues {
    /// Sets the globals `root` and `here`.
    pub(super) fn install(lua: &Lua) -> mlua::Result<Self> {
        let print = lua.create_function(|lua, (keys_of, value): (Table, Value)| {
            let path = read(&keys_of, &value).map_err(|fault| fault.raise(lua))?;
            Ok(path.map(|path| path.to_string()))
        })?;
        let are_equal = lua.create_function(|_, (keys_of, a, b): (Table, Value, Value)| {
            Ok(matches!((read(&keys_of, &a), read(&keys_of, &b)), (Ok(Some(a)), Ok(Some(b))) if a == b))
        })?;
        let is_large_integer = lua.create_function(|_, key| Ok(large_integer(&key).is_some()))?;
        let chunk = lua.load(include_str!("paths.lua")).set_name(OWN_CHUNK);
        let (keys_of, make) = chunk.call((print, are_equal, is_large_integer))?;
        let paths = Self { keys_of, make };
        lua.globals().set("root", paths.value(&Path::root(), false, lua)?)?;
        lua.globals().set("here", paths.value(&Path::default(), false, lua)?)?;
        lua.set_app_data(paths.clone());
        Ok(paths)
    }

    fn of(lua: &Lua) -> mlua::Result<Self> {
        let paths = lua.app_data_ref::<Self>().map(|paths| paths.clone());
        paths.ok_or_else(|| {
            mlua::Error::runtime("paths need a Lua state that a `Runtime` has set up")
        })
    }

    /// Returns the path that `value` stands for, if it is a path value.
    pub(super) fn read(&self, value: &Value) -> Outcome<Option<Path>> {
        read(&self.keys_of, value)
    }

    #[inline]
    pub(super) fn is_path(&self, table: &Table) -> mlua::Result<bool> {
        self.keys_of.raw_get(table)
    }

    pub(super) fn is_path_in(table: &Table, lua: &Lua) -> bool {
        lua.app_data_ref::<Self>().is_some_and(|paths| paths.is_path(table).unwrap_or(false))
    }

    /// Returns whether `value` is a relative path, just as Rust gave it to the script.
    pub(super) fn is_from_rust(value: &Value, lua: &Lua) -> bool {
        let keys =
            |table| lua.app_data_ref::<Self>()?.keys_of.raw_get::<Option<Table>>(table).ok()?;
        value.as_table().and_then(keys).is_some_and(|keys| keys.raw_get(FROM_RUST).unwrap_or(false))
    }

    fn value(&self, path: &Path, is_from_rust: bool, lua: &Lua) -> mlua::Result<Value> {
        let keys = lua.create_table_with_capacity(path.names().len() + 1, 0)?;
        if is_from_rust && !path.is_absolute() {
            keys.raw_set(FROM_RUST, true)?;
        }
        keys.raw_push(path.is_absolute())?;
        path.names().try_for_each(|name| keys.raw_push(name))?;
        self.make.call(keys)
    }
}

/// A script gets a path value. Needs the feature `lua` or `lua-host`.
impl IntoLua for &Path {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        PathValues::of(lua)?.value(self, true, lua)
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

/// Takes a path value, or the text of a path. Needs the feature `lua` or `lua-host`.
impl FromLua for Path {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let convert = || -> Outcome<_> {
            let Some(text) = text(&value)? else { return PathValues::of(lua)?.read(&value) };
            check_len(text.len())?;
            Ok(Some(text.route().steps.to_path()?))
        };
        let unplaced = |fault| match fault {
            CallbackError::Ours(error) => mlua::Error::runtime(error.reason()),
            CallbackError::Lua(error) => error,
        };
        convert().map_err(unplaced)?.ok_or_else(|| {
            let hint = if value.is_light_userdata() { "; its path is `path_of(self)`" } else { "" };
            mlua::Error::runtime(format!("expected a path, got {}{hint}", describe_value(&value)))
        })
    }
}

/// A script can store only a path that starts at `root`, since `here` would mean another node later.
impl LuaNode for Path {
    fn describe(this: &mut Description<'_, Self>) {
        this.converts("tree.Path", |path, lua| path.into_lua(lua), Self::from_lua);
    }
}
