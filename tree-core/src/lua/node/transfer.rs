//! Copies a whole value from Lua to Rust.
//!
//! A write has two steps. The first reads and checks all of the Lua value, and the second, in
//! `write.rs`, changes the Rust one. So a table with one bad entry changes nothing, and may
//! mention the node itself.

use std::any::Any;
use std::fmt::Display;

use mlua::{IntoLua, LightUserData, Lua, MultiValue, Table, Value};
use tree_shared::Nearest;

use super::export::Metatables;
use super::rejection::Rejection;
use super::schema::{Field, Form, KIND, Schema, Type, TypeIndex};
use super::write::{Write, blank};
use crate::error::ErrorKind;
use crate::lua::fault::{CallbackError, explain};
use crate::lua::paths::PathValues;
use crate::path::Path;

/// What the first step needs from the run that it is part of.
pub(crate) trait Source {
    /// Returns a plain copy of the fields behind a `self` or a part of one.
    fn copy_of(&self, handle: LightUserData, lua: &Lua) -> Result<Value, Rejection>;
    /// Fails if there is no room to call a script's `__index`.
    fn check_stack(&self) -> Result<(), Rejection>;
    /// Counts bytes of text that are copied out of Lua's heap.
    fn charge(&self, len: usize, lua: &Lua) -> Result<(), Rejection>;
}

/// What the first step works with.
#[derive(Clone, Copy)]
pub(crate) struct Intake<'a> {
    source: &'a dyn Source,
    lua: &'a Lua,
    /// Whether the value is for a Rust function, and not for a node.
    is_argument: bool,
    origin: Origin,
}

/// Where the value that is being read has come from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Script,
    /// The result of `:copy()`, which the script may have changed.
    Copy,
    /// A view, whose contents no script has touched.
    View,
}

#[inline]
pub(crate) fn text_len(value: &Value) -> usize {
    value.as_string().map_or(0, |text| text.as_bytes().len())
}

impl<'a> Intake<'a> {
    /// For a value that is written to a node.
    #[inline]
    pub(crate) fn for_node(source: &'a dyn Source, lua: &'a Lua) -> Self {
        Self { source, lua, is_argument: false, origin: Origin::Script }
    }

    /// Returns whether `value` may be a path that starts at `here`. A node takes one only if it came
    /// from Rust.
    #[inline]
    fn takes_here(self, value: &Value) -> bool {
        match self.origin {
            _ if self.is_argument => true,
            Origin::Script => false,
            Origin::Copy => PathValues::is_from_rust(value, self.lua),
            Origin::View => true,
        }
    }

    /// Refuses a table of ours whose keys could be mistaken for the fields of `ty`.
    fn check_kind(self, ty: &Type, table: &Table, metatable: &Table) -> Result<(), Rejection> {
        if PathValues::is_path_in(table, self.lua) {
            let why = format!("expected a table with fields of `{}`, got a path", ty.name);
            return Err(Rejection::Mismatch(why));
        }
        match ty.whole_list {
            Some(why) if Metatables::is_short_vector(metatable, self.lua) => {
                Err(Rejection::Mismatch(why.to_owned()))
            }
            _ => Ok(()),
        }
    }

    fn check_path(self, path: &Path, takes_here: bool) -> Result<(), Rejection> {
        if !takes_here && !path.is_absolute() {
            return Err(Rejection::Mismatch(format!(
                "`{path}` starts at `here`, and would mean another node later; start it at `root`, \
                 or use `path_of(self)`"
            )));
        }
        self.source
            .charge(path.names().map(|name| name.len() + size_of::<String>()).sum(), self.lua)
    }
}

/// Returns the text by which a message shows a value.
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
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (ty, Intake { source, lua, .. }) = (&self[index], intake);
        match (&ty.form, value) {
            (Form::Leaf(leaf), value) => {
                source.charge(text_len(&value), lua)?;
                let takes_here = intake.takes_here(&value);
                let made = (leaf.make)(value, lua)?;
                made.downcast_ref().map_or(Ok(()), |path| intake.check_path(path, takes_here))?;
                Ok(Write::Whole(made))
            }
            (Form::Wrapper(wrapper), value)
                if wrapper.is_optional && (value.is_nil() || value.is_null()) =>
            {
                Ok(Write::Whole(blank(ty)?))
            }
            (Form::Wrapper(wrapper), value) => {
                Ok(Write::Wrapped(Box::new(self.prepare(wrapper.inner, value, intake)?)))
            }
            (_, Value::LightUserData(handle)) => {
                let copy = source.copy_of(handle, lua)?;
                self.prepare(index, copy, Intake { origin: Origin::View, ..intake })
            }
            (_, Value::Table(table)) => self.prepare_parts(ty, &table, intake),
            (_, value) if ty.vector_kind == Some("vec3") && value.type_name() == "vector" => {
                self.prepare(index, Metatables::unless_native(value, lua)?, intake)
            }
            (_, value) if ty.variants.is_empty() => Err(Rejection::Mismatch(format!(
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
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (is_enum, metatable) = (!ty.variants.is_empty(), table.metatable());
        if let Some(metatable) = &metatable {
            intake.source.check_stack()?;
            intake.check_kind(ty, table, metatable)?;
        }
        let variant = is_enum.then(|| variant(ty, &lookup(table, KIND)?)).transpose()?;
        if let Some(why) = ty.whole_list
            && (1..ty.fields.len()).contains(&table.raw_len())
        {
            return Err(Rejection::Mismatch(why.to_owned()));
        }
        let is_copy = ty.vector_kind.is_none()
            && metatable.as_ref().is_some_and(|it| Metatables::is_copy(it, intake.lua));
        let intake = if is_copy { Intake { origin: Origin::Copy, ..intake } } else { intake };
        let mut fields = Vec::with_capacity(ty.fields.len());
        each_entry(table, |key, value| {
            let text = key.as_string().map(mlua::LuaString::as_bytes);
            let is_named = |name: &str| {
                text.as_ref().map_or_else(|| key_name(&key) == name, |text| *text == name)
            };
            if is_enum && is_named(KIND) {
                return Ok(());
            }
            let listed = key.as_usize().filter(|_| matches!(ty.form, Form::Vector));
            let found = (0..ty.fields.len()).find(|&at| {
                let field = &ty.fields[at];
                listed.map_or_else(|| is_named(&self.keys[field.key]), |number| number == at + 1)
                    && (field.variant.is_none() || field.variant == variant)
            });
            let at = found
                .ok_or_else(|| Rejection::Mismatch(self.no_such(ty, variant, &key_name(&key))))?;
            if !ty.fields[at].is_read_only {
                fields.push((at, self.prepare_field(&ty.fields[at], value, intake)?));
            } else if intake.origin == Origin::View {
                // An argument is a new value. It keeps the default only if Lua cannot make the field.
                if intake.is_argument {
                    fields.extend(
                        self.if_it_fits(ty.fields[at].ty, value, intake)?.map(|it| (at, it)),
                    );
                }
            } else if !is_copy || intake.is_argument {
                return Err(Rejection::Mismatch(format!("`{}` is read-only", key_name(&key))));
            }
            Ok(())
        })?;
        if metatable.is_some() && fields.len() < ty.fields.len() {
            for (at, field) in ty.fields.iter().enumerate() {
                let is_wanted = !field.is_read_only
                    && (field.variant.is_none() || field.variant == variant)
                    && fields.iter().all(|(given, _)| *given != at);
                if is_wanted && is_copy {
                    let none = self.prepare(field.ty, Value::Nil, intake);
                    fields.extend(none.ok().map(|write| (at, write)));
                } else if is_wanted {
                    fields.extend(self.inherited(ty, at, table, intake)?.map(|write| (at, write)));
                }
            }
        }
        Ok(Write::Parts { variant, fields })
    }

    fn prepare_field(
        &self,
        field: &Field,
        value: Value,
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        self.prepare(field.ty, value, intake).map_err(|why| match why {
            Rejection::Mismatch(why) => {
                Rejection::Mismatch(format!("in `{}`: {why}", self.keys[field.key]))
            }
            fault @ Rejection::CallbackError(_) => fault,
        })
    }

    /// Returns what `table` has through `__index` for the field `ty.fields[at]`, if it fits there. A class
    /// may have something else under that name, such as a method `scale`.
    fn inherited(
        &self,
        ty: &Type,
        at: usize,
        table: &Table,
        intake: Intake<'_>,
    ) -> Result<Option<Write>, Rejection> {
        let field = &ty.fields[at];
        let mut value = lookup(table, self.lua_key(field.key, intake.lua)?)?;
        if value.is_nil() && matches!(ty.form, Form::Vector) {
            value = lookup(table, at + 1)?;
        }
        if value.is_nil() { Ok(None) } else { self.if_it_fits(field.ty, value, intake) }
    }

    fn if_it_fits(
        &self,
        index: TypeIndex,
        value: Value,
        intake: Intake<'_>,
    ) -> Result<Option<Write>, Rejection> {
        match self.prepare(index, value, intake).map(Some) {
            Err(Rejection::Mismatch(_)) => Ok(None),
            prepared => prepared,
        }
    }

    /// Converts the arguments that a script has passed to `callee` into Rust values of the types
    /// `parameters`.
    pub(crate) fn arguments(
        &self,
        callee: &dyn Display,
        parameters: &[TypeIndex],
        mut given: MultiValue,
        source: &dyn Source,
        lua: &Lua,
    ) -> Result<Vec<Box<dyn Any>>, CallbackError> {
        let intake = Intake { is_argument: true, ..Intake::for_node(source, lua) };
        let (takes, got) = (parameters.len(), given.len());
        if got > takes {
            return Err(CallbackError::script(format!(
                "too many arguments: {callee} takes {takes}, and got {got}"
            )));
        }
        let argument = |(&ty, number): (&TypeIndex, usize)| {
            let write = self.prepare(ty, given.pop_front().unwrap_or_default(), intake);
            let made = write.and_then(|write| self.make(ty, write));
            made.map_err(|why| why.blame(format_args!("argument {number} of {callee}")))
        };
        parameters.iter().zip(1..).map(argument).collect()
    }

    /// Returns the message for a Lua key that a value of `ty` lacks.
    pub(crate) fn no_such_key(&self, ty: &Type, target: &mut dyn Any, key: &Value) -> String {
        self.no_such(ty, ty.variant_of(target), &key_name(key))
    }
}

/// Calls `visit` for each entry, up to the first failure. It takes half the time of `Table::pairs`.
fn each_entry(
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

/// Reads `table[key]`. A strict table raises an error for a key that it lacks, so an error counts
/// as `nil`.
fn lookup(table: &Table, key: impl IntoLua) -> Result<Value, Rejection> {
    match table.get(key) {
        Err(error) if explain(&error, "").kind() != ErrorKind::Limit => Ok(Value::Nil),
        found => found.map_err(|error| Rejection::CallbackError(error.into())),
    }
}

fn key_name(key: &Value) -> String {
    match key {
        Value::String(text) if text.as_bytes().len() < 256 => text.to_string_lossy(),
        other => describe_value(other),
    }
}

fn variant(ty: &Type, kind: &Value) -> Result<usize, Rejection> {
    let names = || ty.variants.iter().map(|variant| variant.name.as_str());
    let wanted = key_name(kind);
    names().position(|name| kind.is_string() && name == wanted).ok_or_else(|| {
        let mut nearest = Nearest::to(&wanted);
        names().for_each(|name| nearest.consider(name));
        let (list, got) = (names().collect::<Vec<_>>().join("\", \""), describe_value(kind));
        let what = if ty.is_plain_enum() { "" } else { "a `kind` that is " };
        Rejection::Mismatch(format!(
            "expected {what}one of \"{list}\", got {got}{}",
            nearest.hint()
        ))
    })
}
