//! What reading a Lua value needs from the run that it is part of.

use std::any::Any;

use mlua::{Lua, Table, Value};

use super::rejection::Rejection;
use super::write::Write;
use crate::id::NodeId;
use crate::lua::failure::Outcome;
use crate::lua::values::{Finder, PathValue, Reference, Values, expected, owned_path};
use crate::path::Path;

/// Returns what to write for a Rust value and how many bytes that is, or `None` for a wrong type.
pub(crate) type Copier<'a> = &'a dyn Fn(&mut dyn Any) -> Option<Result<(Write, usize), Rejection>>;

pub(crate) trait Source: Finder {
    fn values(&self) -> &Values;
    /// Passes `copy` the Rust value behind a view, first with its wrappers and then without.
    fn copy_view(
        &self,
        view: &Value,
        copy: Copier<'_>,
        lua: &Lua,
    ) -> Result<Option<Write>, Rejection>;
    /// Returns what is behind a view, in plain Lua values.
    fn export_view(&self, view: &Value, lua: &Lua) -> Outcome<Value>;
    /// Returns whether a view is that of a whole node.
    fn is_node(&self, view: &Value) -> Outcome<bool>;
    /// Fails if the node is gone.
    fn check_id(&self, id: NodeId) -> Outcome<()>;
    fn path_to_store(&self, path: Path) -> Outcome<Path>;
    /// Returns `table[key]`, which may run a script's `__index`.
    fn index(&self, table: &Table, key: Value, lua: &Lua) -> Outcome<Value>;
    /// Counts bytes that are copied out of Lua's heap.
    fn charge(&self, len: usize, lua: &Lua) -> Outcome<()>;
}

#[derive(Clone, Copy)]
pub(crate) struct Intake<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) lua: &'a Lua,
    pub(super) purpose: Purpose,
    pub(super) origin: Origin,
    /// Whether it is in an item of a list or a map, which has no hidden or read-only fields to keep.
    pub(super) is_new_item: bool,
}

/// What the value is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Node,
    /// An argument of a Rust function that may write it to a node.
    Argument,
    /// An argument of a Rust function that only reads.
    Question,
}

/// Where the value has come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Script,
    /// An item, which the script may only be moving along its list.
    Item,
    /// The result of `:copy()`, which the script may have changed.
    Copy,
}

#[inline]
pub(crate) fn text_len(value: &Value) -> usize {
    value.as_string().map_or(0, |text| text.as_bytes().len())
}

/// Refuses a number that is infinite or not a number. Most formats could not save it.
#[inline]
pub(crate) fn finite(value: &Value) -> mlua::Result<()> {
    match value {
        Value::Number(number) if !number.is_finite() => expected("a finite number", value),
        _ => Ok(()),
    }
}

impl<'a> Intake<'a> {
    /// For a value that is written to a node.
    #[inline]
    pub(crate) fn for_node(source: &'a dyn Source, lua: &'a Lua) -> Self {
        Self { source, lua, purpose: Purpose::Node, origin: Origin::Script, is_new_item: false }
    }

    /// For the arguments of a Rust function.
    pub(crate) fn for_call(source: &'a dyn Source, may_write: bool, lua: &'a Lua) -> Self {
        let purpose = if may_write { Purpose::Argument } else { Purpose::Question };
        Self { purpose, ..Self::for_node(source, lua) }
    }

    /// For an item of a list or a map.
    pub(crate) fn for_item(self) -> Self {
        let origin = if self.origin == Origin::Script { Origin::Item } else { self.origin };
        Self { origin, is_new_item: true, ..self }
    }

    /// Returns whether `value` stands for a node or a part of one, and is no vector.
    pub(super) fn is_view(self, value: &Value) -> mlua::Result<bool> {
        let vectors = &self.source.values().vectors;
        Ok(match value {
            Value::LightUserData(_) => true,
            Value::UserData(data) => data.is::<Reference>(),
            Value::Table(table) => vectors.link(table).is_some() && vectors.read(value)?.is_none(),
            _ => false,
        })
    }

    pub(super) fn path(self, value: &Value) -> Result<Path, Rejection> {
        if value.is_nil() && self.purpose == Purpose::Node {
            return Ok(Path::default());
        }
        let path = owned_path(value)?;
        self.source.charge(path.size(), self.lua)?;
        let is_from_rust = |data: &mlua::AnyUserData| data.borrow_scoped(PathValue::is_from_rust);
        let is_moved = self.origin != Origin::Script
            && value.as_userdata().is_some_and(|it| is_from_rust(it).unwrap_or(false));
        match self.purpose {
            Purpose::Node if path.is_absolute() => Ok(self.source.path_to_store(path)?),
            Purpose::Node if !is_moved => Err(Rejection::Mismatch(format!(
                "`{path}` starts at `here`, and would mean another node later; start it at `root`, \
                 or use `path_of(self)`"
            ))),
            _ => Ok(path),
        }
    }

    pub(super) fn id(self, value: &Value) -> Result<NodeId, Rejection> {
        let id = self.source.node(value)?;
        let id = id.map_or_else(|| expected("a reference or a path", value), Ok)?;
        // A list may hold the id of a node that is gone, and must still be sortable.
        if self.origin == Origin::Script {
            self.source.check_id(id)?;
        }
        Ok(id)
    }
}

/// Calls `visit` for each entry, up to the first failure. It takes half the time of `Table::pairs`.
pub(super) fn each_entry(
    table: &Table,
    mut visit: impl FnMut(Value, Value) -> Result<(), Rejection>,
) -> Result<(), Rejection> {
    let mut failure = None;
    let walked = table.for_each(|key, value| {
        visit(key, value).map_err(|why| {
            failure = Some(why);
            mlua::Error::StackError
        })
    });
    failure.map_or_else(|| Ok(walked?), Err)
}

/// Refuses a table whose entries are somewhere else, as it would be stored empty.
pub(super) fn not_a_proxy(table: &Table) -> Result<(), Rejection> {
    if table.metatable().is_some_and(|it| it.raw_get("__pairs").unwrap_or(false)) {
        let why = "a table with `__pairs` cannot be stored; copy its entries into a plain one";
        return Err(Rejection::Mismatch(why.to_owned()));
    }
    Ok(())
}
