//! How a message shows a Lua value.

use mlua::Value;

use super::integers::large_integer;
use super::references::Reference;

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
        Value::UserData(data) if data.is::<Reference>() => "a reference".to_owned(),
        Value::UserData(data) if data.type_name().is_ok_and(|name| name == "path") => {
            "a path".to_owned()
        }
        other => large_integer(other)
            .map_or_else(|| format!("a {}", other.type_name()), |number| number.to_string()),
    }
}

#[cold]
pub(crate) fn expected<R>(what: &str, got: &Value) -> mlua::Result<R> {
    Err(mlua::Error::runtime(format!("expected {what}, got {}", describe_value(got))))
}
