//! Ends a run for good, at a limit or when its time is up.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::Lua;

use super::fault::{CallbackError, Outcome, calls_in, placed};
use super::limits::exceeded;
use crate::error::{Error, ErrorKind};

/// How much of the thread's stack a run may take: half of what Rust gives a new thread.
const MAX_STACK: usize = 1 << 20;

/// Holds the error that ends the current run, however the script tries to go on.
#[derive(Default)]
pub(crate) struct Watchdog {
    is_stopped: AtomicBool,
    error: Mutex<Option<Error>>,
    is_timed: AtomicBool,
    /// When the run began, and how long it may take.
    clock: Mutex<Option<(Instant, Duration)>>,
    /// Where the thread's stack was when the run began, or 0 between runs.
    stack: AtomicUsize,
}

#[inline]
fn stack_address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Watchdog {
    /// Keeps the first error, and returns it to be raised.
    #[cold]
    pub(crate) fn stop(&self, error: Error, lua: &Lua) -> CallbackError {
        let trace = || lua.traceback(None, 0).map(|text| calls_in(&text.to_string_lossy()));
        let error = placed(error, lua).after_calls(|| trace().unwrap_or_default());
        self.is_stopped.store(true, Ordering::Relaxed);
        lock(&self.error).get_or_insert(error).duplicate().into()
    }

    /// Fails if the run has been stopped.
    #[inline]
    pub(crate) fn check(&self) -> Outcome<()> {
        if self.is_stopped.load(Ordering::Relaxed) { self.fail_again() } else { Ok(()) }
    }

    #[cold]
    fn fail_again(&self) -> Outcome<()> {
        lock(&self.error).as_ref().map_or(Ok(()), |error| Err(error.duplicate().into()))
    }

    /// Like [`check`](Self::check), and stops the run if its time is up.
    #[inline]
    pub(crate) fn check_time(&self, lua: &Lua) -> Outcome<()> {
        self.check()?;
        let Some(limit) = self.passed_time_limit() else { return Ok(()) };
        let message = format!("the script has passed its time limit of {limit:?}");
        Err(self.stop(Error::new(ErrorKind::Limit, message), lua))
    }

    #[inline]
    pub(crate) fn passed_time_limit(&self) -> Option<Duration> {
        let (start, limit) = self.is_timed().then(|| *lock(&self.clock))??;
        (start.elapsed() >= limit).then_some(limit)
    }

    #[inline]
    pub(crate) fn is_timed(&self) -> bool {
        self.is_timed.load(Ordering::Relaxed)
    }

    /// Says that a run begins here, or has ended.
    pub(crate) fn set_running(&self, is_running: bool) {
        self.stack.store(if is_running { stack_address() } else { 0 }, Ordering::Relaxed);
    }

    /// Fails if the thread's stack has no room for Rust to call back into a script. Lua counts such
    /// calls, but takes each to be far smaller than it is in a debug build.
    #[inline]
    pub(crate) fn check_stack(&self) -> Result<(), Error> {
        let start = self.stack.load(Ordering::Relaxed);
        if start != 0 && stack_address().abs_diff(start) > MAX_STACK {
            return Err(exceeded(MAX_STACK, "bytes of the thread's stack"));
        }
        Ok(())
    }

    /// Starts the clock. `Duration::MAX` turns it off.
    #[cfg(feature = "lua")]
    pub(crate) fn set_time_limit(&self, limit: Duration) {
        self.is_timed.store(limit != Duration::MAX, Ordering::Relaxed);
        if self.is_timed() {
            *lock(&self.clock) = Some((Instant::now(), limit));
        }
    }

    /// Gets ready for the next run, and returns the error that stopped the last one.
    pub(crate) fn reset(&self) -> Option<Error> {
        if !self.is_stopped.load(Ordering::Relaxed) {
            return None;
        }
        self.is_stopped.store(false, Ordering::Relaxed);
        lock(&self.error).take()
    }
}

/// Ignores poisoning, because a panic leaves nothing behind these locks half changed.
pub(crate) fn lock<S>(mutex: &Mutex<S>) -> MutexGuard<'_, S> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
