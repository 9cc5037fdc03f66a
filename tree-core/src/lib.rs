//! Scene trees for games: worlds, rigs, particle effects and GUIs.
//!
//! Building a scene touches many nodes, but a running game addresses only a few. So most nodes of a
//! [`Tree`] are anonymous, and the few that the game controls are named and reached by path. Scene
//! code changes the tree with a handful of *verbs*, such as `create` and `delete`, and keeps no
//! references to nodes.
//!
//! ```
//! use tree_core::{Prefab, path, prefab, scene};
//!
//! #[prefab]
//! fn Character(body: &'static str) -> impl Prefab<&'static str> {
//!     create(_ = body, {
//!         create(_ = "arm", { create(left_hand) });
//!     });
//! }
//!
//! let mut tree = scene!({
//!     create(hero, { mount(Character("knight")) });
//! })?;
//!
//! scene!(tree, {
//!     clear(hero.left_hand);
//!     with(hero.left_hand, { create(_ = "sword") });
//! })?;
//!
//! let hand = tree.find(path!(hero.left_hand))?;
//! assert_eq!(tree.children(hand).count(), 1);
//! # Ok::<(), tree_core::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | learn the crate | the [`manual`], which starts with a [tutorial](manual::tutorial) |
//! | build and change a scene | [`scene!`], or the [`Builder`] behind it |
//! | reuse a piece of scene | [`#[prefab]`](macro@prefab) and [`Prefab`] |
//! | have the compiler check a path | [`#[shape]`](macro@shape), `#[model]` and [`SceneShape`] |
//! | reach a node | [`path!`], [`Path`] and [`NodeId`] |
//! | walk the tree each frame | [`engine`] |
//! | rearrange it by id | [`editor`] |
//! | undo and redo any change | [`Tree::start_history`] |
//! | reload it while the game runs, and keep instances in step with their template | [`live`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `glam` | the module `spatial`: transforms, bounds and frustum culling |
//! | `mint` | conversions between our `glam` and other math crates, or other versions of it. Turns on `glam`. |
//! | `gltf` | the module `gltf`: a model's hierarchy as a prefab, and `#[model]`. Turns on `glam`. |
//! | `serde` | `Serialize` and `Deserialize` for [`Tree`], [`NodeId`], [`Path`], `Live`, and the types of `spatial` and `gltf` that a node may hold |
//! | `lua` | the module `lua`: the same verbs in Lua 5.4, vendored, with a sandbox |
//! | `lua-host` | that module with no backend chosen, for a program that has its own `mlua::Lua` |

#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

// Each module imports only from those above it.
mod error;
mod id;

mod name;

mod path;

mod map_ids;

#[cfg_attr(
    not(all(feature = "glam", feature = "serde")),
    allow(dead_code, unused_imports, reason = "some of it serves features")
)]
mod storage;

mod message;

mod hint;

mod lookup;

mod builder;

#[cfg(feature = "glam")]
mod spatial_state;

mod tree;

mod copy;
pub mod engine;
mod history;
mod outline;
mod shape;

pub mod editor;

pub mod live;

#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "glam")]
pub mod spatial;

#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "lua-host")]
pub mod lua;

#[doc(hidden)]
#[path = "private/mod.rs"]
#[allow(
    missing_docs,
    missing_debug_implementations,
    clippy::must_use_candidate,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc
)]
pub mod __private;
mod macros;
// `tests/build.rs` runs its listings.
#[cfg(all(doc, not(doctest)))]
pub mod manual;

pub use builder::{Builder, Prefab};
pub use error::{Error, ErrorKind, Result};
/// The version of `glam` that this crate is built with. Needs the feature `glam`.
#[cfg(feature = "glam")]
pub use glam;
pub use id::NodeId;
/// The vector types that `glam` and other math crates convert to and from. Needs the feature `mint`.
#[cfg(feature = "mint")]
pub use mint;
pub use name::{AsName, NameRef};
pub use outline::Outline;
pub use path::{AsPath, Path, PathRef};
pub use shape::SceneShape;
pub use tree::Tree;
/// Reads a `.gltf` or `.glb` file when the crate is compiled, and makes a prefab with its shape.
/// Needs the feature `gltf`.
///
/// The function makes each node's value from a [`gltf::Node`]. Its further parameters become those of
/// the prefab, which is a [`gltf::ModelPrefab`]. `Knight::model()` returns the [`gltf::Model`].
///
/// ```
/// use tree_core::{gltf, model, scene};
///
/// #[model("../examples/assets/figure.gltf", slots(head, right_hand = "hand.r"))]
/// fn Knight(node: &gltf::Node, tint: u32) -> (Option<usize>, u32) {
///     (node.mesh, tint)
/// }
///
/// let mut tree = scene!({ mount(Knight(0xff0000)) })?;
/// scene!(tree as Knight, { clear(right_hand) })?;
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// | Option | Does |
/// | --- | --- |
/// | the file, first | is relative to the crate's `Cargo.toml`. Saving it rebuilds the crate. |
/// | `slots(a, b = "name in the file")` | names only these nodes, and may rename them. Without it, nodes are named as [`gltf::Model::prefab`] names them. |
/// | `scene = 1` | picks one of the file's scenes |
/// | `crate = that_name` | names this crate, if it is renamed |
///
/// No geometry, images or animations are compiled in. The body runs once for each node, so it may borrow or clone a
/// parameter, but not move it.
#[cfg(feature = "gltf")]
pub use tree_macros::model;
/// Turns a function whose body is scene code into a [`Prefab`].
///
/// The body takes the verbs of [`scene!`], and runs when the result is mounted. The function may be
/// generic, borrow its arguments, take other prefabs and mount itself. `?` and `return Err(…)` fail
/// the mount, and an error of another type becomes the source of an [`ErrorKind::Other`].
///
/// ```
/// use tree_core::{Prefab, prefab, scene};
///
/// #[prefab]
/// fn Torch(sparks: u32) -> impl Prefab<&'static str> {
///     create(flame = "fire", {
///         for _ in 0..sparks {
///             create(_ = "spark");
///         }
///     });
/// }
///
/// let tree = scene!({
///     create(gate, { mount(Torch(3)) });
/// })?;
/// assert_eq!(tree["gate.flame"], "fire");
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// # Shapes
///
/// A free function with a capitalised name also defines a type of that name, its *shape*: the names
/// that it creates, with the shapes of the prefabs that it mounts as `mount(Name(…))`. Then
/// `scene!(tree as Torch, …)`, `with(gate as Torch, …)` and `path!(Torch, flame)` have their paths
/// checked by the compiler. Inside an `impl` block, give a prefab a lowercase name.
///
/// # Renaming the crate
///
/// If this crate has another name in your `Cargo.toml`, write `#[prefab(crate = that_name)]`.
pub use tree_macros::prefab;
/// Declares a shape: the names that Rust code may expect of a scope, whoever builds it.
///
/// It takes a struct with braces. Each field is a name, and its type says what is below that name.
///
/// | Type | Means |
/// | --- | --- |
/// | `()` | a node |
/// | `Knight`, which is any [shape](SceneShape) or `Self` | a node with that shape |
/// | `[Knight]` | a node with any names in its scope, each of which is a `Knight` |
/// | `Option<…>` | the same, but the node may be missing |
///
/// It also defines a function of the same name, which wraps a prefab. Mounting the result mounts
/// that prefab, and then fails with [`ErrorKind::NotFound`] unless the names are there. Further names
/// are fine, and scene code reaches them with brackets.
///
/// ```
/// use tree_core::{Builder, Tree, scene, shape};
///
/// #[shape]
/// struct Level {
///     gate: (),
///     secret: Option<()>,
/// }
///
/// let from_a_file = |b: &mut Builder<u8>| b.create_named("gate", 0).map(drop);
/// let mut tree = scene!({ mount(Level(from_a_file)) })?;
/// scene!(tree as Level, { with(gate, |is_open| *is_open = 1) })?;
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// If this crate has another name in your `Cargo.toml`, write `#[shape(crate = that_name)]`.
pub use tree_macros::shape;
