//! How the standard types look from Lua. Nothing is coerced: `"3"` is no number, and `1.5` no integer.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{BorrowedStr, Function, MaybeSend, Table, Value};

use super::description::{Description, LuaNode};
use super::schema::{Form, cast};
use crate::id::NodeId;
use crate::lua::data::Data;
use crate::lua::values::{expected, integer_to_lua, large_integer, whole};
use crate::path::Path;

macro_rules! integers {
    ($($integer:ty),*) => {$(
        #[allow(clippy::cast_lossless, reason = "`usize` has no `From`")]
        impl LuaNode for $integer {
            fn describe(this: &mut Description<'_, Self>) {
                this.converts("integer", |&number, lua| integer_to_lua(number as i128, lua), |value, _| {
                    whole(&value).and_then(|number| number.try_into().ok()).map_or_else(
                        || expected(&format!("a whole number from {} to {}", Self::MIN, Self::MAX), &value),
                        Ok,
                    )
                });
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

macro_rules! floats {
    ($($float:ty),*) => {$(
        #[allow(clippy::cast_possible_truncation, clippy::cast_precision_loss, clippy::cast_lossless)]
        impl LuaNode for $float {
            fn describe(this: &mut Description<'_, Self>) {
                this.converts("number", |&number, _| Ok(Value::Number(number.into())), |value, _| {
                    match value {
                        Value::Integer(number) => Ok(number as Self),
                        Value::Number(number) if number.is_finite() == (number as Self).is_finite() => {
                            Ok(number as Self)
                        }
                        Value::Number(_) => expected(&format!("a number within ±{:e}", Self::MAX), &value),
                        _ => large_integer(&value).map_or_else(|| expected("a number", &value), |number| Ok(number as Self)),
                    }
                });
            }
        }
    )*};
}

floats!(f32, f64);

pub(super) fn text(value: &Value) -> mlua::Result<BorrowedStr> {
    match value {
        Value::String(text) => text.to_str().or_else(|_| expected("text in UTF-8", value)),
        _ => expected("text", value),
    }
}

macro_rules! texts {
    ($($text:ty),*) => {$(
        impl LuaNode for $text {
            fn describe(this: &mut Description<'_, Self>) {
                this.converts("string", |text, lua| lua.pack(&**text), |value, _| {
                    Ok(String::from(&*text(&value)?).into())
                });
                this.ty.held_bytes = Some(|text| cast::<Self>(text).len());
            }
        }
    )*};
}

texts!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>);

/// Scripts can read it, but have no `'static` text to write.
impl LuaNode for &'static str {
    fn describe(this: &mut Description<'_, Self>) {
        this.converts(
            "string",
            |&text, lua| lua.pack(text),
            |_, _| {
                Err(mlua::Error::runtime("it is read-only, because it is a `&'static str` in Rust"))
            },
        );
    }
}

macro_rules! plain {
    ($($ty:ty, $name:literal, $what:literal, $pattern:pat => $value:expr;)*) => {$(
        impl LuaNode for $ty {
            fn describe(this: &mut Description<'_, Self>) {
                this.converts($name, |this, lua| lua.pack(Self::clone(this)), |value, _| match value {
                    $pattern => Ok($value),
                    other => expected($what, &other),
                });
            }
        }
    )*};
}

plain! {
    bool, "boolean", "true or false", Value::Boolean(flag) => flag;
    Function, "function", "a function", Value::Function(function) => function;
    Table, "table", "a table", Value::Table(table) => table;
}

impl LuaNode for Value {
    fn describe(this: &mut Description<'_, Self>) {
        this.converts("any", |value, _| Ok(value.clone()), |value, _| Ok(value));
    }
}

impl LuaNode for () {
    fn describe(this: &mut Description<'_, Self>) {
        this.converts(
            "nil",
            |(), _| Ok(Value::Nil),
            |value, _| match value {
                Value::Nil => Ok(()),
                other => expected("nil", &other),
            },
        );
    }
}

/// `None` is `nil`.
impl<F: LuaNode> LuaNode for Option<F> {
    fn describe(this: &mut Description<'_, Self>) {
        this.starts_as(|| None).wrapper(Self::as_mut, Some, true);
    }
}

impl<S: Clone + MaybeSend + 'static> Description<'_, S> {
    /// Describes a type that the binding itself knows.
    pub(super) fn built_in(&mut self, name: &str, form: Form) -> &mut Self {
        (self.ty.name, self.ty.form) = (name.to_owned(), form);
        self.schema.allow_clones::<S>();
        self
    }
}

/// A script can store only a path that starts at `root`, since `here` would mean another node later. A
/// field that holds `Path::default()` reads as `nil`.
impl LuaNode for Path {
    fn describe(this: &mut Description<'_, Self>) {
        this.built_in("tree.Path", Form::Path);
        this.ty.held_bytes = Some(|path| cast::<Self>(path).size());
    }
}

/// A script sees a reference. It can also give a path, which is looked up at once.
impl LuaNode for NodeId {
    fn describe(this: &mut Description<'_, Self>) {
        this.built_in("tree.Reference", Form::Reference);
    }
}

impl LuaNode for Data {
    fn describe(this: &mut Description<'_, Self>) {
        this.built_in("any", Form::Data);
        this.ty.held_bytes = Some(|data| cast::<Self>(data).size());
    }
}
