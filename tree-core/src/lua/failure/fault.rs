//! Carries errors through Lua, and gives each a location and a kind when it comes back out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::Lua;

use crate::error::{Error, ErrorKind};

/// The name of the chunks that this crate loads. An error never gives one of them as its location.
pub(crate) const OWN_CHUNK: &str = "=[tree-core]";

/// The value of the error that Lua raises when it cannot allocate. Lua itself treats any error with
/// exactly this value as a failed allocation.
pub(crate) const OUT_OF_MEMORY: &str = "not enough memory";

/// Why a function that Lua called has failed.
pub(crate) enum CallbackError {
    /// An error of this crate, which does not have the script's location yet.
    Ours(Error),
    Lua(mlua::Error),
}

pub(crate) type Outcome<R> = Result<R, CallbackError>;

impl From<Error> for CallbackError {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

impl From<mlua::Error> for CallbackError {
    fn from(error: mlua::Error) -> Self {
        Self::Lua(error)
    }
}

impl CallbackError {
    #[cold]
    pub(crate) fn script(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Script, message).into()
    }

    #[cold]
    pub(crate) fn raise(self, lua: &Lua) -> mlua::Error {
        match self {
            Self::Ours(error) => mlua::Error::external(placed(error, lua)),
            Self::Lua(error) => error,
        }
    }
}

/// Puts the script's current line in front of `error`, unless it has a script's location already.
pub(crate) fn placed(error: Error, lua: &Lua) -> Error {
    match current_place(lua) {
        Some(place) => error.at(&place),
        None => error,
    }
}

/// Returns the name of the script that is running, and its line.
pub(crate) fn current_place(lua: &Lua) -> Option<String> {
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
    // Lua counts each level from the top, so a walk of a deep stack would take quadratic time.
    (0..100).map_while(place_at).flatten().next()
}

/// Runs the host's code, and turns a panic in it into an error.
pub(crate) fn no_panic<R>(what: impl Fn() -> String, f: impl FnOnce() -> R) -> Result<R, Error> {
    catch_unwind(AssertUnwindSafe(f)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Error::new(ErrorKind::Script, format!("{} panicked in Rust: {text}", what()))
    })
}

/// Returns the root cause of `error`, and the traceback of the innermost Rust function that it
/// passed through.
pub(crate) fn cause(mut error: &mlua::Error) -> (&mlua::Error, &str) {
    let mut trace = "";
    while let mlua::Error::CallbackError { traceback, cause } = error {
        (trace, error) = (traceback, cause);
    }
    (error, trace)
}

/// Returns whether the innermost call of `trace` is a function such as `error`, with which a script
/// raises its own errors.
fn is_raised_by_script(trace: &str) -> bool {
    // `mlua`'s traceback starts with its own handler, which has no name.
    let call = trace
        .lines()
        .map(str::trim)
        .find(|line| !["", "stack traceback:", "[C]: in ?"].contains(line));
    call.is_some_and(|call| {
        call.starts_with("[C]") && (call.ends_with("'error'") || call.ends_with("'assert'"))
    })
}

/// Returns whether Lua has run out of stack. Lua has no error code for that, so this looks at the
/// message and at the call that raised it.
pub(crate) fn is_overflow(mut text: &str, trace: &str) -> bool {
    // Each `coroutine.wrap` that the error passed through has put a location in front.
    while let Some((_, rest)) = split_place(text) {
        text = rest;
    }
    let is_message = ["stack overflow", "C stack overflow", "error in error handling"]
        .contains(&text.trim_end())
        || text.starts_with("stack overflow (");
    is_message && !is_raised_by_script(trace)
}

pub(crate) fn is_yield_in_block(text: &str, trace: &str) -> bool {
    text.starts_with("attempt to yield across") && !is_raised_by_script(trace)
}

/// Converts `error` for the caller. `script` is used as the location if Lua gives none.
pub(crate) fn explain(error: &mlua::Error, script: &str) -> Error {
    let (explained, trace) = first_line(error, script);
    explained.after_calls(|| calls_in(&trace))
}

/// Returns the lines of a traceback that are in scripts.
pub(crate) fn calls_in(trace: &str) -> String {
    let is_shown = |line: &&str| {
        line.starts_with("...") || split_place(line).is_some_and(|(place, _)| !is_ours(place))
    };
    trace.lines().map(str::trim).filter(is_shown).flat_map(|line| ["\n    ", line]).collect()
}

/// Returns the error without its calls, and the traceback that has them.
fn first_line(error: &mlua::Error, script: &str) -> (Error, String) {
    let (error, trace) = cause(error);
    if let Some(ours) = error.downcast_ref::<Error>() {
        return (ours.duplicate().at(first_place(trace).unwrap_or(script)), trace.to_owned());
    }
    let text = match error {
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => text,
        mlua::Error::MemoryError(_) => {
            return (out_of_memory().at(first_place(trace).unwrap_or(script)), trace.to_owned());
        }
        other => &other.to_string(),
    };
    let (text, trace) = text.rsplit_once("\nstack traceback:").unwrap_or((text, trace));
    let (place, text) = match split_place(text) {
        Some((place, rest)) if !is_ours(place) => (place, rest),
        split => (first_place(trace).unwrap_or(script), split.map_or(text, |(_, rest)| rest)),
    };
    let is_overflow = matches!(error, mlua::Error::StackError) || is_overflow(text, trace);
    let kind = if is_overflow { ErrorKind::Limit } else { ErrorKind::Script };
    let text = if is_yield_in_block(text, trace) {
        "cannot yield inside a block; yield before or after it"
    } else {
        text.trim_end()
    };
    (Error::new(kind, text).at(place), trace.to_owned())
}

pub(crate) fn out_of_memory() -> Error {
    Error::new(ErrorKind::Limit, "the script needs more memory than its limit allows")
}

fn is_ours(place: &str) -> bool {
    place.starts_with(&OWN_CHUNK[1..])
}

/// Splits `name:3: text`. The name may have colons of its own.
pub(crate) fn split_place(text: &str) -> Option<(&str, &str)> {
    text.lines().next()?.match_indices(": ").find_map(|(at, _)| {
        let (_, line) = text[..at].rsplit_once(':')?;
        line.parse::<u32>().ok().map(|_| (&text[..at], &text[at + 2..]))
    })
}

fn first_place(trace: &str) -> Option<&str> {
    let places = trace.lines().filter_map(|line| split_place(line.trim_start()));
    places.map(|(place, _)| place).find(|place| !is_ours(place))
}
