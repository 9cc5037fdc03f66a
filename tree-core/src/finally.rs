//! Clean-up that also runs when the user's code panics.

use std::ops::{Deref, DerefMut};

/// Wraps a `&mut S`, and calls a function on it when it is dropped.
pub(crate) struct Finally<'a, S, F: FnMut(&mut S)> {
    subject: &'a mut S,
    at_end: F,
}

impl<'a, S, F: FnMut(&mut S)> Finally<'a, S, F> {
    #[inline]
    pub(crate) fn new(subject: &'a mut S, at_end: F) -> Self {
        Self { subject, at_end }
    }
}

impl<S, F: FnMut(&mut S)> Deref for Finally<'_, S, F> {
    type Target = S;

    #[inline]
    fn deref(&self) -> &S {
        self.subject
    }
}

impl<S, F: FnMut(&mut S)> DerefMut for Finally<'_, S, F> {
    #[inline]
    fn deref_mut(&mut self) -> &mut S {
        self.subject
    }
}

impl<S, F: FnMut(&mut S)> Drop for Finally<'_, S, F> {
    #[inline]
    fn drop(&mut self) {
        (self.at_end)(self.subject);
    }
}
