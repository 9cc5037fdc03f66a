//! Compares a Rust value with a Lua value, after converting the Lua value as a write to that field
//! would.

use mlua::{Lua, Value};

use super::schema::{Form, KIND, Schema, TypeIndex};
use crate::lua::failure::Outcome;

impl Schema {
    /// Returns whether `own` equals `other`. `own` is a Rust value of the type `index` that has
    /// been exported to Lua. `plain` turns any view or vector in `other` into plain Lua values.
    pub(crate) fn are_equal(
        &self,
        index: TypeIndex,
        own: &Value,
        other: Value,
        plain: &dyn Fn(Value) -> Outcome<Value>,
        lua: &Lua,
    ) -> Outcome<bool> {
        let (ty, other) = (&self[index], if own.is_table() { plain(other)? } else { other });
        match (&ty.form, own, other) {
            (_, own, other) if *own == other => Ok(true),
            // Through the field's type, so that `0.1` equals what an `f32` has made of it.
            (Form::Leaf(leaf), own, other) => match (leaf.make)(other, lua) {
                Ok(mut converted) => Ok(own.equals(&(leaf.get)(&mut *converted, lua)?)?),
                Err(_) => Ok(false),
            },
            (Form::Wrapper(wrapper), own, other) => {
                Ok(!own.is_nil() && self.are_equal(wrapper.inner, own, other, plain, lua)?)
            }
            (Form::Collection(_) | Form::Data, Value::Table(own), Value::Table(other)) => {
                let item = if let Form::Collection(it) = &ty.form { it.item } else { index };
                let mut entries = 0;
                for entry in own.pairs::<Value, Value>() {
                    let (key, own) = entry?;
                    entries += 1;
                    if !self.are_equal(item, &own, other.raw_get(key)?, plain, lua)? {
                        return Ok(false);
                    }
                }
                Ok(other.pairs::<Value, Value>().nth(entries).is_none())
            }
            (Form::Path | Form::Reference | Form::Data, own, other) => Ok(own.equals(&other)?),
            (_, Value::Table(own), Value::Table(other)) => {
                let kind: Value =
                    if ty.variants.is_empty() { Value::Nil } else { own.raw_get(KIND)? };
                let variant = ty
                    .variants
                    .iter()
                    .position(|it| kind.as_string().is_some_and(|kind| *kind == it.name));
                if variant.is_some() && kind != other.raw_get(KIND)? {
                    return Ok(false);
                }
                let mut entries = usize::from(variant.is_some());
                for (field, number) in ty.fields_of(variant).zip(1..) {
                    let key = self.lua_key(field.key, lua)?;
                    let given = match other.raw_get(&key)? {
                        Value::Nil if matches!(ty.form, Form::Vector) => {
                            other.raw_get::<Value>(number)?
                        }
                        given => given,
                    };
                    entries += usize::from(!given.is_nil());
                    if !self.are_equal(field.ty, &own.raw_get(key)?, given, plain, lua)? {
                        return Ok(false);
                    }
                }
                Ok(other.pairs::<Value, Value>().nth(entries).is_none())
            }
            _ => Ok(false),
        }
    }
}
