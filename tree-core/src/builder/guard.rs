//! The one way to end a block or a transaction.

use std::ops::{Deref, DerefMut};

use super::frames::Builder;
use crate::error::Result;

/// Something through which a [`Guard`] reaches a builder.
pub(crate) trait Holder {
    type Value;

    fn with_builder(&mut self, f: impl FnOnce(&mut Builder<Self::Value>));
}

impl<T> Holder for &mut Builder<T> {
    type Value = T;

    #[inline]
    fn with_builder(&mut self, f: impl FnOnce(&mut Builder<T>)) {
        f(self);
    }
}

/// Closes blocks when it is dropped, and rolls back the transactions among them. So an error, a
/// panic and an early return all end the same way.
#[must_use]
pub(crate) struct Guard<H: Holder> {
    holder: H,
    /// How many blocks stay open.
    depth: usize,
}

impl<H: Holder> Guard<H> {
    #[inline]
    pub(crate) fn new(holder: H, depth: usize) -> Self {
        Self { holder, depth }
    }

    /// Commits the outermost guarded block, which must be a transaction.
    #[inline]
    pub(crate) fn commit(mut self) {
        self.holder.with_builder(|builder| builder.commit(self.depth));
    }
}

impl<H: Holder> Drop for Guard<H> {
    #[inline]
    fn drop(&mut self) {
        self.holder.with_builder(|builder| builder.close_to(self.depth));
    }
}

impl<H: Holder + Deref> Deref for Guard<H> {
    type Target = H::Target;

    #[inline]
    fn deref(&self) -> &H::Target {
        &self.holder
    }
}

impl<H: Holder + DerefMut> DerefMut for Guard<H> {
    #[inline]
    fn deref_mut(&mut self) -> &mut H::Target {
        &mut self.holder
    }
}

impl<T> Builder<T> {
    /// Returns a guard for the blocks that are opened from now on.
    #[inline]
    pub(crate) fn guard(&mut self) -> Guard<&mut Self> {
        let depth = self.depth();
        Guard::new(self, depth)
    }

    /// Runs `block` all or nothing: as a build if no block is open, and otherwise as a mount.
    #[inline]
    #[track_caller]
    pub(crate) fn transact<R>(&mut self, block: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let mut builder = self.guard();
        builder.begin()?;
        let result = block(&mut builder)?;
        builder.commit();
        Ok(result)
    }
}
