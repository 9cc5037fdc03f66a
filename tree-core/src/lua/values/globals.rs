//! Finding a script's function by its name, and adding a global that must not replace the host's.

use mlua::{Function, Lua, Table, Value};
use tree_shared::Nearest;

use crate::error::{Error, ErrorKind, Result};

/// How many `__index` tables a search follows, so that a loop of them ends.
const MAX_ANCESTORS: usize = 32;

/// Sets the global `name`, unless the host has one. A global that an earlier runtime set in this
/// way is replaced.
pub(crate) fn offer(lua: &Lua, name: &str, function: Function) -> mlua::Result<()> {
    let key = format!("tree-core.global.{name}");
    let present = member(&lua.globals(), name);
    if present.is_nil() || present == lua.named_registry_value(&key)? {
        lua.globals().set(name, &function)?;
        lua.set_named_registry_value(&key, function)?;
    }
    Ok(())
}

/// Returns `table[name]`. It follows `__index` only to tables, since a function would run outside the limits.
fn member(table: &Table, name: &str) -> Value {
    let parent = |table: &Table| table.metatable()?.raw_get("__index").ok();
    let mut tables = std::iter::successors(Some(table.clone()), parent).take(MAX_ANCESTORS);
    tables
        .find_map(|table| table.raw_get(name).ok().filter(|it: &Value| !it.is_nil()))
        .unwrap_or_default()
}

/// Returns the global function `name`, or else the function that its dotted parts lead to.
#[track_caller]
pub(crate) fn function(lua: &Lua, name: &str) -> Result<Function> {
    let (mut table, mut rest) = (lua.globals(), name);
    let mut found = member(&table, name);
    while found.is_nil()
        && let Some((first, below)) = rest.split_once('.')
        && let Value::Table(inner) = member(&table, first)
    {
        found = member(&inner, below);
        (table, rest) = (inner, below);
    }
    if let Value::Function(function) = found {
        return Ok(function);
    }
    let hint = near_function(&table, rest);
    Err(Error::new(
        ErrorKind::Script,
        format!("no script defines a global function `{name}`{hint}"),
    ))
}

/// Returns the end of a message about a function that `table` lacks.
pub(crate) fn near_function(table: &Table, wanted: &str) -> String {
    let mut names = function_names(table);
    names.truncate(4096);
    let mut nearest = Nearest::to(wanted);
    names.iter().for_each(|name| nearest.consider(name));
    nearest.hint()
}

pub(crate) fn function_names(table: &Table) -> Vec<String> {
    let name = |entry| match entry {
        Ok((Value::String(name), Value::Function(_))) if name.as_bytes().len() < 256 => {
            Some(name.to_string_lossy())
        }
        _ => None,
    };
    let mut names: Vec<_> = table.pairs().filter_map(name).collect();
    names.sort_unstable();
    names
}
