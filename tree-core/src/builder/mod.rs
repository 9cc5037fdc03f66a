//! Every rule of changing a tree: blocks, transactions, locks and the verbs.

mod changes;
mod frames;
mod guard;
mod locks;
mod prefab;
mod target;
mod verbs;

pub(crate) use changes::Destination;
pub use frames::Builder;
pub(crate) use guard::{Guard, Holder};
pub use prefab::Prefab;
pub use target::Target;
pub(crate) use target::sealed::Sealed as SealedTarget;
