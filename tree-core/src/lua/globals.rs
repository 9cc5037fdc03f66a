//! The functions in a Lua table, for suggesting one in place of a misspelt name.

use mlua::{Table, Value};
use tree_shared::Nearest;

/// The end of a message about a function that `table` lacks.
pub(super) fn near_function(table: &Table, wanted: &str) -> String {
    let mut names = function_names(table);
    names.truncate(4096);
    let mut nearest = Nearest::to(wanted);
    names.iter().for_each(|name| nearest.consider(name));
    nearest.hint()
}

pub(super) fn function_names(table: &Table) -> Vec<String> {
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
