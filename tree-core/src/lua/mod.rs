//! The same verbs in Lua, for designers and modders. Needs the feature `lua` or `lua-host`.
//!
//! A [`Runtime`] runs scripts against a tree, and [`LuaNode`] says which fields of a node they see.
//! `self` works only inside its block, and makes no garbage. A script that needs a node later keeps a
//! path or a reference, and neither can dangle.
//!
//! ```
//! # #[cfg(feature = "lua")] {
//! use tree_core::Tree;
//! use tree_core::lua::{LuaNode, Runtime};
//!
//! #[derive(Clone, Default, LuaNode)]
//! struct Node {
//!     mesh: String,
//!     hp: i32,
//! }
//!
//! let mut tree = Tree::<Node>::new();
//! let mut lua = Runtime::new()?;
//! lua.run(&mut tree, "village.lua", r#"
//!     create("hero", function(self)
//!       self.hp = 100
//!       create(function(self) self.mesh = "cape" end)
//!     end)
//! "#)?;
//! assert_eq!(tree["hero"].hp, 100);
//! # }
//! # Ok::<(), tree_core::Error>(())
//! ```
//!
//! The feature `lua` brings Lua 5.4 and a sandbox. `lua-host` is the same binding with no backend,
//! for a program that has an [`mlua::Lua`] of its own.

// Each folder imports only from those above it in this list.
mod failure;

mod values;

mod data;

mod fields;

mod script;

mod definitions;
#[cfg(feature = "lua")]
mod sandbox;

mod running;
mod runtime;

pub use data::Data;
pub use failure::Limits;
pub use fields::{Description, LuaNode, Method};
/// The version of `mlua` that this crate is built with.
pub use mlua;
pub use running::Resumed;
pub use runtime::Runtime;
pub use script::{Caller, HostFn, PrefabFn};

pub use crate::builder::Target;
/// Derives [`LuaNode`](trait@LuaNode) for a struct or an enum.
///
/// Every field is visible to scripts, whatever its visibility in Rust.
///
/// | On | Attribute | Does |
/// | --- | --- | --- |
/// | a field | `#[lua(skip)]` | hides it, so that its type may be anything |
/// | a field | `#[lua(read_only)]` | makes a write to it, or to any part of it, an error |
/// | a field or a variant | `#[lua(rename = "name")]` | gives it another name in Lua |
/// | the type | `#[lua(methods(heal, is_alive))]` | lets scripts call these [methods](Method) |
/// | the type | `#[lua(crate = path)]` | names this crate, if it is renamed |
///
/// In Lua, an enum without fields is the name of its variant. Any other enum has the fields of its
/// current variant, and a field `kind` with that variant's name. The type of each field of a
/// variant must implement `Default`. A struct with one unnamed field appears as that field.
/// Neither short form applies to a type that lists methods.
///
/// ```
/// use tree_core::lua::LuaNode;
///
/// #[derive(Clone, Default, LuaNode)]
/// #[lua(methods(heal))]
/// struct Node {
///     #[lua(rename = "hp")]
///     hit_points: u32,
///     shape: Option<Shape>,
///     #[lua(skip)]
///     buffer: Vec<u8>,
/// }
///
/// #[derive(Clone, LuaNode)]
/// enum Shape {
///     Point,
///     Sphere { radius: f32 },
/// }
///
/// impl Node {
///     fn heal(&mut self, amount: u32) {
///         self.hit_points += amount;
///     }
/// }
/// ```
pub use tree_macros::LuaNode;
