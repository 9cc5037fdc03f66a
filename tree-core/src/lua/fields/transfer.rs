//! Copies a whole value from Lua to Rust.
//!
//! A write has two steps. The first reads and checks all of the Lua value, and the second, in
//! `write.rs`, changes the Rust one. So a table with one bad entry changes nothing, and may
//! mention the node itself.

use std::any::Any;
use std::fmt::Display;

use mlua::{MultiValue, Table, Value};
use tree_shared::Nearest;

use super::builtin::text;
use super::intake::{Intake, Origin, Purpose, each_entry, finite, not_a_proxy, text_len};
use super::rejection::Rejection;
use super::schema::{Collection, Field, Form, KIND, Schema, Type, TypeIndex};
use super::write::{Write, blank};
use crate::lua::data::Atom;
use crate::lua::failure::CallbackError;
use crate::lua::values::{VectorKind, describe_value, expected};

pub(crate) const ONE_PART_OF_A_ROTATION: &str = "a quaternion has four numbers that belong together, \
    and no angles; turn a transform with `rotate_x`, `rotate_y` or `rotate_z`";

impl Schema {
    pub(crate) fn prepare(
        &self,
        index: TypeIndex,
        value: Value,
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (ty, Intake { source, lua, .. }) = (&self[index], intake);
        Ok(match &ty.form {
            Form::Leaf(leaf) => {
                let is_endless = value.as_number().is_some_and(f64::is_infinite);
                if leaf.is_float && !(is_endless && intake.purpose == Purpose::Question) {
                    finite(&value)?;
                }
                source.charge(text_len(&value), lua)?;
                Write::Whole((leaf.make)(value, lua)?)
            }
            Form::Path => Write::Whole(Box::new(intake.path(&value)?)),
            Form::Reference => Write::Whole(Box::new(intake.id(&value)?)),
            Form::Data => Write::Whole(Box::new(intake.data(value)?)),
            Form::Wrapper(wrapper) if wrapper.is_optional && value.is_nil() => {
                Write::Whole(blank(ty)?)
            }
            Form::Wrapper(wrapper) => {
                let is_item = value.is_light_userdata() && self.cloner(index).is_some();
                match is_item.then(|| self.copy_view(index, &value, intake)).transpose()?.flatten()
                {
                    Some(copy) => copy,
                    None => Write::Wrapped(self.prepare(wrapper.inner, value, intake)?.into()),
                }
            }
            Form::Record | Form::Vector | Form::Collection(_) => {
                self.prepare_group(index, value, intake)?
            }
        })
    }

    fn prepare_group(
        &self,
        index: TypeIndex,
        mut value: Value,
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (ty, Intake { source, lua, .. }) = (&self[index], intake);
        if let Some(vector) = source.values().vectors.read(&value)? {
            if ty.normalize.is_some() && vector.kind.len() < VectorKind::Quat.len() {
                return Err(Rejection::Mismatch(ONE_PART_OF_A_ROTATION.to_owned()));
            }
            value = source.values().vectors.value(vector, lua)?;
        } else if intake.is_view(&value)? {
            match self.copy_view(index, &value, intake)? {
                Some(copy) => return Ok(copy),
                None => value = source.export_view(&value, lua)?,
            }
        }
        match (&ty.form, value) {
            (Form::Collection(collection), Value::Table(table)) => {
                self.prepare_items(ty, collection, &table, intake.for_item()).map(Write::Whole)
            }
            (Form::Collection(_), value) => Ok(expected("a table", &value)?),
            (_, Value::Table(table)) => {
                self.whole_rotation(index, self.prepare_parts(ty, &table, intake)?)
            }
            (_, value) if ty.variants.is_empty() => {
                Ok(expected(&format!("a table with fields of `{}`", ty.name), &value)?)
            }
            (_, kind) => {
                Ok(Write::Parts { variant: Some(variant(ty, &kind)?), fields: Vec::new() })
            }
        }
    }

    /// Lets a rotation be written only whole, and with the length 1. Any other length would scale.
    fn whole_rotation(&self, index: TypeIndex, write: Write) -> Result<Write, Rejection> {
        let (Some(normalize), Write::Parts { fields, .. }) = (self[index].normalize, &write) else {
            return Ok(write);
        };
        if fields.len() != self[index].fields.len() {
            return Err(Rejection::Mismatch(ONE_PART_OF_A_ROTATION.to_owned()));
        }
        let mut rotation = self.make(index, write)?;
        if !normalize(&mut *rotation) {
            return Err(Rejection::Mismatch(
                "four zeros are no quaternion; for no turn, write `{ 0, 0, 0, 1 }`".into(),
            ));
        }
        Ok(Write::Whole(rotation))
    }

    /// Returns a new item for the place `key` of a list or a map.
    pub(crate) fn new_item(
        &self,
        collection: &Collection,
        key: &Atom,
        value: Value,
        intake: Intake<'_>,
    ) -> Result<Box<dyn Any>, Rejection> {
        intake.source.charge(self.item_size(collection.item) + key.size(), intake.lua)?;
        self.make(collection.item, self.prepare(collection.item, value, intake.for_item())?)
    }

    fn prepare_items(
        &self,
        ty: &Type,
        collection: &Collection,
        table: &Table,
        intake: Intake<'_>,
    ) -> Result<Box<dyn Any>, Rejection> {
        not_a_proxy(table)?;
        let mut made = blank(ty)?;
        let mut add = |key: Atom, value| {
            let item = self.new_item(collection, &key, value, intake);
            let item = item.map_err(|why| why.inside(format_args!("[{key:?}]")))?;
            (collection.set)(&mut *made, &key, Some(item));
            Ok::<_, Rejection>(())
        };
        if collection.is_list {
            let (len, mut count) = (table.raw_len(), 0);
            each_entry(table, |key, _| {
                count += 1;
                let is_item = key.as_usize().is_some_and(|number| (1..=len).contains(&number));
                Ok(if is_item {
                    Ok(())
                } else {
                    expected("a list with no gap and no other key", &key)
                }?)
            })?;
            if count != len {
                return Err(Rejection::Mismatch("expected a list, got one with a gap".to_owned()));
            }
            (1..)
                .take(len)
                .try_for_each(|number| add(Atom::Integer(number), table.raw_get(number)?))?;
        } else {
            each_entry(table, |key, value| add(Atom::Text((*map_key(&key)?).into()), value))?;
        }
        Ok(made)
    }

    fn prepare_parts(
        &self,
        ty: &Type,
        table: &Table,
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (Intake { source, lua, .. }, is_enum) = (intake, !ty.variants.is_empty());
        let kind = || variant(ty, &source.index(table, lua.pack(KIND)?, lua)?);
        let (variant, metatable) = (is_enum.then(kind).transpose()?, table.metatable());
        let is_copy = metatable.as_ref() == Some(&source.values().copy_mark);
        let intake = if is_copy { Intake { origin: Origin::Copy, ..intake } } else { intake };
        if is_copy && intake.is_new_item && ty.has_hidden_fields {
            return Err(Rejection::Mismatch(format!(
                "a `:copy()` lacks the hidden fields of `{}`; move the item itself, or write a new table",
                ty.name
            )));
        }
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
            let field = &ty.fields[at];
            if !field.is_read_only {
                let write = self.prepare(field.ty, value, intake);
                fields.push((at, write.map_err(|why| why.inside(&self.keys[field.key]))?));
            } else if !is_copy || intake.purpose != Purpose::Node || intake.is_new_item {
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
                    let write = self.inherited(ty, (at, field), table, intake);
                    let write = write.map_err(|why| why.inside(&self.keys[field.key]))?;
                    fields.extend(write.map(|write| (at, write)));
                }
            }
        }
        Ok(Write::Parts { variant, fields })
    }

    /// Returns what `table` has through `__index` for a field, if it fits there.
    fn inherited(
        &self,
        ty: &Type,
        (at, field): (usize, &Field),
        table: &Table,
        intake: Intake<'_>,
    ) -> Result<Option<Write>, Rejection> {
        let Intake { source, lua, .. } = intake;
        let mut value = source.index(table, self.lua_key(field.key, lua)?, lua)?;
        if value.is_nil() && matches!(ty.form, Form::Vector) {
            value = source.index(table, lua.pack(at + 1)?, lua)?;
        }
        // A class may have something else under that name, such as a method `scale`.
        let may_be_unrelated = finite(&value).is_ok();
        match (!value.is_nil()).then(|| self.prepare(field.ty, value, intake)).transpose() {
            Err(Rejection::Mismatch(_)) if may_be_unrelated => Ok(None),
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
        intake: Intake<'_>,
    ) -> Result<Vec<Box<dyn Any>>, CallbackError> {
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
}

fn map_key(key: &Value) -> mlua::Result<mlua::BorrowedStr> {
    if key.is_string() { text(key) } else { expected("text as a key", key) }
}

pub(crate) fn key_name(key: &Value) -> String {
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
