//! A value that counts its copies, and panics when it is told to.

use std::cell::Cell;

thread_local! {
    pub(crate) static ALIVE: Cell<usize> = const { Cell::new(0) };
    /// How many more clones, comparisons or drops succeed before one panics.
    pub(crate) static PANIC_AFTER: Cell<Option<usize>> = const { Cell::new(None) };
    pub(crate) static PANICKED_IN_CLONE: Cell<bool> = const { Cell::new(false) };
}

/// The payload of a panic that the test caused.
pub(crate) struct Injected;

/// Panics without the noise of the panic hook.
pub(crate) fn inject() -> ! {
    std::panic::resume_unwind(Box::new(Injected))
}

#[derive(Debug, tree_core::live::MapIds, serde::Serialize, serde::Deserialize)]
#[serde(from = "(u32, u32)")]
pub(crate) struct Value {
    pub(crate) number: u32,
    pub(crate) sum: u32,
}

impl Value {
    pub(crate) fn new(number: u32) -> Self {
        ALIVE.set(ALIVE.get() + 1);
        Self { number, sum: 0 }
    }
}

impl From<(u32, u32)> for Value {
    fn from((number, _): (u32, u32)) -> Self {
        Self::new(number)
    }
}

fn count_down() {
    let countdown = PANIC_AFTER.get();
    PANIC_AFTER.set(countdown.and_then(|left| left.checked_sub(1)));
    if countdown == Some(0) && !std::thread::panicking() {
        inject();
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        PANICKED_IN_CLONE.set(true);
        count_down();
        PANICKED_IN_CLONE.set(false);
        Self::new(self.number)
    }
}

/// The sum is left out, as a transform leaves out what is derived from it.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        count_down();
        self.number == other.number
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        ALIVE.set(ALIVE.get() - 1);
        count_down();
    }
}
