//! Walks the Rust of a body, takes the verbs out of it, and writes down its control flow.

mod binders;
mod conditions;
mod flow;
mod hidden_jumps;
mod jumps;
mod macro_calls;
mod mention;
mod state;
mod verbs;
mod visit;

pub(crate) use self::conditions::condition;
pub(super) use self::jumps::how_to_stay;
pub(super) use self::visit::body;
