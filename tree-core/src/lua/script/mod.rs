//! A running script: its verbs, its `self`, and the functions that Rust offers to it.

mod access;
mod arguments;
mod built_ins;
mod handles;
mod host;
mod items;
mod links;
mod methods;
mod paths;
mod places;
mod prefabs;
mod reading;
mod session;
mod source;
#[cfg(feature = "glam")]
mod spatial;
mod subjects;
mod thrown;
mod verbs;
mod views;
mod writing;

use std::sync::Arc;

#[cfg(feature = "lua")]
pub(super) use arguments::wrong;
pub(super) use host::wrap as wrap_function;
pub use host::{Caller, HostFn};
use mlua::{Lua, Table};
pub use prefabs::PrefabFn;
pub(super) use prefabs::wrap as wrap_prefab;
pub(super) use session::{NodeValue, Shared};
pub(super) use source::{compile, read as read_source};
#[cfg(feature = "lua")]
pub(super) use thrown::Catcher;
pub(super) use thrown::Thrown;

use crate::lua::values::Finder;

/// What [`install`] returns.
pub(super) struct Installed {
    /// Where `mount` looks for prefabs from Rust.
    pub(super) prefabs: Table,
    /// What `access.lua` offers to the sandbox.
    pub(super) stand_ins: Table,
}

/// Sets the globals and the metatables.
pub(super) fn install<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    is_sandboxed: bool,
) -> mlua::Result<Installed> {
    let finder: Arc<dyn Finder> = Arc::clone(shared) as _;
    shared.values.finder.get_or_init(|| Arc::downgrade(&finder));
    paths::install(shared, lua)?;
    let built_ins = built_ins::install(shared, lua)?;
    #[cfg(feature = "glam")]
    spatial::install(shared, lua, &built_ins)?;
    Ok(Installed {
        prefabs: verbs::install(shared, lua, is_sandboxed)?,
        stand_ins: access::install(shared, lua, &built_ins, is_sandboxed)?,
    })
}
