//! Path values, which are how a [`Path`] crosses. Equal paths are one Lua value.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mlua::{BorrowedStr, Lua, Table, UserDataRef, Value};

use super::describe::describe_value;
use super::integers::large_integer;
use super::references::{Reference, References};
use super::weak::weak_table;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::lua::failure::Outcome;
use crate::name::{Integer, Name, NameRef, checked_name};
use crate::path::{Path, Route, Sealed, Segments, Start, Steps, push_name};

/// The longest path, in bytes. The copies that Rust makes of a path are outside Lua's own limit.
const MAX_PATH_LEN: usize = 1 << 20;

pub(crate) struct PathValue {
    /// As the path prints, without `start`. It is empty for `here`.
    text: Box<str>,
    /// The node that it starts at, if it is a stored path that does not pass the reader's `root`.
    start: Option<Reference>,
    /// Whether Rust has handed it to a script.
    is_from_rust: AtomicBool,
}

impl PathValue {
    /// Returns whether it is only a start, such as `root`.
    pub(crate) fn has_no_names(&self) -> bool {
        matches!(&*self.text, "" | "root")
    }

    pub(crate) fn has_start(&self) -> bool {
        self.start.is_some()
    }

    pub(crate) fn is_from_rust(&self) -> bool {
        self.is_from_rust.load(Relaxed)
    }
}

/// Whatever a script may write where a path is expected.
pub(crate) enum PathArgument {
    Text(BorrowedStr),
    Integer([NameRef<'static>; 1]),
    Value(UserDataRef<PathValue>, Option<NodeId>),
    Reference(NodeId),
}

impl PathArgument {
    /// Returns what `value` means where a path is expected, if it can stand there.
    #[inline]
    pub(crate) fn read(value: &Value) -> Result<Option<Self>> {
        if let Some(text) = text(value)? {
            check_len(text.len())?;
            return Ok(Some(Self::Text(text)));
        }
        if let Some(path) = value.as_userdata().and_then(|it| it.borrow::<PathValue>().ok()) {
            let start = path.start.as_ref().map(Reference::id);
            return Ok(Some(Self::Value(path, start)));
        }
        match Reference::read(value) {
            Some(id) => Ok(Some(Self::Reference(id))),
            None => Ok(integer(value)?.map(|name| Self::Integer([name]))),
        }
    }

    /// Returns whether the path is so long that following it takes much longer than checking the
    /// time limit.
    #[inline]
    pub(crate) fn is_long(&self) -> bool {
        matches!(self.route().steps, Steps::Text(text) if text.len() > 256)
    }

    pub(crate) fn to_path(&self) -> Result<Path> {
        let Route { start, steps, .. } = self.route();
        let path = steps.to_path()?;
        Ok(match start {
            Some(id) => path.starting_at(Start::Node(id)),
            None => path,
        })
    }
}

impl Sealed for PathArgument {
    #[inline]
    fn route(&self) -> Route<'_> {
        let only = |names| Steps::Borrowed { absolute: false, names };
        match self {
            Self::Text(text) => Steps::Text(text).into(),
            Self::Integer(names) => only(names).into(),
            Self::Value(path, start) => {
                let steps = if path.text.is_empty() { only(&[]) } else { Steps::Text(&path.text) };
                Route { start: *start, ..steps.into() }
            }
            Self::Reference(id) => id.route(),
        }
    }
}

/// Reads a value that becomes a [`Path`] in Rust. A number does not, as it may be meant as one.
pub(crate) fn owned_path(value: &Value) -> mlua::Result<Path> {
    let path = match PathArgument::read(value) {
        Ok(None | Some(PathArgument::Integer(_))) => {
            let hint = if value.is_light_userdata() { "; its path is `path_of(self)`" } else { "" };
            let message = format!("expected a path, got {}{hint}", describe_value(value));
            return Err(mlua::Error::runtime(message));
        }
        Ok(Some(path)) => path.to_path(),
        Err(error) => Err(error),
    };
    path.map_err(|error| mlua::Error::runtime(error.message()))
}

/// Returns the name that a number stands for. A float counts only where it is exactly one integer.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "checked to be whole and small")]
fn integer(value: &Value) -> Result<Option<NameRef<'static>>> {
    match *value {
        Value::Integer(number) => Ok(Some(number.name())),
        Value::Number(number) if number.fract() == 0.0 && number.abs() <= 2_f64.powi(53) => {
            Ok(Some((number as i64).name()))
        }
        Value::Number(number) => {
            let message = format!("{number:?} cannot be a name: it is not an exact whole number");
            Err(Error::new(ErrorKind::InvalidName, message))
        }
        _ => Ok(large_integer(value).map(Integer::name)),
    }
}

#[inline]
fn text(value: &Value) -> Result<Option<BorrowedStr>> {
    let Value::String(text) = value else { return Ok(None) };
    text.to_str().map(Some).map_err(|_| {
        let message = format!("{} is not UTF-8; save the script as UTF-8", describe_value(value));
        Error::new(ErrorKind::InvalidName, message)
    })
}

/// Returns the one name that text or a number stands for. The text is not parsed.
#[inline]
pub(crate) fn name_of(value: &Value) -> Result<Option<Name>> {
    match text(value)? {
        Some(text) => checked_name(&&*text).map(Some),
        None => integer(value)?.map(|name| checked_name(&name)).transpose(),
    }
}

#[inline]
fn check_len(len: usize) -> Result<()> {
    if len > MAX_PATH_LEN {
        let message = format!("a path in Lua may have at most {MAX_PATH_LEN} bytes");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

pub(crate) struct Paths {
    /// The path values that scripts hold, by their text.
    in_use: Table,
}

impl Paths {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self { in_use: weak_table(lua, "v")? })
    }

    /// Returns the value of a path that Rust hands to a script.
    pub(super) fn value(
        &self,
        path: &Path,
        references: &References,
        lua: &Lua,
    ) -> mlua::Result<Value> {
        let (mut text, start) = match path.start() {
            Start::Here => (String::new(), None),
            Start::Root => ("root".to_owned(), None),
            Start::Node(id) => (String::new(), Some(references.to(id))),
        };
        path.names().for_each(|name| push_name(&mut text, name));
        let is_relative = start.is_none() && !text.is_empty() && !Segments::new(&text).0;
        let value = self.intern(text, start, lua)?;
        if let Some(data) = value.as_userdata().filter(|_| is_relative) {
            data.borrow_scoped(|it: &PathValue| it.is_from_rust.store(true, Relaxed))?;
        }
        Ok(value)
    }

    /// Returns the path with one more name.
    pub(crate) fn join(&self, path: &PathValue, name: &Name, lua: &Lua) -> Outcome<Value> {
        let mut text = String::with_capacity(path.text.len() + name.as_str().len() + 2);
        text.push_str(&path.text);
        push_name(&mut text, name.as_str());
        check_len(text.len())?;
        Ok(self.intern(text, path.start.clone(), lua)?)
    }

    fn intern(&self, text: String, start: Option<Reference>, lua: &Lua) -> mlua::Result<Value> {
        // No path prints with a control character.
        let with_start = start.as_ref().map(|start| format!("{}\0{text}", start.identity()));
        let key = lua.create_string(with_start.as_ref().unwrap_or(&text))?;
        let known: Value = self.in_use.raw_get(&key)?;
        if !known.is_nil() {
            return Ok(known);
        }
        let path = PathValue { text: text.into(), start, is_from_rust: false.into() };
        let new = lua.create_any_userdata(path)?;
        self.in_use.raw_set(key, &new).map(|()| Value::UserData(new))
    }
}
