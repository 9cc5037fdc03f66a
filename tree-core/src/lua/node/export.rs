//! Copies a whole value from Rust to Lua.

use std::any::Any;

use mlua::{Function, Lua, Table, Value};

use super::schema::{Form, KIND, Schema, Type, TypeIndex};

/// What a value is turned into Lua for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Show,
    /// For a script to keep, and perhaps to write back. Its tables are marked as [copies](Metatables::copy).
    Keep,
    /// To be written elsewhere at once. `None` is a null and not `nil`, which a table would lose.
    Copy,
}

/// The metatables of exported values. A Lua state keeps this as app data.
pub(crate) struct Metatables {
    /// By [`Type::vector_kind`].
    pub(crate) vectors: Table,
    /// Marks a table that has all fields of a value. When it is written, its read-only fields are
    /// passed over, and an optional field that it lacks becomes `None`.
    pub(crate) copy: Table,
    /// Turns any kind of vector into a vector value.
    pub(crate) to_value: Function,
}

impl Metatables {
    fn pick(ty: &Type, purpose: Purpose, lua: &Lua) -> mlua::Result<Option<Table>> {
        match (lua.app_data_ref::<Self>(), ty.vector_kind) {
            (Some(all), Some(kind)) => all.vectors.raw_get(kind),
            (Some(all), None) if purpose == Purpose::Keep => {
                // A script can reach this table, and a `__gc` handler would run outside the limits.
                all.copy.raw_set("__gc", Value::Nil)?;
                Ok(Some(all.copy.clone()))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn is_copy(metatable: &Table, lua: &Lua) -> bool {
        lua.app_data_ref::<Self>().is_some_and(|all| all.copy == *metatable)
    }

    /// Returns whether `metatable` is that of a `vec2` or a `vec3`.
    pub(super) fn is_short_vector(metatable: &Table, lua: &Lua) -> bool {
        let Some(all) = lua.app_data_ref::<Self>() else { return false };
        let is_it = |kind| all.vectors.raw_get::<Table>(kind).is_ok_and(|it| it == *metatable);
        is_it("vec2") || is_it("vec3")
    }

    /// Replaces Luau's `vector` with a vector value. `mlua` can name that type only on Luau.
    #[inline]
    pub(super) fn unless_native(value: Value, lua: &Lua) -> mlua::Result<Value> {
        if value.type_name() != "vector" {
            return Ok(value);
        }
        let convert = lua.app_data_ref::<Self>().map(|all| all.to_value.clone());
        convert.map_or(Ok(Value::Nil), |convert| convert.call(value))
    }
}

impl Schema {
    /// Returns a copy of `target` in plain Lua values.
    pub(crate) fn export(
        &self,
        index: TypeIndex,
        target: &mut dyn Any,
        purpose: Purpose,
        lua: &Lua,
    ) -> mlua::Result<Value> {
        let ty = &self[index];
        match &ty.form {
            Form::Leaf(leaf) => return (leaf.get)(target, lua),
            Form::Wrapper(wrapper) => {
                let part = self.project(target, wrapper.at);
                let none = if purpose == Purpose::Copy { Value::NULL } else { Value::Nil };
                return part
                    .map_or(Ok(none), |part| self.export(wrapper.inner, part, purpose, lua));
            }
            Form::Record | Form::Vector => {}
        }
        let variant = ty.variant_of(target);
        let kind = lua.pack(variant.map(|at| ty.variants[at].name.as_str()))?;
        if ty.is_plain_enum() {
            return Ok(kind);
        }
        let table = lua.create_table_with_capacity(0, ty.fields.len())?;
        if variant.is_some() {
            table.raw_set(KIND, kind)?;
        }
        for field in ty.fields_of(variant) {
            if let Some(part) = self.project(target, field.at) {
                let value = self.export(field.ty, part, purpose, lua)?;
                table.raw_set(self.lua_key(field.key, lua)?, value)?;
            }
        }
        if purpose != Purpose::Copy {
            table.set_metatable(Metatables::pick(ty, purpose, lua)?)?;
        }
        Ok(Value::Table(table))
    }

    /// Returns a member's name as a table's key. Those of arrays and tuples are numbers.
    pub(crate) fn lua_key(&self, key: super::MemberId, lua: &Lua) -> mlua::Result<Value> {
        match self.keys[key].parse::<u32>() {
            Ok(number) => lua.pack(number),
            Err(_) => lua.pack(self.keys[key].as_str()),
        }
    }
}
