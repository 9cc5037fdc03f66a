//! How a run is ended for good.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use mlua::Lua;

use super::fault::{Fault, Outcome, placed};
use crate::error::Error;

/// The error that ends the current run, however the script tries to go on.
#[derive(Default)]
pub(super) struct Fuse {
    is_blown: AtomicBool,
    error: Mutex<Option<Error>>,
}

impl Fuse {
    /// Keeps the first error, and gives it back to be raised.
    #[cold]
    pub(super) fn blow(&self, error: Error, lua: &Lua) -> Fault {
        let error = placed(error, lua);
        self.is_blown.store(true, Ordering::Relaxed);
        lock(&self.error).get_or_insert(error).duplicate().into()
    }

    #[inline]
    pub(super) fn check(&self) -> Outcome<()> {
        if self.is_blown.load(Ordering::Relaxed)
            && let Some(error) = &*lock(&self.error)
        {
            return Err(error.duplicate().into());
        }
        Ok(())
    }

    pub(super) fn reset(&self) -> Option<Error> {
        self.is_blown.store(false, Ordering::Relaxed);
        lock(&self.error).take()
    }
}

/// Nothing behind these locks is left half changed by a panic.
pub(super) fn lock<S>(mutex: &Mutex<S>) -> MutexGuard<'_, S> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
