//! `string.gsub`.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use mlua::{BorrowedBytes, Function, Integer, Lua, MultiValue, Table, Value};

use super::library_call::{Arguments, library_error, type_name};
use super::matcher::{Capture, Matcher};
use super::meter::Meter;
use super::patterns::{Patterns, anchor};
use crate::lua::failure::{Outcome, out_of_memory};

enum Replacement {
    Template(BorrowedBytes),
    Table(Table),
    Function(Function),
}

/// The result so far. It is outside Lua's heap, so its memory is counted here.
struct Output<'a> {
    bytes: Vec<u8>,
    counted: usize,
    meter: &'a Meter,
    lua: &'a Lua,
}

impl Output<'_> {
    #[inline]
    fn push(&mut self, more: &[u8]) -> Outcome<()> {
        let needed = self.bytes.len() + more.len();
        if needed > self.counted {
            self.grow(needed)?;
        }
        self.bytes.extend_from_slice(more);
        Ok(())
    }

    fn grow(&mut self, needed: usize) -> Outcome<()> {
        self.meter.watchdog.check_time(self.lua)?;
        let available = self.meter.spare_bytes.load(Relaxed).saturating_add(self.counted);
        let size = needed.saturating_mul(2).max(256).min(available);
        if size < needed || self.bytes.try_reserve_exact(size - self.bytes.len()).is_err() {
            return Err(self.meter.watchdog.stop(out_of_memory(), self.lua));
        }
        self.meter.spare_bytes.store(available - size, Relaxed);
        self.counted = size;
        Ok(())
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        let spare = &self.meter.spare_bytes;
        spare.store(spare.load(Relaxed).saturating_add(self.counted), Relaxed);
    }
}

impl Patterns {
    pub(super) fn gsub(&self, mut arguments: Arguments<'_>) -> Outcome<(mlua::LuaString, Integer)> {
        let (lua, original) = (arguments.lua, arguments.take_text(1)?);
        let (text, pattern) = (original.as_bytes(), arguments.take_text(2)?.as_bytes());
        let most = arguments.integer_or(4, Integer::MAX)?;
        self.meter.watchdog.check_stack()?;
        let replacement = match arguments.get(3) {
            Value::Table(table) => Replacement::Table(table.clone()),
            Value::Function(function) => Replacement::Function(function.clone()),
            Value::String(_) | Value::Integer(_) | Value::Number(_) => {
                Replacement::Template(arguments.take_text(3)?.as_bytes())
            }
            _ => return Err(arguments.expected(3, "string/function/table")),
        };
        let (is_late, (unanchored, mut starts)) =
            (|| self.is_late(lua), anchor(&pattern, 0, text.len()));
        let most = if pattern.starts_with(b"^") { most.min(1) } else { most };
        let mut matcher = Matcher::new(&text, unanchored, &is_late);
        let mut output = Output { bytes: Vec::new(), counted: 0, meter: &self.meter, lua };
        let (mut count, mut last_end) = (0, None);
        while count < most
            && let Some(whole) =
                matcher.find(starts.clone(), last_end).map_err(|error| self.fault(lua, error))?
        {
            output.push(&text[starts.start..whole.start])?;
            (count, last_end, starts.start) = (count + 1, Some(whole.end), whole.end);
            let is_replaced = self.replace(
                &replacement,
                &mut matcher,
                &text[whole.clone()],
                &whole,
                &mut output,
            )?;
            if !is_replaced {
                output.push(&text[whole])?;
            }
        }
        if count == 0 {
            return Ok((original, 0));
        }
        output.push(&text[starts.start..])?;
        Ok((lua.create_string(&output.bytes)?, count))
    }

    /// Writes what replaces one match. Returns `false` if the match is to stay.
    fn replace(
        &self,
        replacement: &Replacement,
        matcher: &mut Matcher<'_>,
        found: &[u8],
        whole: &Range<usize>,
        output: &mut Output<'_>,
    ) -> Outcome<bool> {
        let lua = output.lua;
        let cost = if let Replacement::Template(template) = replacement {
            1 + template.len()
        } else {
            1000
        };
        matcher.spend(cost).map_err(|error| self.fault(lua, error))?;
        let value = match replacement {
            Replacement::Template(template) => {
                return self.fill_in(template, matcher, found, whole, output).map(|()| true);
            }
            Replacement::Table(table) => {
                self.catcher.index(lua, table, self.capture(lua, matcher, 0, whole)?)?
            }
            Replacement::Function(function) if matcher.capture_count() <= 1 => {
                self.catcher.call(lua, function, self.capture(lua, matcher, 0, whole)?)?
            }
            Replacement::Function(function) => {
                let mut captures = MultiValue::new();
                self.add_captures(lua, matcher, whole, &mut captures)?;
                self.catcher.call(lua, function, captures)?
            }
        };
        let text = match value {
            Value::Nil | Value::Boolean(false) => return Ok(false),
            Value::String(text) => text,
            Value::Integer(_) | Value::Number(_) => lua.unpack(value)?,
            _ => {
                return Err(library_error(
                    lua,
                    format_args!("invalid replacement value (a {})", type_name(&value)),
                ));
            }
        };
        output.push(&text.as_bytes()).map(|()| true)
    }

    fn fill_in(
        &self,
        mut template: &[u8],
        matcher: &Matcher<'_>,
        found: &[u8],
        whole: &Range<usize>,
        output: &mut Output<'_>,
    ) -> Outcome<()> {
        while let Some(at) = template.iter().position(|&byte| byte == b'%') {
            output.push(&template[..at])?;
            match template.get(at + 1) {
                Some(b'%') => output.push(b"%")?,
                Some(b'0') => output.push(found)?,
                Some(digit @ b'1'..=b'9') => {
                    match matcher.capture(usize::from(digit - b'1'), whole) {
                        Ok(Capture::Text(text)) => output.push(text)?,
                        Ok(Capture::Position(at)) => output.push(at.to_string().as_bytes())?,
                        Err(error) => return Err(self.fault(output.lua, error)),
                    }
                }
                _ => {
                    return Err(library_error(
                        output.lua,
                        "invalid use of '%' in replacement string",
                    ));
                }
            }
            template = &template[at + 2..];
        }
        output.push(template)
    }
}
