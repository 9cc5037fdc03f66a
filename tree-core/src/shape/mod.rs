//! Shapes: the names that a prefab, a model or a `#[shape]` has, as data.
//!
//! The macros write each shape as a [`table`]. For each path, the compiler runs [`check`] and a
//! [`walk`] over the tables, and around a `mount` it looks for a [`clash`] of names. At run time,
//! [`require`] checks a real tree against the tables.

mod certain;
pub(crate) mod check;
pub(crate) mod clash;
mod explain;
mod require;
#[allow(missing_docs, missing_debug_implementations, reason = "only expansions use it")]
pub(crate) mod table;
mod text;
pub(crate) mod walk;

use self::table::{Entry, Mount, Source, Table};
use crate::builder::Builder;
use crate::error::Result;
use crate::path::AsPath;
use crate::tree::Tree;

/// A type that stands for a set of names: a *shape*.
///
/// [`#[prefab]`](macro@crate::prefab), [`#[shape]`](macro@crate::shape) and `#[model]` each define
/// one. `()` is the shape with no names, and `[S]` has any names, each with the shape `S`. Only those
/// macros implement this trait. Use it to be generic over shapes:
///
/// ```
/// use tree_core::{Result, SceneShape, Tree, scene, shape};
///
/// fn load<S: SceneShape>(tree: Tree<u8>) -> Result<Tree<u8>> {
///     tree.check_shape::<S>("root")?;
///     Ok(tree)
/// }
///
/// #[shape]
/// struct Level {
///     gate: (),
/// }
///
/// assert!(load::<Level>(scene!({ create(gate) })?).is_ok());
/// # Ok::<(), tree_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    label = "expected the name of a `#[prefab]`, a `#[model]` or a `#[shape]`",
    note = "a prefab has a shape if it is a free function whose name starts with a capital"
)]
pub trait SceneShape {
    #[doc(hidden)]
    const TABLE: &'static Table;
    #[doc(hidden)]
    const NAME: &'static str;
}

#[diagnostic::do_not_recommend]
impl SceneShape for () {
    const TABLE: &'static Table = &Table::EMPTY;
    const NAME: &'static str = "()";
}

#[diagnostic::do_not_recommend]
impl<S: SceneShape> SceneShape for [S] {
    const TABLE: &'static Table = &Table {
        id: S::TABLE.id.rotate_left(7) ^ 1,
        filter: u64::MAX,
        entries: &[
            Entry { computed: Some(1), ..Entry::EMPTY },
            Entry {
                source: Source::Declared,
                mounts: &[Mount { table: Some(S::TABLE), time: 1, is_certain: true }],
                ..Entry::EMPTY
            },
        ],
    };
    const NAME: &'static str = S::NAME;
}

impl<T> Tree<T> {
    /// Checks that the scope of the node at `path` has every name that the shape `S` requires.
    ///
    /// Use it on a tree that was loaded. Further names are fine. A prefab's shape requires the names
    /// that the prefab creates on every run and leaves in place.
    ///
    /// ```
    /// use tree_core::{Tree, scene, shape};
    ///
    /// #[shape]
    /// struct Level {
    ///     gate: (),
    ///     secret: Option<()>,
    /// }
    ///
    /// let tree: Tree<()> = scene!({ create(level, { create(gaet) }) })?;
    /// let error = tree.check_shape::<Level>("level").unwrap_err().to_string();
    /// assert!(error.ends_with("no node `gate` under `root.level`; did you mean `gaet`?"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound), with a list of the missing names. The path can also
    /// fail as in [`find`](Self::find).
    #[track_caller]
    pub fn check_shape<S: SceneShape + ?Sized>(&self, path: impl AsPath) -> Result<()> {
        let place = self.store().place(self.resolve(&path)?);
        require::check(self.store(), place.scope, S::TABLE, S::NAME)
    }
}

impl<T> Builder<T> {
    /// Checks the current scope as [`Tree::check_shape`] does.
    #[track_caller]
    pub(crate) fn check_shape<S: SceneShape>(&self) -> Result<()> {
        require::check(self.store(), self.here().parent.scope, S::TABLE, S::NAME)
    }
}
