//! Holds a run to its limits on instructions, time and memory.
//!
//! Lua calls a hook after each batch of instructions, called a *step*. The hook counts the
//! instructions and reads the clock. One instruction, such as `<` on two strings, can take time in
//! proportion to the heap. So under a time limit the step gets shorter as the heap grows. The heap
//! can also grow a lot within one step, and `stoppable.lua` therefore reports each garbage
//! collection.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

use mlua::debug::Debug;
use mlua::{HookTriggers, Lua, Table, Thread, VmState};

use crate::lua::failure::{Limits, Outcome, Watchdog, exceeded};
use crate::lua::values::weak_table;

const FULL_STEP: u32 = 1000;

/// Under a time limit, the step halves each time that the heap doubles beyond this many bytes.
const SMALL_HEAP: usize = 4 << 20;

pub(super) struct Meter {
    pub(super) watchdog: Arc<Watchdog>,
    /// `u64::MAX` between runs.
    max_instructions: AtomicU64,
    instructions: AtomicU64,
    /// How many more bytes the library may hold outside Lua's heap.
    pub(super) spare_bytes: AtomicUsize,
    /// The limit on the heap that the host has set, or 0. `usize::MAX` while that one is in force.
    hosts_heap_limit: AtomicUsize,
    /// The run's limit on the heap, and the size at which the heap is collected. Lua's own collector
    /// may not start before the limit, and its last resort frees no userdata.
    heap_limit: AtomicUsize,
    collect_at: AtomicUsize,
    /// The step that was set last, and the address of the thread that it was set on.
    step: AtomicU32,
    thread: AtomicUsize,
    /// Whether any thread may have another step than [`FULL_STEP`]. Each thread has its own.
    has_other_steps: AtomicBool,
    is_main_hooked: AtomicBool,
    /// A weak set of the threads that the hook has raised an error in.
    stopped_threads: Table,
}

impl Meter {
    pub(super) fn install(lua: &Lua, watchdog: Arc<Watchdog>) -> mlua::Result<Arc<Self>> {
        let stopped_threads = weak_table(lua, "k")?;
        #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
        let meter = Arc::new(Self {
            watchdog,
            max_instructions: u64::MAX.into(),
            instructions: 0.into(),
            spare_bytes: usize::MAX.into(),
            hosts_heap_limit: usize::MAX.into(),
            heap_limit: usize::MAX.into(),
            collect_at: usize::MAX.into(),
            step: FULL_STEP.into(),
            thread: 0.into(),
            has_other_steps: false.into(),
            is_main_hooked: false.into(),
            stopped_threads,
        });
        Ok(meter)
    }

    pub(super) fn begin(self: &Arc<Self>, lua: &Lua, limits: &Limits) -> mlua::Result<()> {
        self.instructions.store(0, Relaxed);
        self.max_instructions.store(limits.instructions, Relaxed);
        self.spare_bytes.store(limits.memory, Relaxed);
        self.watchdog.set_time_limit(limits.time);
        if limits.instructions != u64::MAX || self.watchdog.is_timed() {
            self.is_main_hooked.store(true, Relaxed);
            self.hook(lua)?;
        }
        if limits.memory != usize::MAX {
            let hosts = lua.set_memory_limit(0)?;
            self.hosts_heap_limit.store(hosts, Relaxed);
            let ceiling = limits.memory.saturating_mul(4).clamp(1, isize::MAX as usize);
            let (ceiling, used) =
                (if hosts == 0 { ceiling } else { ceiling.min(hosts) }, lua.used_memory());
            let limit = used.saturating_add(limits.memory).min(ceiling);
            // At the ceiling, the garbage of earlier runs counts too.
            if self.heap_limit.swap(limit, Relaxed) != limit {
                self.collect_at.store(used.midpoint(limit), Relaxed);
            }
            self.collect_if_tight(lua)?;
            lua.set_memory_limit(limit)?;
        }
        Ok(())
    }

    /// Collects the garbage once the heap has taken half of the room that it had left.
    #[inline]
    fn collect_if_tight(&self, lua: &Lua) -> mlua::Result<()> {
        if lua.used_memory() > self.collect_at.load(Relaxed) {
            // The first pass only runs the finalizers.
            (0..2).try_for_each(|_| lua.gc_collect())?;
            let (used, limit) = (lua.used_memory(), self.heap_limit.load(Relaxed));
            self.collect_at.store(used.midpoint(limit).max(used + limit / 64), Relaxed);
        }
        Ok(())
    }

    /// Lifts the limits, so that the host can use Lua freely between runs.
    pub(super) fn end(self: &Arc<Self>, lua: &Lua) {
        self.max_instructions.store(u64::MAX, Relaxed);
        self.spare_bytes.store(usize::MAX, Relaxed);
        self.watchdog.set_time_limit(std::time::Duration::MAX);
        // These fail only where `begin` has failed already.
        match self.hosts_heap_limit.swap(usize::MAX, Relaxed) {
            usize::MAX => {}
            hosts => drop(lua.set_memory_limit(hosts)),
        }
        if self.is_main_hooked.swap(false, Relaxed) {
            if self.step.load(Relaxed) != FULL_STEP {
                let _ = self.set_step(lua, FULL_STEP);
            }
            lua.remove_hook();
        }
    }

    /// Sets the hook on the thread that is running.
    pub(super) fn hook(self: &Arc<Self>, lua: &Lua) -> mlua::Result<()> {
        self.set_step(lua, self.wanted_step(lua))
    }

    /// Sets the hook on a coroutine that the host may have made. Once it runs, it sets the hook on itself.
    pub(super) fn hook_other(self: &Arc<Self>, thread: &Thread) -> mlua::Result<()> {
        thread.set_hook(HookTriggers::new().every_nth_instruction(FULL_STEP), self.callback())
    }

    fn callback(self: &Arc<Self>) -> impl Fn(&Lua, &Debug<'_>) -> mlua::Result<VmState> + use<> {
        let meter = Arc::clone(self);
        move |lua, _| {
            let is_limited = meter.hosts_heap_limit.load(Relaxed) != usize::MAX;
            let Err(fault) = meter.count_step(lua) else {
                return is_limited
                    .then(|| meter.collect_if_tight(lua))
                    .transpose()
                    .map(|_| VmState::Continue);
            };
            is_limited.then(|| lua.set_memory_limit(0)).transpose()?;
            meter.stopped_threads.raw_set(lua.current_thread(), true)?;
            Err(fault.raise(lua))
        }
    }

    fn wanted_step(&self, lua: &Lua) -> u32 {
        if self.watchdog.check().is_err() {
            // The run has been stopped. With a step of 1 the hook fails at every instruction, so no
            // `__close` handler can run and register another handler.
            1
        } else if self.watchdog.is_timed() {
            let doublings = (2 * lua.used_memory() / SMALL_HEAP).checked_ilog2().unwrap_or(0);
            FULL_STEP >> doublings.min(FULL_STEP.ilog2())
        } else {
            FULL_STEP
        }
    }

    fn set_step(self: &Arc<Self>, lua: &Lua, step: u32) -> mlua::Result<()> {
        self.step.store(step, Relaxed);
        if step != FULL_STEP || self.has_other_steps.load(Relaxed) {
            self.has_other_steps.store(true, Relaxed);
            self.thread.store(running_thread(lua), Relaxed);
        }
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(step), self.callback())
    }

    /// Counts a step of instructions, and reads the clock.
    pub(super) fn count_step(self: &Arc<Self>, lua: &Lua) -> Outcome<()> {
        let (limit, step) = (self.max_instructions.load(Relaxed), self.step.load(Relaxed));
        if self.instructions.fetch_add(step.into(), Relaxed) >= limit {
            self.watchdog.stop(exceeded(limit, "instructions"), lua);
        }
        self.check_time(lua)
    }

    /// Reads the clock, and corrects the step of the thread that is running.
    pub(super) fn check_time(self: &Arc<Self>, lua: &Lua) -> Outcome<()> {
        let checked = self.watchdog.check_time(lua);
        let step = self.wanted_step(lua);
        // Setting a hook walks the thread's stack, so it is done only where it may change something.
        if step != self.step.load(Relaxed)
            || self.has_other_steps.load(Relaxed)
                && self.thread.load(Relaxed) != running_thread(lua)
        {
            self.set_step(lua, step)?;
        }
        checked
    }

    /// Returns whether the hook has raised an error in `thread`. Lua then leaves that thread's hook
    /// off, so the thread must never run code again.
    pub(super) fn has_stopped(&self, thread: &Thread) -> mlua::Result<bool> {
        self.stopped_threads.raw_get(thread)
    }
}

fn running_thread(lua: &Lua) -> usize {
    lua.current_thread().to_pointer().addr()
}
