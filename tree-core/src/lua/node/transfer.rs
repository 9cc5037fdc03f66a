//! Copies whole values between Lua and Rust.
//!
//! A write has two steps. The first reads and checks all of the Lua value, and the second changes
//! the Rust one. So a table with one bad entry changes nothing, and may mention the node itself.

use std::any::Any;
use std::fmt::Display;

use mlua::{IntoLua, LightUserData, Lua, MultiValue, Table, Value};
use tree_shared::Nearest;

use super::schema::{Field, Form, KIND, Schema, Type, TypeIndex};
use crate::error::ErrorKind;
use crate::lua::fault::{Fault, explain};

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

impl Why {
    #[cold]
    pub(crate) fn blame(self, what: impl Display) -> Fault {
        match self {
            Self::Mismatch(why) => Fault::script(format!("{what}: {why}")),
            Self::Fault(fault) => fault,
        }
    }
}

/// What a value is turned into Lua for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Show,
    /// To be written elsewhere. Read-only fields are left out, and `None` is a null and not `nil`,
    /// which a table would lose.
    Copy,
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
        other => super::large_integer(other)
            .map_or_else(|| format!("a {}", other.type_name()), |number| number.to_string()),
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
            (Form::Wrapper(wrapper), value)
                if wrapper.is_optional && (value.is_nil() || value.is_null()) =>
            {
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
        table: &Table,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Write, Why> {
        let is_enum = !ty.variants.is_empty();
        let variant = is_enum.then(|| variant(ty, &lookup(table, KIND)?)).transpose()?;
        if let Some(why) = ty.whole_list
            && (1..ty.fields.len()).contains(&table.raw_len())
        {
            return Err(Why::Mismatch(why.to_owned()));
        }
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
            fields.push((at, self.prepare_field(&ty.fields[at], value, source, lua)?));
        }
        if table.metatable().is_some() {
            for (at, field) in ty.fields.iter().enumerate() {
                let is_wanted = !field.is_read_only
                    && (field.variant.is_none() || field.variant == variant)
                    && fields.iter().all(|(given, _)| *given != at);
                if is_wanted {
                    fields.extend(
                        self.inherited(ty, at, table, source, lua)?.map(|write| (at, write)),
                    );
                }
            }
        }
        Ok(Write::Parts { variant, fields })
    }

    fn prepare_field(
        &self,
        field: &Field,
        value: Value,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Write, Why> {
        self.prepare(field.ty, value, source, lua).map_err(|why| match why {
            Why::Mismatch(why) => Why::Mismatch(format!("in `{}`: {why}", self.keys[field.key])),
            fault @ Why::Fault(_) => fault,
        })
    }

    /// Returns what `table` has through `__index` for the field `ty.fields[at]`, if it fits there. A class
    /// may have something else under that name, such as a method `scale`.
    fn inherited(
        &self,
        ty: &Type,
        at: usize,
        table: &Table,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Option<Write>, Why> {
        let field = &ty.fields[at];
        let mut value = lookup(table, self.lua_key(field.key, lua)?)?;
        if value.is_nil() && matches!(ty.form, Form::Vector) {
            value = lookup(table, at + 1)?;
        }
        match (!value.is_nil()).then(|| self.prepare(field.ty, value, source, lua)).transpose() {
            Err(Why::Mismatch(_)) => Ok(None),
            prepared => prepared,
        }
    }

    /// The arguments that a script has given to `callee`, as Rust values of the types `parameters`.
    pub(crate) fn arguments(
        &self,
        callee: &dyn Display,
        parameters: &[TypeIndex],
        mut given: MultiValue,
        source: &mut dyn Source,
        lua: &Lua,
    ) -> Result<Vec<Box<dyn Any>>, Fault> {
        let (takes, got) = (parameters.len(), given.len());
        if got > takes {
            return Err(Fault::script(format!(
                "too many arguments: {callee} takes {takes}, and got {got}"
            )));
        }
        let argument = |(&ty, number): (&TypeIndex, usize)| {
            let write = self.prepare(ty, given.pop_front().unwrap_or_default(), source, lua);
            let made = write.and_then(|write| self.make(ty, write));
            made.map_err(|why| why.blame(format_args!("argument {number} of {callee}")))
        };
        parameters.iter().zip(1..).map(argument).collect()
    }

    /// Writes over `slot`. Fields that the Lua value did not mention keep their values.
    pub(crate) fn write(
        &self,
        index: TypeIndex,
        slot: &mut dyn Any,
        write: Write,
    ) -> Result<(), Why> {
        let write = self.settle(index, slot, write)?;
        self.apply(index, slot, write);
        Ok(())
    }

    /// Makes each value that will replace a whole part of `slot`, which is all that can still fail.
    fn settle(&self, index: TypeIndex, slot: &mut dyn Any, write: Write) -> Result<Write, Why> {
        let ty = &self[index];
        match (write, &ty.form) {
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => match self.project(slot, wrapper.at)
            {
                Some(part) => Ok(Write::Wrapped(self.settle(wrapper.inner, part, *inner)?.into())),
                None => self.make(index, Write::Wrapped(inner)).map(Write::Whole),
            },
            (Write::Parts { variant, fields }, _) if variant == ty.variant_of(slot) => {
                let mut settled = Vec::new();
                for (at, write) in fields {
                    if let Some(part) = self.project(slot, ty.fields[at].at) {
                        settled.push((at, self.settle(ty.fields[at].ty, part, write)?));
                    }
                }
                Ok(Write::Parts { variant, fields: settled })
            }
            (write, _) => self.make(index, write).map(Write::Whole),
        }
    }

    fn apply(&self, index: TypeIndex, slot: &mut dyn Any, settled: Write) {
        let ty = &self[index];
        let mut apply_to = |at, index, write| {
            if let Some(part) = self.project(slot, at) {
                self.apply(index, part, write);
            }
        };
        match (settled, &ty.form) {
            (Write::Whole(value), _) => (ty.assign)(slot, value),
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => {
                apply_to(wrapper.at, wrapper.inner, *inner);
            }
            (Write::Wrapped(_), _) => unreachable!("only a wrapper's value is wrapped"),
            (Write::Parts { fields, .. }, _) => {
                for (at, write) in fields {
                    apply_to(ty.fields[at].at, ty.fields[at].ty, write);
                }
            }
        }
    }

    fn make(&self, index: TypeIndex, write: Write) -> Result<Box<dyn Any>, Why> {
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
                for (at, write) in fields {
                    if let Some(part) = self.project(&mut *value, ty.fields[at].at) {
                        self.write(ty.fields[at].ty, part, write)?;
                    }
                }
                Ok(value)
            }
        }
    }

    /// A copy of `slot` in plain Lua values.
    pub(crate) fn export(
        &self,
        index: TypeIndex,
        slot: &mut dyn Any,
        purpose: Purpose,
        lua: &Lua,
    ) -> mlua::Result<Value> {
        let ty = &self[index];
        match &ty.form {
            Form::Leaf(leaf) => return (leaf.get)(slot, lua),
            Form::Wrapper(wrapper) => {
                let part = self.project(slot, wrapper.at);
                let none = if purpose == Purpose::Copy { Value::NULL } else { Value::Nil };
                return part
                    .map_or(Ok(none), |part| self.export(wrapper.inner, part, purpose, lua));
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
        for field in ty.fields_of(variant).filter(|it| purpose == Purpose::Show || !it.is_read_only)
        {
            if let Some(part) = self.project(slot, field.at) {
                let value = self.export(field.ty, part, purpose, lua)?;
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

/// Reads `table[key]`. A strict table says that it lacks a key by raising an error, so that is `nil`.
fn lookup(table: &Table, key: impl IntoLua) -> Result<Value, Why> {
    match table.get(key) {
        Err(error) if explain(&error, "").kind() != ErrorKind::Limit => Ok(Value::Nil),
        found => found.map_err(|error| Why::Fault(error.into())),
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
