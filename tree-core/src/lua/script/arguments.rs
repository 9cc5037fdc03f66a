//! Reads the arguments of a verb: names, paths and blocks.

use mlua::{Function, Lua, Value};

use super::session::Shared;
use crate::error::{Error, ErrorKind};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::values::{PathArgument, describe_value, name_of};
use crate::name::{Name, checked_name};
use crate::path::Segments;

#[cold]
pub(crate) fn wrong(verb: &str, expected: &str, got: &Value) -> CallbackError {
    CallbackError::script(format!("`{verb}` expected {expected}, got {}", describe_value(got)))
}

#[inline]
pub(super) fn block(verb: &str, value: Value) -> Outcome<Function> {
    match value {
        Value::Function(block) => Ok(block),
        other => Err(wrong(verb, "a function as its block", &other)),
    }
}

#[inline]
pub(super) fn no_more(verb: &str, extra: &Value) -> Outcome<()> {
    if extra.is_nil() { Ok(()) } else { Err(wrong(verb, "no further argument", extra)) }
}

#[inline]
pub(super) fn path(verb: &str, value: &Value) -> Outcome<PathArgument> {
    let expected =
        if value.is_light_userdata() { "a path (the current node is `here`)" } else { "a path" };
    PathArgument::read(value)?.ok_or_else(|| wrong(verb, expected, value))
}

/// Reads the name in `create(name)`.
#[inline]
pub(super) fn name(value: &Value) -> Outcome<Name> {
    if let Some(name) = name_of(value)? {
        let (is_absolute, mut names) = Segments::new(name.as_str());
        if value.is_string()
            && (is_absolute || !matches!(names.next(), Some(Ok(first)) if first == name.as_str()))
        {
            let quoted = describe_value(value);
            let message = format!(
                "{quoted} would not read back as one name; to use it as one, write \
                     `create(here[{quoted}])`, and to create further down, use `with`"
            );
            return Err(Error::new(ErrorKind::InvalidName, message).into());
        }
        return Ok(name);
    }
    let Some(path @ PathArgument::Value(..)) = PathArgument::read(value)? else {
        return Err(wrong("create", "a name or a block", value));
    };
    let path = path.to_path()?;
    match path.names().collect::<Vec<_>>()[..] {
        [name] if !path.is_absolute() => Ok(checked_name(&name)?),
        _ => {
            let message = format!("`create` takes one name, and `{path}` is a path; use `with`");
            Err(Error::new(ErrorKind::InvalidName, message).into())
        }
    }
}

impl<T> Shared<T> {
    /// Reads the argument of a verb that takes only a path. Such a verb may take long, so this also
    /// reads the clock.
    #[inline]
    pub(super) fn only_path(
        &self,
        verb: &str,
        (path, extra): (Value, Value),
        lua: &Lua,
    ) -> Outcome<PathArgument> {
        let path = self::path(verb, &path)?;
        no_more(verb, &extra)?;
        self.watchdog.check_time(lua).map(|()| path)
    }

    pub(super) fn move_arguments(
        &self,
        verb: &str,
        (path, parent, extra): (Value, Value, Value),
        lua: &Lua,
    ) -> Outcome<(PathArgument, PathArgument)> {
        Ok((self::path(verb, &path)?, self.only_path(verb, (parent, extra), lua)?))
    }
}
