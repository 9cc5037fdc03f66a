//! A Lua 5.4 sandbox for mods.

mod catching;
mod library_call;
mod matcher;
mod meter;
mod modules;
mod patterns;
mod substitute;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use mlua::{Function, Lua, LuaOptions, StdLib};

use self::catching::Catches;
use self::meter::Meter;
use self::modules::Modules;
use super::fault::{OWN_CHUNK, Outcome};
use super::limits::Limits;
use super::thrown::Catcher;
use super::watchdog::Watchdog;
use crate::error::{Error, ErrorKind, Result};
use crate::finally::Finally;

pub(super) struct Sandbox {
    pub(super) modules: Arc<Modules>,
    meter: Arc<Meter>,
    errors: Arc<Catches>,
    /// Replaces the library's slow functions. The first run with a time limit calls it.
    make_stoppable: Function,
    is_stoppable: AtomicBool,
}

impl Sandbox {
    pub(super) fn lua() -> mlua::Result<Lua> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        // `pcall` stays Lua's own, which can yield. If it catches a Rust panic, the panic resumes
        // when it is passed to `caught`.
        Lua::new_with(libraries, LuaOptions::default())
    }

    pub(super) fn install(
        lua: &Lua,
        watchdog: &Arc<Watchdog>,
        catcher: &Arc<Catcher>,
    ) -> mlua::Result<Self> {
        let (meter, host) = (Meter::install(lua, Arc::clone(watchdog))?, lua.create_table()?);
        let errors = Arc::new(Catches::new(Arc::clone(watchdog)));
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
            "caught" => |errors, lua, problem| errors.caught(lua, problem),
            "will_catch" => |catcher, _, ()| { catcher.keep_values(); Ok(()) },
            "note_raised" => |errors, lua, text| errors.note_raised(lua, &text),
            "is_over" => |watchdog, _, ()| Ok(watchdog.check().is_err()),
            // Each coroutine counts its instructions from zero, so one that ends before the hook's
            // first call would otherwise cost nothing.
            "pay_for_thread" => |meter, lua, ()| meter.count_step(lua),
            // It has the hook whatever the limits are now, since it may outlive them.
            "hook_thread" => |meter, lua, ()| Ok(meter.hook(lua)?),
            "was_stopped" => |meter, _, thread| Ok(meter.has_stopped(&thread)?),
            "check_time" => |meter, lua, ()| if meter.watchdog.is_timed() { meter.check_time(lua) } else { Ok(()) },
        }
        let name_of_caller = lua.create_function(|lua, ()| {
            Ok(lua.inspect_stack(2, |frame| frame.names().name.map(String::from)).flatten())
        });
        host.raw_set("name_of_caller", name_of_caller?)?;
        host.raw_set(
            "is_native",
            lua.create_function(|_, it: Function| Ok(it.info().what == "C"))?,
        )?;
        let load = |source| lua.load(source).set_name(OWN_CHUNK);
        load(include_str!("library.lua")).call::<()>(&host)?;
        patterns::install(lua, &meter, catcher)?;
        Ok(Self {
            modules: Modules::install(lua, Arc::clone(catcher))?,
            meter,
            errors,
            make_stoppable: load(include_str!("stoppable.lua")).call(host)?,
            is_stoppable: false.into(),
        })
    }

    /// Calls `run` under `limits`.
    pub(super) fn limit<R>(
        &self,
        lua: &Lua,
        limits: &Limits,
        run: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        if limits.time != Duration::MAX && !self.is_stoppable.swap(true, Relaxed) {
            self.make_stoppable.call::<()>(()).map_err(Error::from_lua)?;
        }
        self.errors.forget();
        let mut is_late = false;
        let result = {
            let mut meter = &self.meter;
            let meter = Finally::new(&mut meter, |meter| meter.end(lua));
            meter.begin(lua, limits).map_err(Error::from_lua)?;
            run().inspect_err(|_| is_late = meter.watchdog.passed_time_limit().is_some())
        };
        result.map_err(|error| {
            if error.kind() == ErrorKind::Limit && !is_late {
                // What the run left behind would count against the next one.
                let _ = lua.gc_collect();
            }
            self.errors.recognise(error)
        })
    }
}
