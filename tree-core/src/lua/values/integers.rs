//! Integers, which cross in both directions exactly or not at all.
//!
//! Lua 5.4 has no number for most of a `u64`'s upper half, and older backends have none for most
//! integers above 2⁵³. Such a value is a [`LargeInteger`] in Lua.

use std::cmp::Ordering;

use mlua::{AnyUserData, Lua, MetaMethod, Table, UserData, UserDataMethods, Value};

use super::weak::weak_table;

/// It can be copied, compared and printed. Arithmetic would round it, and is an error.
#[derive(Clone, Copy)]
struct LargeInteger(i128);

/// Returns the value of a [`LargeInteger`].
pub(crate) fn large_integer(value: &Value) -> Option<i128> {
    value.as_userdata()?.borrow::<LargeInteger>().ok().map(|large| large.0)
}

#[inline]
#[allow(clippy::cast_possible_truncation, reason = "it saturates, and no field is that wide")]
pub(crate) fn whole(value: &Value) -> Option<i128> {
    match *value {
        Value::Integer(number) => Some(number.into()),
        Value::Number(number) if number.fract() == 0.0 => Some(number as i128),
        _ => large_integer(value),
    }
}

#[inline]
pub(crate) fn integer_to_lua(number: i128, lua: &Lua) -> mlua::Result<Value> {
    match i64::try_from(number) {
        Ok(small) if small.unsigned_abs() <= 1 << 53 => lua.pack(small),
        _ => large_to_lua(number, lua),
    }
}

#[cold]
fn large_to_lua(number: i128, lua: &Lua) -> mlua::Result<Value> {
    match mlua::Integer::try_from(number) {
        Ok(integer) if has_integers(lua)? => Ok(Value::Integer(integer)),
        _ => intern(number, lua).map(Value::UserData),
    }
}

/// Returns the one userdata that stands for `number`, so that it works as a table's key.
fn intern(number: i128, lua: &Lua) -> mlua::Result<AnyUserData> {
    const REGISTRY_KEY: &str = "tree-core.large-integers";
    let in_use = match lua.named_registry_value::<Option<Table>>(REGISTRY_KEY)? {
        Some(in_use) => in_use,
        None => {
            let in_use = weak_table(lua, "v")?;
            lua.set_named_registry_value(REGISTRY_KEY, &in_use)?;
            in_use
        }
    };
    if let Some(known) = in_use.raw_get(number.to_string())? {
        return Ok(known);
    }
    let new = lua.create_userdata(LargeInteger(number))?;
    in_use.raw_set(number.to_string(), &new).map(|()| new)
}

/// Whether the backend has integers of its own. A backend with only floats rounds this odd number
/// to an even one.
fn has_integers(lua: &Lua) -> mlua::Result<bool> {
    const ODD: i64 = (1 << 53) + 1;
    Ok(lua.create_sequence_from([ODD])?.raw_get::<i64>(1)? == ODD)
}

impl UserData for LargeInteger {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(this.0.to_string()));
        methods.add_meta_function(MetaMethod::Concat, |lua, (a, b): (Value, Value)| {
            let text = |value: Value| match large_integer(&value) {
                Some(number) => Ok(number.to_string().into_bytes()),
                None => lua.unpack::<mlua::LuaString>(value).map(|text| text.as_bytes().to_vec()),
            };
            lua.create_string([text(a)?, text(b)?].concat())
        });
        methods.add_meta_function(MetaMethod::Lt, |_, (a, b)| {
            Ok(compare(&a, &b)?.is_some_and(Ordering::is_lt))
        });
        methods.add_meta_function(MetaMethod::Le, |_, (a, b)| {
            Ok(compare(&a, &b)?.is_some_and(Ordering::is_le))
        });
        for operator in [
            "add", "sub", "mul", "div", "idiv", "mod", "pow", "unm", "band", "bor", "bxor", "shl",
            "shr", "bnot",
        ] {
            methods.add_meta_function(format!("__{operator}"), |_, (a, b): (Value, Value)| {
                let number = large_integer(&a).or_else(|| large_integer(&b)).unwrap_or_default();
                Err::<(), _>(mlua::Error::runtime(format!(
                    "{number} is too large for arithmetic in Lua; it can be copied, compared and printed"
                )))
            });
        }
    }
}

#[allow(clippy::cast_precision_loss, reason = "a float that is not whole is far smaller")]
fn compare(a: &Value, b: &Value) -> mlua::Result<Option<Ordering>> {
    let roughly = |value: &Value| match whole(value) {
        Some(number) => Ok(number as f64),
        None => value.as_number().ok_or_else(|| {
            mlua::Error::runtime(format!(
                "expected a number to compare, got a {}",
                value.type_name()
            ))
        }),
    };
    match (whole(a), whole(b)) {
        (Some(a), Some(b)) => Ok(Some(a.cmp(&b))),
        _ => Ok(roughly(a)?.partial_cmp(&roughly(b)?)),
    }
}
