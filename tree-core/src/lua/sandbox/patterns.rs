//! `string.find`, `match` and `gmatch`, on a [`Matcher`] that a time limit can stop.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use mlua::{Function, Integer, Lua, MultiValue, Table, Value};

use super::library_call::{Arguments, library_error};
use super::matcher::{Capture, MatchError, Matcher};
use super::meter::Meter;
use crate::lua::failure::{CallbackError, Outcome, exceeded};
use crate::lua::script::Catcher;

/// How many iterators of `gmatch` a script may keep. Each holds two of `mlua`'s million references.
const MAX_ITERATORS: usize = 100_000;

pub(super) struct Patterns {
    pub(super) meter: Arc<Meter>,
    pub(super) catcher: Arc<Catcher>,
}

pub(super) fn install(lua: &Lua, meter: &Arc<Meter>, catcher: &Arc<Catcher>) -> mlua::Result<()> {
    #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
    let patterns = Arc::new(Patterns { meter: Arc::clone(meter), catcher: Arc::clone(catcher) });
    let library: Table = lua.globals().raw_get("string")?;
    macro_rules! replace {
        ($($name:literal => $method:ident($($option:expr)?)),*) => {$(
            let shared = Arc::clone(&patterns);
            let function = lua.create_function(move |lua, values| {
                let arguments = Arguments { lua, name: concat!("string.", $name), values };
                shared.$method(arguments, $($option)?).map_err(|fault| fault.raise(lua))
            });
            library.raw_set($name, function?)?;
        )*};
    }
    replace!("find" => find(true), "match" => find(false), "gmatch" => gmatch(), "gsub" => gsub());
    Ok(())
}

impl Patterns {
    #[inline]
    pub(super) fn is_late(&self, lua: &Lua) -> bool {
        self.meter.watchdog.check_time(lua).is_err()
    }

    #[cold]
    pub(super) fn fault(&self, lua: &Lua, error: MatchError) -> CallbackError {
        match error {
            MatchError::Malformed(message) => library_error(lua, message),
            MatchError::NoCapture(number) => {
                library_error(lua, format_args!("invalid capture index %{number}"))
            }
            MatchError::Stopped => self
                .meter
                .watchdog
                .check()
                .err()
                .unwrap_or_else(|| CallbackError::script("stopped")),
        }
    }

    #[inline]
    pub(super) fn capture(
        &self,
        lua: &Lua,
        matcher: &Matcher<'_>,
        index: usize,
        whole: &Range<usize>,
    ) -> Outcome<Value> {
        match matcher.capture(index, whole).map_err(|error| self.fault(lua, error))? {
            Capture::Text(text) => Ok(Value::String(lua.create_string(text)?)),
            Capture::Position(at) => Ok(position(at)),
        }
    }

    /// Adds the captures of the last match to `values`, or the whole match if it has none.
    #[inline]
    pub(super) fn add_captures(
        &self,
        lua: &Lua,
        matcher: &Matcher<'_>,
        whole: &Range<usize>,
        values: &mut MultiValue,
    ) -> Outcome<()> {
        for index in 0..matcher.capture_count().max(1) {
            values.push_back(self.capture(lua, matcher, index, whole)?);
        }
        Ok(())
    }

    /// Is `string.find` if `is_find`, and otherwise `string.match`.
    fn find(&self, mut arguments: Arguments<'_>, is_find: bool) -> Outcome<MultiValue> {
        let (text, pattern) =
            (arguments.take_text(1)?.as_bytes(), arguments.take_text(2)?.as_bytes());
        let start = start_index(arguments.integer_or(3, 1)?, text.len());
        let is_special = |byte| {
            matches!(byte, &(b'^' | b'$' | b'*' | b'+' | b'?' | b'.' | b'(' | b'[' | b'%' | b'-'))
        };
        let is_plain = is_find
            && (!matches!(arguments.get(4), Value::Nil | Value::Boolean(false))
                || !pattern.iter().any(is_special));
        let Arguments { lua, mut values, .. } = arguments;
        values.clear();
        let is_late = || self.is_late(lua);
        let (unanchored, starts) = anchor(&pattern, start, text.len());
        let mut matcher = Matcher::new(&text, unanchored, &is_late);
        let found = match text.get(start..) {
            None => Ok(None),
            Some(rest) if is_plain => {
                let found = memchr::memmem::find(rest, &pattern);
                let searched = found.unwrap_or(rest.len()) + pattern.len();
                matcher
                    .spend(searched)
                    .map(|()| found.map(|at| start + at..start + at + pattern.len()))
            }
            Some(_) => matcher.find(starts, None),
        };
        let Some(whole) = found.map_err(|error| self.fault(lua, error))? else {
            values.push_back(Value::Nil);
            return Ok(values);
        };
        if is_find {
            values.extend([position(whole.start + 1), position(whole.end)]);
        }
        if !is_find || matcher.capture_count() > 0 {
            self.add_captures(lua, &matcher, &whole, &mut values)?;
        }
        Ok(values)
    }

    /// Frees the iterators that are garbage, if there are many. With a large heap, Lua would run out
    /// of references before it collects them by itself.
    fn make_room_for_iterator(self: &Arc<Self>, lua: &Lua) -> Outcome<()> {
        if Arc::strong_count(self) > 2 * MAX_ITERATORS {
            lua.gc_collect()?;
            if Arc::strong_count(self) > MAX_ITERATORS {
                return Err(exceeded(MAX_ITERATORS, "iterators of `gmatch`").into());
            }
        }
        Ok(())
    }

    fn gmatch(self: &Arc<Self>, mut arguments: Arguments<'_>) -> Outcome<Function> {
        self.make_room_for_iterator(arguments.lua)?;
        let (text, pattern) = (arguments.take_text(1)?, arguments.take_text(2)?);
        let start = start_index(arguments.integer_or(3, 1)?, text.as_bytes().len());
        let (patterns, last_end) = (Arc::clone(self), Cell::new(None));
        let next = move |lua: &Lua| {
            let (text, pattern, is_late) =
                (text.as_bytes(), pattern.as_bytes(), || patterns.is_late(lua));
            let (mut matcher, mut values) =
                (Matcher::new(&text, &pattern, &is_late), MultiValue::new());
            let found =
                matcher.find(last_end.get().unwrap_or(start)..text.len() + 1, last_end.get());
            if let Some(whole) = found.map_err(|error| patterns.fault(lua, error))? {
                last_end.set(Some(whole.end));
                patterns.add_captures(lua, &matcher, &whole, &mut values)?;
            }
            Ok(values)
        };
        Ok(arguments.lua.create_function(move |lua, ()| {
            next(lua).map_err(|fault: CallbackError| fault.raise(lua))
        })?)
    }
}

/// Returns `pattern` without its `^`, and the places from `start` on where a match may start.
#[inline]
pub(super) fn anchor(pattern: &[u8], start: usize, len: usize) -> (&[u8], Range<usize>) {
    match pattern {
        [b'^', rest @ ..] => (rest, start..start.saturating_add(1)),
        _ => (pattern, start..len + 1),
    }
}

/// Turns a position that counts from 1, or from the end if it is negative, into an index.
#[inline]
fn start_index(position: Integer, len: usize) -> usize {
    let distance = usize::try_from(position.unsigned_abs()).unwrap_or(usize::MAX);
    if position < 0 { len.saturating_sub(distance) } else { distance.saturating_sub(1) }
}

#[inline]
pub(super) fn position(number: usize) -> Value {
    Value::Integer(number.try_into().unwrap_or(Integer::MAX))
}
