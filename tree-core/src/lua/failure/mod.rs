//! How a run fails: errors on their way through Lua, the limits, and the end of a run that has passed one.

mod fault;
mod limits;
mod watchdog;

pub(super) use fault::*;
pub use limits::Limits;
pub(super) use limits::{Allowance, exceeded};
pub(super) use watchdog::{Watchdog, lock};
