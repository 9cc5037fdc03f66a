//! Copies whole values between Lua and Rust.
//!
//! A write has two steps. The first reads and checks all of the Lua value, and the second changes
//! the Rust one. So a table with one bad entry changes nothing, and may mention the node itself.

use std::any::Any;

use mlua::{LightUserData, Lua, Value};

use super::schema::{Form, KIND, Schema, Type, TypeIndex};
use crate::lua::fault::Fault;
use crate::name::Nearest;

/// Why a value was refused.
pub(crate) enum Why {
    Mismatch(String),
    Fault(Fault),
}

impl From<mlua::Error> for Why {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::RuntimeError(message) => Self::Mismatch(message),
            mlua::Error::MemoryError(_) => Self::Fault(error.into()),
            other => Self::Mismatch(other.to_string()),
        }
    }
}

/// What the first step needs from the run that it is part of.
pub(crate) trait Source {
    /// A plain copy of the writable fields behind a `self` or a part of one.
    fn copy_of(&mut self, handle: LightUserData, lua: &Lua) -> Result<Value, Why>;
    /// Counts a value that is about to be copied out of Lua's heap.
    fn charge(&mut self, value: &Value) -> Result<(), Why>;
}

/// A checked value on its way into Rust.
pub(crate) enum Write {
    Whole(Box<dyn Any>),
    Wrapped(Box<Write>),
    Parts { variant: Option<usize>, fields: Vec<(usize, Write)> },
}

/// A value as a message shows it.
pub(crate) fn describe_value(value: &Value) -> String {
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::String(text) => {
            let bytes = text.as_bytes();
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(40)]);
            format!("\"{start}{}\"", if bytes.len() > 40 { "…" } else { "" })
        }
        Value::LightUserData(_) => "a `self`".to_owned(),
        other => format!("a {}", other.type_name()),
    }
}

impl Schema {
    pub(crate) fn prepare(
        &self,
        index: TypeIndex,
        value: Value,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Write, Why> {
        let ty = &self[index];
        match (&ty.form, value) {
            (Form::Leaf(leaf), value) => {
                source.charge(&value)?;
                Ok(Write::Whole((leaf.make)(value, lua)?))
            }
            (Form::Wrapper(wrapper), Value::Nil) if wrapper.is_optional => {
                Ok(Write::Whole(blank(ty)?))
            }
            (Form::Wrapper(wrapper), value) => {
                Ok(Write::Wrapped(Box::new(self.prepare(wrapper.inner, value, source, lua)?)))
            }
            (_, Value::LightUserData(handle)) => {
                let copy = source.copy_of(handle, lua)?;
                self.prepare(index, copy, source, lua)
            }
            (_, Value::Table(table)) => self.prepare_parts(ty, &table, source, lua),
            (_, value) if ty.variants.is_empty() => Err(Why::Mismatch(format!(
                "expected a table with fields of `{}`, got {}",
                ty.name,
                describe_value(&value)
            ))),
            (_, kind) => {
                Ok(Write::Parts { variant: Some(variant(ty, &kind)?), fields: Vec::new() })
            }
        }
    }

    fn prepare_parts(
        &self,
        ty: &Type,
        table: &mlua::Table,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Write, Why> {
        let is_enum = !ty.variants.is_empty();
        let variant = is_enum.then(|| variant(ty, &table.raw_get(KIND)?)).transpose()?;
        let mut fields = Vec::new();
        for entry in table.pairs::<Value, Value>() {
            let (key, value) = entry?;
            let name = key_name(&key);
            if is_enum && name == KIND {
                continue;
            }
            let listed = key.as_usize().filter(|_| matches!(ty.form, Form::Vector));
            let found = (0..ty.fields.len()).find(|&at| {
                let field = &ty.fields[at];
                (listed == Some(at + 1) || self.keys[field.key] == name)
                    && (field.variant.is_none() || field.variant == variant)
            });
            let at = found.ok_or_else(|| Why::Mismatch(self.no_such(ty, variant, &name)))?;
            if ty.fields[at].is_read_only {
                return Err(Why::Mismatch(format!("`{name}` is read-only")));
            }
            let write =
                self.prepare(ty.fields[at].ty, value, source, lua).map_err(|why| match why {
                    Why::Mismatch(why) => Why::Mismatch(format!("in `{name}`: {why}")),
                    fault @ Why::Fault(_) => fault,
                });
            fields.push((at, write?));
        }
        Ok(Write::Parts { variant, fields })
    }

    /// Writes over `slot`. Fields that the Lua value did not mention keep their values.
    pub(crate) fn apply(
        &self,
        index: TypeIndex,
        slot: &mut dyn Any,
        write: Write,
    ) -> Result<(), Why> {
        let ty = &self[index];
        match (write, &ty.form) {
            (Write::Wrapped(inner), Form::Wrapper(wrapper))
                if self.project(slot, wrapper.at).is_some() =>
            {
                let part = self.project(slot, wrapper.at);
                part.map_or(Ok(()), |part| self.apply(wrapper.inner, part, *inner))
            }
            (Write::Parts { variant, fields }, _) if variant == ty.variant_of(slot) => {
                self.apply_parts(ty, slot, fields)
            }
            (write, _) => self.make(index, write).map(|value| (ty.assign)(slot, value)),
        }
    }

    fn apply_parts(
        &self,
        ty: &Type,
        slot: &mut dyn Any,
        fields: Vec<(usize, Write)>,
    ) -> Result<(), Why> {
        for (at, write) in fields {
            if let Some(part) = self.project(slot, ty.fields[at].at) {
                self.apply(ty.fields[at].ty, part, write)?;
            }
        }
        Ok(())
    }

    pub(crate) fn make(&self, index: TypeIndex, write: Write) -> Result<Box<dyn Any>, Why> {
        let ty = &self[index];
        match (write, &ty.form) {
            (Write::Whole(value), _) => Ok(value),
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => {
                Ok((wrapper.wrap)(self.make(wrapper.inner, *inner)?))
            }
            (Write::Wrapped(_), _) => unreachable!("only a wrapper's value is wrapped"),
            (Write::Parts { variant, fields }, _) => {
                let mut value =
                    variant.map_or_else(|| blank(ty), |at| Ok((ty.variants[at].make)()))?;
                self.apply_parts(ty, &mut *value, fields)?;
                Ok(value)
            }
        }
    }

    /// A copy of `slot` in plain Lua values, with those of its fields that `keep` accepts.
    pub(crate) fn export(
        &self,
        index: TypeIndex,
        slot: &mut dyn Any,
        keep: fn(&super::Field) -> bool,
        lua: &Lua,
    ) -> mlua::Result<Value> {
        let ty = &self[index];
        match &ty.form {
            Form::Leaf(leaf) => return (leaf.get)(slot, lua),
            Form::Wrapper(wrapper) => {
                let part = self.project(slot, wrapper.at);
                return part
                    .map_or(Ok(Value::Nil), |part| self.export(wrapper.inner, part, keep, lua));
            }
            Form::Record | Form::Vector => {}
        }
        let variant = ty.variant_of(slot);
        let kind = lua.pack(variant.map(|at| ty.variants[at].name.as_str()))?;
        if ty.is_plain_enum() {
            return Ok(kind);
        }
        let table = lua.create_table()?;
        table.raw_set(KIND, kind)?;
        for field in ty.fields_of(variant).filter(|field| keep(field)) {
            if let Some(part) = self.project(slot, field.at) {
                let value = self.export(field.ty, part, keep, lua)?;
                table.raw_set(self.lua_key(field.key, lua)?, value)?;
            }
        }
        Ok(Value::Table(table))
    }

    /// A member's name as a table's key. Those of arrays and tuples are numbers.
    pub(crate) fn lua_key(&self, key: super::Key, lua: &Lua) -> mlua::Result<Value> {
        match self.keys[key].parse::<u32>() {
            Ok(number) => lua.pack(number),
            Err(_) => lua.pack(self.keys[key].as_str()),
        }
    }

    /// Why a value of `ty` has no member under this Lua key.
    pub(crate) fn no_such_key(&self, ty: &Type, slot: &mut dyn Any, key: &Value) -> String {
        self.no_such(ty, ty.variant_of(slot), &key_name(key))
    }
}

fn key_name(key: &Value) -> String {
    match key {
        Value::String(text) if text.as_bytes().len() < 256 => text.to_string_lossy(),
        other => describe_value(other),
    }
}

fn blank(ty: &Type) -> Result<Box<dyn Any>, Why> {
    let why = || format!("Lua cannot make a `{}`, because it has no `Default`", ty.name);
    ty.blank.as_ref().map(|make| make()).ok_or_else(|| Why::Mismatch(why()))
}

fn variant(ty: &Type, kind: &Value) -> Result<usize, Why> {
    let names = || ty.variants.iter().map(|variant| variant.name.as_str());
    let wanted = key_name(kind);
    names().position(|name| kind.is_string() && name == wanted).ok_or_else(|| {
        let mut nearest = Nearest::to(&wanted);
        names().for_each(|name| nearest.consider(name));
        let (list, got) = (names().collect::<Vec<_>>().join("\", \""), describe_value(kind));
        let what = if ty.is_plain_enum() { "" } else { "a `kind` that is " };
        Why::Mismatch(format!("expected {what}one of \"{list}\", got {got}{}", nearest.hint()))
    })
}
