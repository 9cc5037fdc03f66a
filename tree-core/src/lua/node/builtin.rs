//! How the standard types look from Lua. Nothing is coerced: `"3"` is no number, and `1.5` no integer.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{BorrowedStr, Function, Table, Value};

use super::schema::Form;
use super::{Description, LuaNode, describe_value, large_integer};

pub(super) fn expected<R>(what: &str, got: &Value) -> mlua::Result<R> {
    Err(mlua::Error::runtime(format!("expected {what}, got {}", describe_value(got))))
}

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

fn text(value: &Value) -> mlua::Result<BorrowedStr> {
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

/// The items are numbered from 1, as in Lua.
impl<F: LuaNode + Default, const N: usize> LuaNode for [F; N] {
    fn describe(this: &mut Description<'_, Self>) {
        this.ty.name = format!("Array{N}");
        this.ty.form = Form::Vector;
        this.starts_as(|| std::array::from_fn(|_| F::default()));
        for at in 0..N {
            this.add_field(&(at + 1).to_string(), None, move |items| items.get_mut(at));
        }
    }
}
