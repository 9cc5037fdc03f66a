//! A Lua 5.4 state that is safe for mods, with the limits on instructions and memory.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Value, VmState};

use super::fault::{
    OUT_OF_MEMORY, OWN_CHUNK, Outcome, current_place, explain, is_overflow, out_of_memory,
    split_place,
};
use super::fuse::{Fuse, lock};
use super::limits::{Limits, exceeded};
use super::modules::Modules;
use super::thrown::{Catcher, Thrown};
use crate::error::{Error, ErrorKind};

/// How many instructions pass between two looks at the limit.
const STEP: u32 = 1000;

pub(super) struct Sandbox {
    pub(super) modules: Arc<Modules>,
    meter: Arc<Meter>,
}

struct Meter {
    fuse: Arc<Fuse>,
    /// `u64::MAX` between runs.
    limit: AtomicU64,
    used: AtomicU64,
    /// The last error that went on as plain text, which has no kind, with that text.
    caught: Mutex<Option<(String, Error)>>,
}

impl Sandbox {
    pub(super) fn lua() -> mlua::Result<Lua> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        // `pcall` stays Lua's own, which can yield. A panic that it catches goes on in `caught`.
        Lua::new_with(libraries, LuaOptions::default())
    }

    pub(super) fn install(
        lua: &Lua,
        fuse: Arc<Fuse>,
        catcher: &Arc<Catcher>,
    ) -> mlua::Result<Self> {
        let meter =
            Meter { fuse, limit: u64::MAX.into(), used: 0.into(), caught: Mutex::default() };
        let (meter, host) = (Arc::new(meter), lua.create_table()?);
        macro_rules! provide {
            ($($name:literal => |$shared:ident, $lua:pat_param, $given:pat_param| $body:expr,)*) => {$(
                let shared = Arc::clone(&$shared);
                let function = lua.create_function(move |lua, $given| {
                    let ($shared, $lua) = (&shared, lua);
                    let outcome: Outcome<_> = $body;
                    outcome.map_err(|fault| fault.raise(lua))
                });
                host.raw_set($name, function?)?;
            )*};
        }
        provide! {
            "caught" => |meter, lua, problem| meter.caught(lua, problem),
            "will_catch" => |catcher, _, ()| { catcher.keep_values(); Ok(()) },
            "note_raised" => |meter, lua, text| meter.note_raised(lua, &text),
            "is_over" => |meter, _, ()| Ok(meter.fuse.check().is_err()),
            // A thread counts from zero, so one that ends within its first step would be free.
            "pay_for_thread" => |meter, lua, ()| meter.step(lua),
            // It has the hook whatever the limits are now, since it may outlive them.
            "hook_thread" => |meter, lua, ()| meter.hook(lua, STEP).map_err(Into::into),
        }
        let name_of_caller = lua.create_function(|lua, ()| {
            Ok(lua.inspect_stack(2, |frame| frame.names().name.map(String::from)).flatten())
        });
        host.raw_set("name_of_caller", name_of_caller?)?;
        lua.load(include_str!("sandbox.lua")).set_name(OWN_CHUNK).call::<()>(host)?;
        Ok(Self { modules: Modules::install(lua, Arc::clone(catcher))?, meter })
    }

    pub(super) fn begin(&self, lua: &Lua, limits: &Limits) -> mlua::Result<()> {
        *lock(&self.meter.caught) = None;
        self.meter.used.store(0, Ordering::Relaxed);
        self.meter.limit.store(limits.instructions, Ordering::Relaxed);
        if limits.instructions != u64::MAX {
            self.meter.hook(lua, STEP)?;
        }
        let ceiling = limits.memory.saturating_mul(4).max(1);
        let bytes = lua.used_memory().saturating_add(limits.memory).min(ceiling);
        lua.set_memory_limit(if limits.memory == usize::MAX {
            0
        } else {
            bytes.min(isize::MAX as usize)
        })?;
        Ok(())
    }

    /// Lifts the limits, so that the host can use Lua freely between runs.
    pub(super) fn end(&self, lua: &Lua) {
        self.meter.limit.store(u64::MAX, Ordering::Relaxed);
        lua.remove_hook();
        // It fails only where `begin` has failed already.
        let _ = lua.set_memory_limit(0);
    }

    /// Gives an error its kind back, if it was raised again as text.
    pub(super) fn recognise(&self, error: Error) -> Error {
        match lock(&self.meter.caught).take() {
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
}

impl Meter {
    fn hook(self: &Arc<Self>, lua: &Lua, every: u32) -> mlua::Result<()> {
        let meter = Arc::clone(self);
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(every), move |lua, _| {
            let Err(fault) = meter.step(lua) else { return Ok(VmState::Continue) };
            // From now on nothing runs on this thread, so no `__close` handler can add another.
            meter.hook(lua, 1)?;
            Err(fault.raise(lua))
        })
    }

    fn step(&self, lua: &Lua) -> Outcome<()> {
        self.fuse.check()?;
        let limit = self.limit.load(Ordering::Relaxed);
        if self.used.fetch_add(STEP.into(), Ordering::Relaxed) >= limit {
            return Err(self.fuse.blow(exceeded(limit, "instructions"), lua));
        }
        Ok(())
    }

    /// Returns what a script sees of an error that it catches, unless that error ends the run.
    fn caught(&self, lua: &Lua, problem: Value) -> Outcome<Value> {
        self.fuse.check()?;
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
            Value::Error(error) => match Thrown::inside(error) {
                Some(thrown) => return self.caught(lua, thrown.value(lua)?),
                None => explain(error, "?"),
            },
            _ => return Ok(problem),
        };
        if error.kind() == ErrorKind::Limit {
            return Err(self.fuse.blow(error, lua));
        }
        let text = error.to_string();
        let value = lua.pack(text.as_str())?;
        *lock(&self.caught) = Some((text, error));
        Ok(value)
    }

    /// Notes whether an error that looks like an overflow is one, while the call that raised it is
    /// still on its coroutine's stack.
    fn note_raised(&self, lua: &Lua, text: &mlua::LuaString) -> Outcome<()> {
        let Ok(text) = text.to_str() else { return Ok(()) };
        let is_passed_on =
            |(inner, _): &(String, _)| text.len() > inner.len() && text.ends_with(inner);
        if is_overflow(&text, "") && !lock(&self.caught).as_ref().is_some_and(is_passed_on) {
            let trace = lua.traceback(None, 2)?.to_string_lossy();
            let error = explain(&mlua::Error::runtime(format!("{}\n{trace}", &*text)), "?");
            *lock(&self.caught) = Some((text.to_owned(), error));
        }
        Ok(())
    }
}
