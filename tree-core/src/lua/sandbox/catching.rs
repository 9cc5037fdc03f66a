//! What a script sees of an error that it catches.

use std::sync::{Arc, Mutex};

use mlua::{Lua, Value};

use super::library_call::LibraryError;
use crate::error::{Error, ErrorKind};
use crate::lua::failure::{
    OUT_OF_MEMORY, OWN_CHUNK, Outcome, Watchdog, calls_in, cause, current_place, explain,
    is_overflow, lock, out_of_memory, split_place,
};
use crate::lua::script::Thrown;

pub(super) struct Catches {
    watchdog: Arc<Watchdog>,
    /// The last error that a script caught, with the text that the script got for it. The text
    /// alone has no `ErrorKind`, so this restores the kind if the script raises that text again.
    last: Mutex<Option<(String, Error)>>,
    /// The text of the last error that has ended a coroutine, and the calls inside that coroutine.
    inner_calls: Mutex<(String, String)>,
}

impl Catches {
    pub(super) fn new(watchdog: Arc<Watchdog>) -> Self {
        Self { watchdog, last: Mutex::default(), inner_calls: Mutex::default() }
    }

    pub(super) fn forget(&self) {
        *lock(&self.last) = None;
        lock(&self.inner_calls).1.clear();
    }

    /// Gives an error its kind and its calls back, if it was raised again as text.
    pub(super) fn recognise(&self, mut error: Error) -> Error {
        let (text, calls) = std::mem::take(&mut *lock(&self.inner_calls));
        if !calls.is_empty() && error.to_string().ends_with(text.trim_end()) {
            error = error.inside_calls(&calls);
        }
        match lock(&self.last).take() {
            Some((text, caught)) if error.to_string().ends_with(&text) => {
                let added = error.to_string().len() - text.len();
                // Lua's `error` puts one more place in front, which says nothing new.
                let says_more = split_place(&error.to_string()[..added])
                    .is_some_and(|(_, rest)| !rest.is_empty());
                if says_more { error.of_kind(caught.kind()) } else { caught }
            }
            _ => error,
        }
    }

    /// Returns what a script sees of an error that it catches, unless that error ends the run.
    pub(super) fn caught(&self, lua: &Lua, problem: Value) -> Outcome<Value> {
        self.watchdog.check()?;
        let error = match &problem {
            Value::String(text) if *text == OUT_OF_MEMORY => out_of_memory(),
            Value::String(text) if text.as_bytes().starts_with(&OWN_CHUNK.as_bytes()[1..]) => {
                let text = text.to_string_lossy();
                // A stock Lua would have blamed the line that called the library.
                return match (split_place(&text), current_place(lua)) {
                    (Some((_, rest)), Some(place)) => Ok(lua.pack(format!("{place}: {rest}"))?),
                    _ => Ok(problem),
                };
            }
            Value::Error(error) => match (Thrown::inside(error), cause(error).0.downcast_ref()) {
                (Some(thrown), _) => return self.caught(lua, thrown.value(lua)?),
                (_, Some(LibraryError(text))) => return Ok(lua.pack(text.as_str())?),
                _ => explain(error, "?"),
            },
            _ => return Ok(problem),
        };
        if error.kind() == ErrorKind::Limit {
            return Err(self.watchdog.stop(error, lua));
        }
        let text = error.to_string();
        let value = lua.pack(text.as_str())?;
        *lock(&self.last) = Some((text, error));
        Ok(value)
    }

    /// Notes the calls that led to an error in a coroutine, and whether an error that reads like a stack
    /// overflow really is one. It must run while those calls are still on the coroutine's stack.
    pub(super) fn note_raised(&self, lua: &Lua, text: Option<mlua::LuaString>) -> Outcome<()> {
        let text = text.map(|text| text.to_string_lossy()).unwrap_or_default();
        let trace = lua.traceback(None, 2)?.to_string_lossy();
        let (inner, calls) = &mut *lock(&self.inner_calls);
        // `coroutine.wrap` raises the error of the coroutine inside again, with a place in front.
        if inner.is_empty() || text.len() <= inner.len() || !text.ends_with(&**inner) {
            calls.clear();
        }
        *calls += &calls_in(&trace);
        inner.clone_from(&text);
        let is_passed_on =
            |(inner, _): &(String, _)| text.len() > inner.len() && text.ends_with(inner);
        if is_overflow(&text, "") && !lock(&self.last).as_ref().is_some_and(is_passed_on) {
            let error = explain(&mlua::Error::runtime(format!("{text}\n{trace}")), "?");
            *lock(&self.last) = Some((text, error));
        }
        Ok(())
    }
}
