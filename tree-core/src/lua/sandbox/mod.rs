//! A Lua 5.4 sandbox for mods.

mod catching;
mod library_call;
mod matcher;
mod meter;
mod modules;
mod patterns;
mod substitute;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};

use mlua::{Function, Lua, LuaOptions, StdLib, Table, Thread};

use self::catching::Catches;
use self::meter::Meter;
use self::modules::Modules;
use crate::builder::BuildApart;
use crate::error::{Error, ErrorKind, Result};
use crate::lua::failure::{Limits, OWN_CHUNK, Outcome, Watchdog, lock};
use crate::lua::script::Catcher;

pub(super) struct Sandbox {
    pub(super) modules: Arc<Modules>,
    meter: Arc<Meter>,
    errors: Arc<Catches>,
    /// What `repeatable.lua` has returned.
    set_repeatable: Function,
    /// Whether the last run was part of a build, and the last build that any run was part of.
    build: Mutex<(bool, Weak<BuildApart>)>,
}

impl Sandbox {
    pub(super) fn lua() -> mlua::Result<Lua> {
        let libraries =
            StdLib::COROUTINE | StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH;
        // `pcall` stays Lua's own, which can yield. If it catches a Rust panic, the panic resumes
        // when it is passed to `caught`.
        Lua::new_with(libraries, LuaOptions::default())
    }

    /// `stand_ins` is what `access.lua` offers.
    pub(super) fn install(
        lua: &Lua,
        watchdog: &Arc<Watchdog>,
        catcher: &Arc<Catcher>,
        has_used_tree: &Arc<AtomicBool>,
        stand_ins: Table,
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
            "note_raised" => |errors, lua, text| errors.note_raised(lua, text),
            "note_chance" => |has_used_tree, _, ()| { has_used_tree.store(true, Relaxed); Ok(()) },
            "is_over" => |watchdog, _, ()| Ok(watchdog.check().is_err()),
            // Each coroutine counts its instructions from zero, so one that ends before the hook's
            // first call would otherwise cost nothing.
            "pay_for_thread" => |meter, lua, ()| meter.count_step(lua),
            // It has the hook whatever the limits are now, since it may outlive them.
            "hook_thread" => |meter, lua, ()| Ok(meter.hook(lua)?),
            "hook_other" => |meter, _, thread| Ok(meter.hook_other(&thread)?),
            "was_stopped" => |meter, _, thread| Ok(meter.has_stopped(&thread)?),
            "check_time" => |meter, lua, ()| if meter.watchdog.is_timed() { meter.check_time(lua) } else { Ok(()) },
        }
        let name_of_caller = lua.create_function(|lua, ()| {
            let names = lua.inspect_stack(2, |frame| {
                (frame.names().name.map(String::from), frame.names().name_what == Some("method"))
            });
            Ok(names.unwrap_or_default())
        });
        host.raw_set("name_of_caller", name_of_caller?)?;
        host.raw_set(
            "is_native",
            lua.create_function(|_, it: Function| Ok(it.info().what == "C"))?,
        )?;
        host.raw_set("second_math", second_math(lua)?)?;
        host.raw_set("stand_ins", stand_ins)?;
        let load = |source| lua.load(source).set_name(OWN_CHUNK);
        load(include_str!("library.lua")).call::<()>(&host)?;
        load(include_str!("stoppable.lua")).call::<()>(&host)?;
        let set_repeatable = load(include_str!("repeatable.lua")).call(&host)?;
        load(include_str!("stand_ins.lua")).call::<()>(host)?;
        patterns::install(lua, &meter, catcher)?;
        let modules = Modules::install(lua, Arc::clone(catcher), Arc::clone(has_used_tree))?;
        Ok(Self { modules, meter, errors, set_repeatable, build: Mutex::default() })
    }

    /// Says which build of a `Live` or a template the next run is part of.
    #[inline]
    pub(super) fn set_build(&self, build: Option<&Arc<BuildApart>>) -> mlua::Result<()> {
        let (was_building, last) = &mut *lock(&self.build);
        let is_new = build.is_some_and(|build| last.as_ptr() != Arc::as_ptr(build));
        if is_new {
            *last = build.map_or_else(Weak::new, Arc::downgrade);
            self.modules.forget_outdated();
        }
        if std::mem::replace(was_building, build.is_some()) != build.is_some() || is_new {
            self.set_repeatable.call::<()>((build.is_some(), is_new))?;
        }
        Ok(())
    }

    /// Gets a coroutine ready for its first resume.
    pub(super) fn adopt(&self, thread: &Thread) -> mlua::Result<()> {
        self.meter.hook_other(thread)
    }

    /// Calls `run` under `limits`.
    pub(super) fn limit<R>(
        &self,
        lua: &Lua,
        limits: &Limits,
        run: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        self.errors.forget();
        let mut is_late = false;
        let result = {
            let meter = scopeguard::guard(&self.meter, |meter| meter.end(lua));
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

/// Returns another copy of the library `math`, whose `random` has a state of its own.
fn second_math(lua: &Lua) -> mlua::Result<Table> {
    let first: Table = lua.globals().raw_get("math")?;
    lua.unload_module("math")?;
    lua.load_std_libs(StdLib::MATH)?;
    let second = lua.globals().raw_get("math")?;
    lua.globals().raw_set("math", &first)?;
    lua.register_module("math", first)?;
    Ok(second)
}
