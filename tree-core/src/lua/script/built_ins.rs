//! The methods that every view has, and the globals that take a `self`.

use std::sync::Arc;

use mlua::{Lua, Table, Value};

use super::arguments::wrong;
use super::methods::with_a_colon;
use super::session::{NodeValue, Shared};
use crate::lua::failure::Outcome;
use crate::lua::fields::Source;
use crate::lua::values::{Reference, offer};

/// Sets the globals, and returns the built-in methods by name.
pub(super) fn install<T: NodeValue>(shared: &Arc<Shared<T>>, lua: &Lua) -> mlua::Result<Table> {
    let path_of = shared.function(lua, |shared, lua, this: Value| {
        shared.watchdog.check_time(lua)?;
        let id = shared.receiver(&this).map(|_| shared.locate(&this)).transpose()?.flatten();
        let id = id.ok_or_else(|| wrong("path_of", "a `self` or a reference", &this))?;
        shared.with(|session| Ok(session.builder.path_to(id.key)))
    });
    let reference = shared.function(lua, |shared, lua, node: Value| {
        shared.watchdog.check_time(lua)?;
        let id = shared.locate(&node)?.ok_or_else(|| wrong("ref", "a path or a `self`", &node))?;
        if Reference::read(&node).is_none() {
            shared.check_named(id)?;
        }
        Ok(shared.values.references.value(id, lua)?)
    });
    offer(lua, "path_of", path_of?)?;
    offer(lua, "ref", reference?)?;

    let copy = shared.function(lua, |shared, lua, this: Value| {
        shared.receiver(&this).ok_or_else(|| with_a_colon("copy"))?;
        shared.export_view(&this, lua)
    });
    let equals =
        shared.function(lua, |shared, lua, (this, other)| shared.equals(&this, other, lua));
    lua.create_table_from([("copy", copy?), ("equals", equals?)])
}

impl<T: NodeValue> Shared<T> {
    fn equals(&self, this: &Value, other: Value, lua: &Lua) -> Outcome<bool> {
        self.receiver(this).ok_or_else(|| with_a_colon("equals"))?;
        let ty = self.with_subject(this, |_, subject| Ok(subject.ty))?;
        let vectors = &self.values.vectors;
        let plain = |value: Value| match vectors.read(&value)? {
            Some(vector) => Ok(vectors.value(vector, lua)?),
            None if self.receiver(&value).is_some() => self.export_view(&value, lua),
            None => Ok(value),
        };
        self.schema.are_equal(ty, &self.export_view(this, lua)?, other, &plain, lua)
    }
}
