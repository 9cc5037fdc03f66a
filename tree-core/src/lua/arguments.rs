//! Reads the arguments of a verb: names, paths and blocks.

use mlua::{BorrowedStr, Function, Value};

use super::fault::{CallbackError, Outcome};
use super::node::describe_value;
use super::paths::{PathValues, check_len, integer, text};
use crate::error::{Error, ErrorKind};
use crate::name::{Name, NameRef, checked_name};
use crate::path::{Path, Route, Sealed, Segments, Steps};

pub(super) enum PathArgument {
    Text(BorrowedStr),
    Integer([NameRef<'static>; 1]),
    Value(Path),
}

impl PathArgument {
    /// Returns whether the path is so long that following it takes much longer than checking the
    /// time limit.
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        match self {
            Self::Text(text) => text.len() > 256,
            Self::Integer(_) => false,
            Self::Value(path) => path.names().map(str::len).sum::<usize>() > 256,
        }
    }
}

impl Sealed for PathArgument {
    #[inline]
    fn route(&self) -> Route<'_> {
        match self {
            Self::Text(text) => Steps::Text(text).into(),
            Self::Integer(names) => Steps::Borrowed { absolute: false, names }.into(),
            Self::Value(path) => path.route(),
        }
    }
}

#[cold]
pub(super) fn wrong(verb: &str, expected: &str, got: &Value) -> CallbackError {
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

impl PathValues {
    #[inline]
    pub(super) fn path(&self, verb: &str, value: &Value) -> Outcome<PathArgument> {
        if let Some(text) = text(value)? {
            check_len(text.len())?;
            Ok(PathArgument::Text(text))
        } else if let Some(name) = integer(value)? {
            Ok(PathArgument::Integer([name]))
        } else if let Some(path) = self.read(value)? {
            Ok(PathArgument::Value(path))
        } else if value.is_light_userdata() {
            Err(wrong(verb, "a path (the current node is `here`)", value))
        } else {
            Err(wrong(verb, "a path", value))
        }
    }

    /// Reads the name in `create(name)`.
    #[inline]
    pub(super) fn name(&self, value: &Value) -> Outcome<Name> {
        if let Some(text) = text(value)? {
            let name = checked_name(&&*text)?;
            let (is_absolute, mut names) = Segments::new(&text);
            if is_absolute || !matches!(names.next(), Some(Ok(first)) if first == *text) {
                let quoted = describe_value(value);
                let message = format!(
                    "{quoted} would not read back as one name; to use it as one, write \
                     `create(here[{quoted}])`, and to create further down, use `with`"
                );
                return Err(Error::new(ErrorKind::InvalidName, message).into());
            }
            return Ok(name);
        }
        if let Some(name) = integer(value)? {
            return Ok(checked_name(&name)?);
        }
        let path = self.read(value)?.ok_or_else(|| wrong("create", "a name or a block", value))?;
        match path.names().collect::<Vec<_>>()[..] {
            [name] if !path.is_absolute() => Ok(checked_name(&name)?),
            _ => {
                let message =
                    format!("`create` takes one name, and `{path}` is a path; use `with`");
                Err(Error::new(ErrorKind::InvalidName, message).into())
            }
        }
    }
}
