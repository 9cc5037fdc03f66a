//! A Lua 5.4 state that is safe for mods, with the limits on instructions and memory.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Value, VmState};

use super::fault::{OWN_CHUNK, Outcome, explain, out_of_memory, split_place};
use super::fuse::{Fuse, lock};
use super::limits::{Limits, exceeded};
use super::modules::Modules;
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
    /// The last error from Rust that the script caught, and so knows only as text.
    caught: Mutex<Option<Error>>,
}

impl Sandbox {
    pub(super) fn lua() -> mlua::Result<Lua> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        // `pcall` stays Lua's own, which can yield. A panic that it catches goes on in `caught`.
        Lua::new_with(libraries, LuaOptions::default())
    }

    pub(super) fn install(lua: &Lua, fuse: Arc<Fuse>) -> mlua::Result<Self> {
        let meter =
            Meter { fuse, limit: u64::MAX.into(), used: 0.into(), caught: Mutex::default() };
        let meter = Arc::new(meter);
        let this = Arc::clone(&meter);
        let caught = lua.create_function(move |lua, problem| {
            this.caught(lua, problem).map_err(|fault| fault.raise(lua))
        })?;
        let this = Arc::clone(&meter);
        let is_over = lua.create_function(move |_, ()| Ok(this.fuse.check().is_err()))?;
        let this = Arc::clone(&meter);
        // A thread counts from zero, so one that ends within its first step would be free.
        let pay_for_thread =
            lua.create_function(move |lua, ()| this.step(lua).map_err(|fault| fault.raise(lua)))?;
        let this = Arc::clone(&meter);
        // It has the hook whatever the limits are now, since it may outlive them.
        let hook_thread = lua.create_function(move |lua, ()| this.hook(lua, STEP))?;
        let chunk = lua.load(include_str!("sandbox.lua")).set_name(OWN_CHUNK);
        chunk.call::<()>((caught, is_over, pay_for_thread, hook_thread))?;
        Ok(Self { modules: Modules::install(lua)?, meter })
    }

    pub(super) fn begin(&self, lua: &Lua, limits: &Limits) -> mlua::Result<()> {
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

    /// Gives a verb's error its kind back, if the script caught it and raised it again.
    pub(super) fn recognise(&self, error: Error) -> Error {
        match lock(&self.meter.caught).take() {
            Some(caught) if error.to_string().ends_with(&caught.to_string()) => {
                let added = error.to_string().len() - caught.to_string().len();
                // Lua's `error` puts one more place in front, which says nothing new.
                let says_more = split_place(&error.to_string()[..added])
                    .is_some_and(|(_, rest)| !rest.is_empty());
                if says_more { error.of_kind(caught.kind()) } else { caught }
            }
            _ => error,
        }
    }
}

fn is_out_of_memory(message: &[u8]) -> bool {
    let place = message.strip_suffix(b"not enough memory");
    place.is_some_and(|place| place.is_empty() || place.ends_with(b": "))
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

    fn caught(&self, lua: &Lua, problem: Value) -> Outcome<Value> {
        self.fuse.check()?;
        let error = match &problem {
            Value::String(text) if is_out_of_memory(&text.as_bytes()) => out_of_memory(),
            Value::Error(error) => explain(error, "?"),
            _ => return Ok(problem),
        };
        if error.kind() == ErrorKind::Limit {
            return Err(self.fuse.blow(error, lua));
        }
        let text = lua.pack(error.to_string())?;
        *lock(&self.caught) = Some(error);
        Ok(text)
    }
}
