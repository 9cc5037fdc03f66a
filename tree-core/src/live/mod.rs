//! Reloading a scene without losing the game.
//!
//! A [`Live`] runs a prefab again and compares three versions: the *old source*, which is what the
//! prefab built last time, the *new source*, and the game's tree. Where the two sources agree, the
//! game's state stays. Where they differ, the new source wins. The manual's page on live scenes has
//! the rules.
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

// What is compared.
mod digest;
pub(crate) mod merge;
mod source;

// The two sources against each other.
mod compare;
mod diff;
mod matching;

// The steps that change the game's tree.
mod dropping;
mod placing;
mod reload;
mod report;
mod values;

#[cfg(feature = "serde")]
mod saving;
mod state;

pub use merge::Merge;
pub use report::{Report, Skipped};
pub use state::Live;
/// Derives [`MapIds`](trait@MapIds) for a struct or an enum.
///
/// It finds ids in fields, `Option`s, `Box`es, tuples, arrays, `Vec`s, `VecDeque`s, sets and maps,
/// and in every type that implements `MapIds`. A field of any other type is taken to hold no id. So
/// derive it for the types inside your node type too, if they hold ids.
///
/// | Attribute | On | Does |
/// | --- | --- | --- |
/// | `#[map_ids(skip)]` | a field | leaves its ids alone |
/// | `#[map_ids(crate = path)]` | the type | names this crate, if it is renamed |
pub use tree_macros::MapIds;
/// Derives [`Merge`](trait@Merge) for a struct or an enum that is `Clone`.
///
/// A field whose type implements `Merge` is merged by that. Any other field needs `PartialEq`, and is
/// compared and replaced whole.
///
/// | Attribute | On | Does |
/// | --- | --- | --- |
/// | `#[merge(skip)]` | a field | never compares it, so a reload keeps the game's value |
/// | `#[merge(crate = path)]` | the type | names this crate, if it is renamed |
pub use tree_macros::Merge;

pub use crate::map_ids::MapIds;
