//! What every view offers besides its own fields and methods, and the globals that take a `self`.

use std::sync::Arc;

use mlua::{Function, LightUserData, Lua, MaybeSend, Table, Value};

use super::arguments::wrong;
use super::fault::{CallbackError, Outcome};
use super::globals::offer;
use super::handles::{Handles, View};
use super::node::{MemberId, Purpose};
use super::paths::PathValues;
use super::session::Shared;

/// The names of the built-in methods. A type's own field or method of such a name hides it.
pub(super) const METHODS: [&str; 7] =
    ["copy", "equals", "world_position", "length", "dot", "cross", "normalize"];

/// Sets the globals, and returns the built-in methods by name.
pub(super) fn install<T: MaybeSend + 'static>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    #[cfg_attr(not(feature = "glam"), expect(unused_variables))] paths: &PathValues,
    vector_methods: &Table,
) -> mlua::Result<Table> {
    let methods = lua.create_table()?;
    vector_methods.for_each(|name: Value, method: Function| methods.raw_set(name, method))?;
    methods.raw_set(
        "copy",
        shared.function(lua, |shared, lua, this| {
            shared.export(lua, receiver("copy", &this)?, Purpose::Keep)
        })?,
    )?;
    methods.raw_set(
        "equals",
        shared.function(lua, |shared, lua, (this, other)| shared.equals(lua, &this, other))?,
    )?;
    offer(
        lua,
        "path_of",
        shared.function(lua, |shared, lua, this: Value| {
            let handle = as_handle(&this).ok_or_else(|| wrong("path_of", "a `self`", &this))?;
            shared.watchdog.check_time(lua)?;
            shared.with(|session| Ok(session.builder.path_to(session.handles.get(handle)?.key)))
        })?,
    )?;
    #[cfg(feature = "glam")]
    if shared.schema.is_spatial(shared.value_type) {
        let paths = paths.clone();
        let position = shared
            .function(lua, move |shared, lua, node| shared.world_position(lua, &paths, &node))?;
        methods.raw_set("world_position", &position)?;
        offer(lua, "world_position", position)?;
    }
    Ok(methods)
}

fn as_handle(value: &Value) -> Option<LightUserData> {
    value.as_light_userdata().filter(|&it| Handles::is_handle(it))
}

fn receiver(method: &str, this: &Value) -> Outcome<LightUserData> {
    as_handle(this).ok_or_else(|| {
        CallbackError::script(format!("call a method with a colon: `self:{method}(…)`"))
    })
}

impl<T: 'static> Shared<T> {
    /// Returns whether `view` has the built-in method `key`.
    pub(super) fn has_built_in(&self, view: &View, key: MemberId) -> bool {
        let ty = &self.schema[view.ty];
        let is_offered = match self.schema.keys[key].as_str() {
            "copy" | "equals" => true,
            "world_position" => view.ty == self.node,
            _ => ty.vector_kind.is_some(),
        };
        is_offered && ty.fields.iter().all(|field| field.key != key)
    }

    /// Returns what is behind a view, in plain Lua values.
    pub(super) fn export(
        &self,
        lua: &Lua,
        handle: LightUserData,
        purpose: Purpose,
    ) -> Outcome<Value> {
        self.with(|session| {
            let view = session.handles.get(handle)?;
            Ok(self.schema.export(
                view.ty,
                self.value(&mut session.builder, view)?,
                purpose,
                lua,
            )?)
        })
    }

    fn equals(&self, lua: &Lua, this: &Value, other: Value) -> Outcome<bool> {
        let this = receiver("equals", this)?;
        let ty = self.with(|session| Ok(session.handles.get(this)?.ty))?;
        let plain = |value: Value| {
            as_handle(&value).map_or(Ok(value), |it| self.export(lua, it, Purpose::Show))
        };
        self.schema.are_equal(ty, &self.export(lua, this, Purpose::Show)?, other, &plain, lua)
    }

    #[cfg(feature = "glam")]
    fn world_position(&self, lua: &Lua, paths: &PathValues, node: &Value) -> Outcome<Value> {
        self.watchdog.check_time(lua)?;
        let key = match as_handle(node) {
            Some(handle) => self.with(|session| Ok(session.handles.get(handle)?.key))?,
            None => {
                let path = paths.path("world_position", node)?;
                self.with(|session| Ok(session.builder.find(path)?.key))?
            }
        };
        self.with(|session| {
            Ok(self.schema.world_position(self.value_type, session.builder.store(), key, lua)?)
        })
    }
}
