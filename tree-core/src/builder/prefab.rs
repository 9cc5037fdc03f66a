//! The trait for reusable pieces of scene.

use super::frames::Builder;
use crate::error::Result;

/// A reusable piece of scene, which `mount` runs at the current node.
///
/// A [`#[prefab]`](macro@crate::prefab) function returns one. A closure over a [`Builder`] is a
/// prefab too, and so is a `&Tree`, which clones its root's children and needs
/// [`MapIds`](crate::live::MapIds).
///
/// A prefab reaches only the scope that it is mounted in: `root` is the node that it is mounted on,
/// and an id from outside fails with [`Locked`](crate::ErrorKind::Locked). On an anonymous node it
/// shares the enclosing scope.
///
/// ```
/// use tree_core::{Builder, Prefab, Result, scene};
///
/// struct Fence { posts: u32 }
///
/// impl Prefab<&str> for Fence {
///     fn mount_into(self, builder: &mut Builder<&str>) -> Result<()> {
///         for _ in 0..self.posts {
///             builder.create("post")?;
///         }
///         Ok(())
///     }
/// }
///
/// let tree = scene!({ create(garden, { mount(Fence { posts: 4 }) }) })?;
/// assert_eq!(tree.len(), 6);
/// # Ok::<(), tree_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a prefab for a tree of `{T}`",
    label = "cannot be mounted",
    note = "a prefab is a call of a `#[prefab]` function, a closure over a `&mut Builder`, or a `&Tree`",
    note = "to mount a `&Tree` or a `&Subtree`, derive `Clone` and `MapIds` for the node type"
)]
#[must_use = "a prefab does nothing until it is mounted"]
pub trait Prefab<T> {
    /// Builds the piece at the builder's current node.
    ///
    /// Do not call this yourself. [`Builder::mount`] calls it inside a transaction, and limits what
    /// it can reach.
    ///
    /// # Errors
    ///
    /// Any error fails the mount, which undoes what it did.
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()>;
}

#[diagnostic::do_not_recommend]
impl<T, F: FnOnce(&mut Builder<T>) -> Result<()>> Prefab<T> for F {
    #[inline]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        self(builder)
    }
}
