//! Errors on their way through Lua, and back out of it with a place and a kind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::Lua;

use crate::error::{Error, ErrorKind};

/// The name of the chunks that this crate loads. An error never blames them.
pub(super) const OWN_CHUNK: &str = "=[tree-core]";

/// Why a function that Lua called has failed.
pub(crate) enum Fault {
    /// It has yet to get the script's place.
    Ours(Error),
    Lua(mlua::Error),
}

pub(super) type Outcome<R> = Result<R, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Self::Lua(error)
    }
}

impl Fault {
    #[cold]
    pub(super) fn script(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Script, message).into()
    }

    #[cold]
    pub(super) fn raise(self, lua: &Lua) -> mlua::Error {
        match self {
            Self::Ours(error) => mlua::Error::external(placed(error, lua)),
            Self::Lua(error) => error,
        }
    }
}

/// Puts the line that the script is on in front of `error`, unless it has a script's place.
pub(super) fn placed(error: Error, lua: &Lua) -> Error {
    let place_at = |level| {
        lua.inspect_stack(level, |frame| {
            let source = frame.source();
            let name = match source.source.as_deref()? {
                OWN_CHUNK => return None,
                name => name.strip_prefix(['@', '=']).or(source.short_src.as_deref())?,
            };
            Some(format!("{name}:{}", frame.current_line()?))
        })
    };
    match (0..).map_while(place_at).flatten().next() {
        Some(place) => error.at(&place),
        None => error,
    }
}

/// Runs the host's code, and turns a panic in it into an error.
pub(super) fn no_panic<R>(what: impl Fn() -> String, f: impl FnOnce() -> R) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(f)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Error::new(ErrorKind::Script, format!("{} panicked in Rust: {text}", what()))
    })
}

/// What `error` means for the caller. `script` is blamed where Lua gives no place.
pub(super) fn explain(mut error: &mlua::Error, script: &str) -> Error {
    let mut trace = "";
    while let mlua::Error::CallbackError { traceback, cause } = error {
        (trace, error) = (traceback, cause);
    }
    if let Some(ours) = error.downcast_ref::<Error>() {
        return ours.duplicate().at(first_place(trace).unwrap_or(script));
    }
    let text = match error {
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => text,
        mlua::Error::MemoryError(_) => {
            return out_of_memory().at(first_place(trace).unwrap_or(script));
        }
        other => &other.to_string(),
    };
    let (text, trace) = text.split_once("\nstack traceback:").unwrap_or((text, trace));
    let (place, text) = match split_place(text) {
        Some((place, rest)) if !is_ours(place) => (place, rest),
        split => (first_place(trace).unwrap_or(script), split.map_or(text, |(_, rest)| rest)),
    };
    let is_overflow = matches!(error, mlua::Error::StackError)
        || ["stack overflow", "C stack overflow", "error in error handling"]
            .iter()
            .any(|words| text.starts_with(words));
    let kind = if is_overflow { ErrorKind::Limit } else { ErrorKind::Script };
    let text = if text.starts_with("attempt to yield across") {
        "cannot yield inside a block; yield before or after it"
    } else {
        text.trim_end()
    };
    Error::new(kind, text).at(place)
}

pub(super) fn out_of_memory() -> Error {
    Error::new(ErrorKind::Limit, "the script needs more memory than its limit allows")
}

fn is_ours(place: &str) -> bool {
    place.starts_with(&OWN_CHUNK[1..])
}

/// Splits `name:3: text`. The name may have colons of its own.
pub(super) fn split_place(text: &str) -> Option<(&str, &str)> {
    text.lines().next()?.match_indices(": ").find_map(|(at, _)| {
        let (_, line) = text[..at].rsplit_once(':')?;
        line.parse::<u32>().ok().map(|_| (&text[..at], &text[at + 2..]))
    })
}

fn first_place(trace: &str) -> Option<&str> {
    let places = trace.lines().filter_map(|line| split_place(line.trim_start()));
    places.map(|(place, _)| place).find(|place| !is_ours(place))
}
