//! Tables that leave their contents to Lua's garbage collector.

use mlua::{Lua, Table};

/// Returns a table that does not keep its keys alive if `mode` is `"k"`, or its values if it is `"v"`.
pub(crate) fn weak_table(lua: &Lua, mode: &str) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__mode", mode)])?))?;
    Ok(table)
}
