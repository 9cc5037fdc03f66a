//! The public macros. Each passes `$crate` to its procedural macro, so that the expansion works
//! even if this crate is renamed.

/// Builds or edits a tree with nested blocks of verbs.
///
/// ```
/// use tree_core::scene;
///
/// let mut tree = scene!({
///     create(hero = "knight", {
///         create(_ = "arm", { create(left_hand) });
///     });
///     create(npc, {
///         for id in 0..100 {
///             create([id] = "villager");
///         }
///     });
/// })?;
///
/// scene!(tree, {
///     with(hero.left_hand, { create(_ = "sword") });
///     with(npc[17], |villager| *villager = "thief");
///     move_to(npc[17], hero);
/// })?;
/// assert_eq!(tree["hero[17]"], "thief");
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// # Forms
///
/// | Form | Gives |
/// | --- | --- |
/// | `scene!({ … })`, `scene!(root = value, { … })` | `Result<Tree<T>>`, a new tree |
/// | `scene!(tree, { … })` | `Result<()>`; edits a [`Tree`](crate::Tree) or an [`Editor`](crate::editor::Editor), or mounts on a [`Builder`](crate::Builder) |
/// | `scene!(tree as Village, { … })` | the same, with paths checked against a [prefab's](macro@crate::prefab) shape |
///
/// Each form is all or nothing: after an error or a panic, the tree is as it was, values included.
///
/// # Verbs
///
/// | Verb | Does |
/// | --- | --- |
/// | `create()`, `create(_ = value)` | adds an anonymous child |
/// | `create(hero)`, `create(hero = value)` | adds a named child; also `"Left Arm"`, `17`, `r#box` or `[expr]` |
/// | `create(boss as Knight)`, `create(npc as [Knight])` | the same, and declares the [shape](crate::SceneShape) that it will hold |
/// | `create(…, BLOCK)` | creates, then opens |
/// | `with(PATH, BLOCK)` | opens a node |
/// | `with(BLOCK)` | opens the anonymous node that this block created last |
/// | `clear(PATH)` | deletes a node's children |
/// | `delete(PATH)` | deletes a node with its subtree |
/// | `move_to(PATH, PARENT)` | makes a node the last child of another, unless it is a child already |
/// | `move_keeping_world(PATH, PARENT)` | the same, and keeps its place in the world; needs the feature `glam` |
/// | `mount(prefab)` | runs a [`Prefab`](crate::Prefab) at the current node |
/// | `anonymous({ … })` | runs the block in a fresh scope, then drops its names |
/// | `exists(PATH)` | whether there is a node |
///
/// A `BLOCK` is `{ … }`, `|node| expr` or `|node, id| expr`. There `node` is the node's `&mut T`,
/// and `id` is its [`NodeId`](crate::NodeId). So `with(PATH, |_, id| id)` finds a node, and
/// `with(PATH, |node: &Node| node.hp)` reads one. To lend a `&mut`, `with(PATH, …)` needs
/// `T: Clone`, since it saves the value for a rollback.
///
/// A `PATH` is `a.b`, `root.a`, `npc[id].hand`, `rig["hand.r"]`, `self`, or `&value` for any [path
/// value](crate::AsPath). `create` returns the new node's id, and `with` and `anonymous` return the
/// value of their block.
///
/// # Rust between the verbs
///
/// Any Rust may stand between the verbs, and blocks borrow locals freely. `?` and `return Err(…)`
/// leave the enclosing function and undo the build. Any other `return`, a jump to a loop outside
/// the macro, and a verb inside a closure that is not a verb's `BLOCK` are compile errors, in the
/// arguments of another macro too. To call your own function that is named like a verb, write
/// `self::clear(…)`.
#[macro_export]
macro_rules! scene {
    ($($input:tt)*) => {
        $crate::__private::expand_scene!($crate $($input)*)
    };
}

/// Makes a [`PathRef`](crate::PathRef), which needs no allocation and no parsing.
///
/// It takes a path in the syntax of [`scene!`]. An expression in brackets is borrowed, and is
/// always exactly one name, so a player's name cannot become a path. With a
/// [prefab's](macro@crate::prefab) shape in front, as in `path!(Village, hero.left_hand)`, the
/// compiler checks the spelling.
///
/// ```
/// use tree_core::{path, scene};
///
/// let tree = scene!({ create(players, { create("a.b" = 7) }) })?;
/// let nickname = String::from("a.b");
/// assert_eq!(tree[path!(players[nickname])], 7);
/// # Ok::<(), tree_core::Error>(())
/// ```
#[macro_export]
macro_rules! path {
    ($($input:tt)*) => {
        $crate::__private::expand_path!($crate $($input)*)
    };
}
