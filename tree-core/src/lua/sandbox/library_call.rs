//! The arguments and errors of a library function that is written in Rust, as Lua's own have them.

use std::fmt;

use mlua::{Integer, Lua, LuaString, MultiValue, Value};

use crate::lua::failure::{CallbackError, Outcome};

/// An error that a script sees as exactly this text.
#[derive(Debug)]
pub(super) struct LibraryError(pub(super) String);

impl fmt::Display for LibraryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LibraryError {}

/// Returns `message` after the place of the call, if that is in Lua code.
#[cold]
pub(super) fn library_error(lua: &Lua, message: impl fmt::Display) -> CallbackError {
    let place = lua.inspect_stack(1, |frame| {
        Some(format!("{}:{}: ", frame.source().short_src?, frame.current_line()?))
    });
    mlua::Error::external(LibraryError(format!("{}{message}", place.flatten().unwrap_or_default())))
        .into()
}

pub(super) struct Arguments<'a> {
    pub(super) lua: &'a Lua,
    /// The function's name, for a call that gives it none.
    pub(super) name: &'static str,
    pub(super) values: MultiValue,
}

/// Arguments are numbered from 1.
impl Arguments<'_> {
    #[inline]
    pub(super) fn get(&self, number: usize) -> &Value {
        self.values.get(number - 1).unwrap_or(&Value::Nil)
    }

    /// Takes an argument that is text or a number.
    #[inline]
    pub(super) fn take_text(&mut self, number: usize) -> Outcome<LuaString> {
        if !matches!(self.get(number), Value::String(_) | Value::Integer(_) | Value::Number(_)) {
            return Err(self.expected(number, "string"));
        }
        match std::mem::take(&mut self.values[number - 1]) {
            Value::String(text) => Ok(text),
            number => Ok(self.lua.unpack(number)?),
        }
    }

    #[inline]
    pub(super) fn integer_or(&self, number: usize, default: Integer) -> Outcome<Integer> {
        match self.get(number) {
            Value::Nil => Ok(default),
            Value::Integer(integer) => Ok(*integer),
            other => match self.lua.coerce_integer(other.clone())? {
                Some(integer) => Ok(integer),
                None if self.lua.coerce_number(other.clone())?.is_some() => {
                    Err(self.bad(number, "number has no integer representation"))
                }
                None => Err(self.expected(number, "number")),
            },
        }
    }

    #[cold]
    pub(super) fn expected(&self, number: usize, what: &str) -> CallbackError {
        let value = self.values.get(number - 1);
        let own_name =
            value.and_then(|it| it.as_table()?.metatable()?.raw_get::<LuaString>("__name").ok());
        let got = match (own_name, value) {
            (Some(name), _) => name.to_string_lossy(),
            (_, Some(Value::LightUserData(_))) => "light userdata".to_owned(),
            (_, value) => value.map_or("no value", type_name).to_owned(),
        };
        self.bad(number, &format!("{what} expected, got {got}"))
    }

    #[cold]
    fn bad(&self, number: usize, why: &str) -> CallbackError {
        let call = self.lua.inspect_stack(0, |frame| {
            let names = frame.names();
            (names.name.map(String::from), names.name_what == Some("method"))
        });
        let (name, is_method) = call.unwrap_or_default();
        let name = name.as_deref().unwrap_or(self.name);
        match number - usize::from(is_method) {
            0 => library_error(self.lua, format_args!("calling '{name}' on bad self ({why})")),
            number => {
                library_error(self.lua, format_args!("bad argument #{number} to '{name}' ({why})"))
            }
        }
    }
}

/// Returns what Lua's `type` does.
pub(super) fn type_name(value: &Value) -> &'static str {
    match value.type_name() {
        "integer" => "number",
        "lightuserdata" | "error" | "other" => "userdata",
        name => name,
    }
}
