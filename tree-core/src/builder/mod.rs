//! Every rule of changing a tree: blocks, transactions, locks and the verbs.

mod apart;
mod changes;
mod frames;
mod guard;
mod locks;
mod prefab;
#[cfg(feature = "lua-host")]
mod roots;
#[cfg(feature = "glam")]
mod spatial_hooks;
mod target;
mod verbs;

pub(crate) use apart::BuildApart;
pub(crate) use changes::Destination;
pub use frames::Builder;
pub(crate) use guard::{Guard, Holder};
pub use prefab::Prefab;
#[cfg(feature = "glam")]
pub(crate) use spatial_hooks::SpatialHooks;
pub use target::Target;
pub(crate) use target::sealed::Sealed as SealedTarget;
