//! Copies a value from Rust to Lua.

use std::any::Any;

use mlua::{Lua, Value};

use super::schema::{Form, KIND, Schema, Type, TypeIndex, cast};
use crate::id::NodeId;
use crate::lua::data::{Atom, Content, Data};
use crate::lua::values::{Values, Vector, integer_to_lua};
use crate::path::{Path, Start};

/// What making a Lua value needs.
#[derive(Clone, Copy)]
pub(crate) struct Outlet<'a> {
    pub(crate) lua: &'a Lua,
    pub(crate) values: &'a Values,
    /// The script's `root`.
    pub(crate) root: Option<NodeId>,
    /// Whether the value is a Rust function's result, and not a copy of a part of a node.
    pub(crate) is_result: bool,
}

/// What a script finds in a place of a node.
pub(crate) enum Seen {
    Plain(Value),
    Path(Path),
    Vector(Vector),
    /// A group of fields, a list or a map.
    Group,
    /// A table of a `Data`.
    Table,
}

impl Outlet<'_> {
    fn path(self, path: &Path) -> mlua::Result<Value> {
        if self.root.map(Start::Node) == Some(path.start()) {
            return self.path(&path.clone().starting_at(Start::Root));
        }
        self.values.path_value(path, self.lua)
    }

    pub(crate) fn atom(self, atom: &Atom) -> mlua::Result<Value> {
        match atom {
            Atom::Integer(number) => integer_to_lua((*number).into(), self.lua),
            Atom::Unsigned(number) => integer_to_lua((*number).into(), self.lua),
            Atom::Number(number) => Ok(Value::Number(number.get())),
            Atom::Text(text) => self.lua.pack(&**text),
            Atom::Boolean(flag) => Ok(Value::Boolean(*flag)),
            Atom::Reference(id) => self.values.references.value(*id, self.lua),
            Atom::Path(path) => self.path(path),
        }
    }

    pub(crate) fn look_at_data(self, data: &Data) -> mlua::Result<Seen> {
        Ok(match &data.0 {
            Content::Nil => Seen::Plain(Value::Nil),
            Content::Atom(Atom::Path(path)) => Seen::Path(Path::clone(path)),
            Content::Atom(atom) => Seen::Plain(self.atom(atom)?),
            Content::Table(_) => Seen::Table,
            Content::Vector(kind, parts) => {
                let part = |at: usize| {
                    if at < kind.len() { Value::Number(parts[at].get()) } else { Value::Nil }
                };
                Seen::Vector(Vector { kind: *kind, parts: std::array::from_fn(part) })
            }
        })
    }

    fn data(self, data: &Data) -> mlua::Result<Value> {
        self.finish(self.look_at_data(data)?, || {
            let table = self.lua.create_table()?;
            for (key, value) in data.entries() {
                table.raw_set(self.atom(key)?, self.data(value)?)?;
            }
            Ok(Value::Table(table))
        })
    }

    /// Returns what has been seen, or the result of `whole` if that has parts of its own.
    fn finish(
        self,
        seen: Seen,
        whole: impl FnOnce() -> mlua::Result<Value>,
    ) -> mlua::Result<Value> {
        match seen {
            Seen::Plain(value) => Ok(value),
            Seen::Path(path) => self.path(&path),
            Seen::Vector(vector) => self.values.vectors.value(vector, self.lua),
            Seen::Group | Seen::Table => whole(),
        }
    }
}

impl Schema {
    /// Returns what a script finds in `value`, whose type is `index`.
    #[inline]
    pub(crate) fn look(
        &self,
        index: TypeIndex,
        value: &mut dyn Any,
        outlet: Outlet<'_>,
    ) -> mlua::Result<Seen> {
        let (inner, lua) = (self.innermost(index), outlet.lua);
        let Some(value) = self.unwrap(index, value, inner) else {
            return Ok(Seen::Plain(Value::Nil));
        };
        let ty = &self[inner];
        Ok(Seen::Plain(match &ty.form {
            Form::Leaf(leaf) => (leaf.get)(value, lua)?,
            Form::Reference => outlet.values.references.value(*cast(value), lua)?,
            Form::Data => return outlet.look_at_data(cast(value)),
            // A field that was never set holds the path `self`, which would mean the reader's own node.
            Form::Path if *cast::<Path>(value) == Path::default() && !outlet.is_result => {
                Value::Nil
            }
            Form::Path => return Ok(Seen::Path(cast::<Path>(value).clone())),
            _ if ty.is_plain_enum() => ty.kind_of(value, lua)?,
            _ => return Ok(self.vector(ty, value, lua)?.map_or(Seen::Group, Seen::Vector)),
        }))
    }

    /// Returns the numbers of `value`, if `ty` is a vector.
    #[inline]
    pub(crate) fn vector(
        &self,
        ty: &Type,
        value: &mut dyn Any,
        lua: &Lua,
    ) -> mlua::Result<Option<Vector>> {
        let Some(kind) = ty.vector_kind else { return Ok(None) };
        let mut parts = [const { Value::Nil }; 4];
        for (part, field) in parts.iter_mut().zip(&ty.fields) {
            let Some(number) = self.project(value, field.at) else { continue };
            if let Some(&single) = number.downcast_ref::<f32>() {
                *part = Value::Number(single.into());
            } else if let Form::Leaf(leaf) = &self[field.ty].form {
                *part = (leaf.get)(number, lua)?;
            }
        }
        Ok(Some(Vector { kind, parts }))
    }

    /// Returns a copy of `value` in plain Lua values.
    pub(crate) fn export(
        &self,
        index: TypeIndex,
        value: &mut dyn Any,
        outlet: Outlet<'_>,
    ) -> mlua::Result<Value> {
        outlet.finish(self.look(index, value, outlet)?, || {
            let inner = self.innermost(index);
            let Some(value) = self.unwrap(index, value, inner) else { return Ok(Value::Nil) };
            self.export_parts(&self[inner], value, outlet)
        })
    }

    fn export_parts(
        &self,
        ty: &Type,
        value: &mut dyn Any,
        outlet: Outlet<'_>,
    ) -> mlua::Result<Value> {
        let Outlet { lua, values, .. } = outlet;
        if matches!(ty.form, Form::Data) {
            return outlet.data(cast(value));
        }
        let table = lua.create_table_with_capacity(0, ty.fields.len())?;
        if let Form::Collection(collection) = &ty.form {
            for key in (collection.keys)(value) {
                let Some(item) = (collection.get)(value, &key) else { continue };
                table.raw_set(outlet.atom(&key)?, self.export(collection.item, item, outlet)?)?;
            }
            return Ok(Value::Table(table));
        }
        if !ty.variants.is_empty() {
            table.raw_set(KIND, ty.kind_of(value, lua)?)?;
        }
        for field in &ty.fields {
            let Some(part) = self.project(value, field.at) else { continue };
            table.raw_set(self.lua_key(field.key, lua)?, self.export(field.ty, part, outlet)?)?;
        }
        if !outlet.is_result {
            // A script can reach this table, and a `__gc` handler would run outside the limits.
            values.copy_mark.raw_set("__gc", Value::Nil)?;
            table.set_metatable(Some(values.copy_mark.clone()))?;
        }
        Ok(Value::Table(table))
    }
}

impl Type {
    /// Returns the name of the variant of `value`.
    pub(crate) fn kind_of(&self, value: &mut dyn Any, lua: &Lua) -> mlua::Result<Value> {
        lua.pack(self.variant_of(value).map(|at| self.variants[at].name.as_str()))
    }
}
