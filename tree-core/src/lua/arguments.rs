//! Reads the arguments of a verb: names, paths and blocks.

use mlua::{BorrowedStr, Function, Table, Value};

use super::fault::{Fault, Outcome};
use super::node::{describe_value, large_integer};
use crate::error::{Error, ErrorKind};
use crate::name::{AsName, Name, NameRef, checked_name};
use crate::path::{Path, Route, Sealed, Segments, Steps};

/// The longest path, in bytes. The copies that Rust makes of a path are outside Lua's own limit.
const MAX_PATH_LEN: usize = 1 << 20;

/// From each path value to its keys, after a first item that says whether it starts at `root`.
#[derive(Clone)]
pub(super) struct PathValues(pub(super) Table);

pub(super) enum PathArgument {
    Text(BorrowedStr),
    Integer([NameRef<'static>; 1]),
    Value(Path),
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
pub(super) fn wrong(verb: &str, expected: &str, got: &Value) -> Fault {
    Fault::script(format!("`{verb}` expected {expected}, got {}", describe_value(got)))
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

/// The name that a number stands for. A float counts only where it is exactly one integer.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "checked to be whole and small")]
fn integer(value: &Value) -> Outcome<Option<NameRef<'static>>> {
    use crate::name::Integer;
    match *value {
        Value::Integer(number) => Ok(Some(number.name())),
        Value::Number(number) if number.fract() == 0.0 && number.abs() <= 2_f64.powi(53) => {
            Ok(Some((number as i64).name()))
        }
        Value::Number(number) => {
            let message = format!("{number:?} cannot be a name: it is not an exact whole number");
            Err(Error::new(ErrorKind::InvalidName, message).into())
        }
        _ => Ok(large_integer(value).map(Integer::name)),
    }
}

#[inline]
fn text(value: &Value) -> Outcome<Option<BorrowedStr>> {
    let Value::String(text) = value else { return Ok(None) };
    text.to_str().map(Some).map_err(|_| {
        let message = format!("{} is not UTF-8; save the script as UTF-8", describe_value(value));
        Error::new(ErrorKind::InvalidName, message).into()
    })
}

#[inline]
fn check_len(len: usize) -> Outcome<()> {
    if len > MAX_PATH_LEN {
        let message = format!("a path in Lua may have at most {MAX_PATH_LEN} bytes");
        return Err(Error::new(ErrorKind::Limit, message).into());
    }
    Ok(())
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

    /// The name in `create(name)`.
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

    /// The path that `value` stands for, if it was made by indexing `root` or `here`.
    pub(super) fn read(&self, value: &Value) -> Outcome<Option<Path>> {
        let Some(keys) = self.0.raw_get::<Option<Table>>(value)? else { return Ok(None) };
        let mut path = if keys.raw_get(1)? { Path::root() } else { Path::default() };
        let mut len = 0;
        for key in keys.sequence_values::<Value>().skip(1) {
            let key = key?;
            if let Some(text) = text(&key)? {
                len += text.len() + 1;
                check_len(len)?;
                path = path.join(text.as_name())?;
            } else if let Some(name) = integer(&key)? {
                path = path.join(name)?;
            }
        }
        Ok(Some(path))
    }
}
