//! Reloading a scene without losing the game.
//!
//! A [`Live`] runs a prefab again and compares three versions: the *old source*, which is what the
//! prefab built last time, the *new source*, and the game's tree. Where the two sources agree, the
//! game's state stays. Where they differ, the new source wins. A [`Template`] does the same
//! for many places, each of which keeps its own changes. The manual's pages on live scenes and on
//! templates have the rules.
//!
//! ```
//! use tree_core::live::{Live, MapIds, Merge};
//! use tree_core::{Prefab, prefab, scene};
//!
//! #[derive(Clone, Default, MapIds, Merge)]
//! struct Node { width: f32, is_open: bool }
//!
//! #[prefab]
//! fn Level(width: f32) -> impl Prefab<Node> {
//!     create(door = Node { width, is_open: false });
//! }
//!
//! let (mut tree, mut level) = (scene!({ create(level) })?, Live::new());
//! level.apply(&mut tree, "level", Level(1.0))?;
//! let door = tree.find("level.door")?;
//! tree[door].is_open = true;
//!
//! level.apply(&mut tree, "level", Level(2.0))?;
//! assert!(tree[door].width == 2.0 && tree[door].is_open);
//! # Ok::<(), tree_core::Error>(())
//! ```

// Values.
pub(crate) mod merge;
pub(crate) mod parts;
pub(crate) mod printer;
mod std_types;

// Two sources against each other.
mod build;
mod compare;
mod diff;
mod digest;
mod likeness;
mod matching;
mod plan;
mod repair;

// The steps that change the tree.
mod dropping;
mod placing;
mod reload;
mod report;
mod rescued;
mod update;
mod values;

// What users hold.
mod overrides;
#[cfg(feature = "serde")]
mod saving;
mod state;
mod template;

pub use merge::Merge;
pub use report::{Report, Skipped};
pub use state::Live;
pub use template::Template;
/// Derives [`MapIds`](trait@MapIds) for a struct or an enum.
///
/// Each field needs `MapIds` too, or the attribute. The types of the standard library and of `glam`
/// have it.
///
/// | Attribute | On | Does |
/// | --- | --- | --- |
/// | `#[map_ids(skip)]` | a field | says that it holds no id |
/// | `#[map_ids(crate = path)]` | the type | names this crate, if it is renamed |
pub use tree_macros::MapIds;
/// Derives [`Merge`](trait@Merge) for a struct or an enum that is `Clone`.
///
/// Each field needs `Merge` too, or an attribute. The types of the standard library and of `glam`
/// have it.
///
/// | Attribute | On | Does |
/// | --- | --- | --- |
/// | `#[merge(whole)]` | a field | compares it with `==`, and replaces it whole |
/// | `#[merge(source)]` | a field | never compares it, and takes the source's in each reload, as a callback needs |
/// | `#[merge(skip)]` | a field | never compares it, so a reload keeps the game's value |
/// | `#[merge(crate = path)]` | the type | names this crate, if it is renamed |
pub use tree_macros::Merge;

pub use crate::map_ids::MapIds;
