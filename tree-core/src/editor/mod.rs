//! The editor layer: rearranging a tree freely, by id.
//!
//! It turns ids and positions into keys. The rules of each change are the builder's.

mod detach;
mod order;
mod paste;
mod position;

use std::fmt;
use std::ops::{Deref, Index, IndexMut};

pub(crate) use order::longest_rising;
pub use position::Position;

use crate::builder::{Builder, Destination, Guard, Holder, SealedTarget, Target};
pub use crate::copy::Subtree;
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::name::{AsName, Name, checked_name};
use crate::path::AsPath;
use crate::storage::Store;
use crate::tree::Tree;

/// Changes a tree by id, inside [`Tree::edit`].
///
/// It dereferences to the [`Tree`] for reading, and [`scene!`](crate::scene!) takes it in place of
/// one. An operation that fails changes nothing. Every operation fails with
/// [`StaleId`](crate::ErrorKind::StaleId) for the id of a deleted node, and with
/// [`NotFound`](crate::ErrorKind::NotFound) for the id of a detached one.
///
/// ```
/// use tree_core::editor::Position;
///
/// let mut tree = tree_core::scene!({ create(menu = "", { create(quit = "Quit") }) })?;
/// let quit = tree.find("menu.quit")?;
/// let play = tree.edit(|editor| editor.create(Position::Before(quit), "Play"))?;
/// assert_eq!(tree.position(quit), Some(Position::After(play)));
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Editor<'a, T> {
    /// The edit's transaction is open on this tree, with no block inside it.
    tree: &'a mut Tree<T>,
}

impl<T> Tree<T> {
    /// Runs `block` with an [`Editor`], all or nothing, as [`build`](Self::build) does.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// let failed = tree.edit(|editor| {
    ///     editor.rename(orc, "chief")?;
    ///     editor.delete(editor.root())
    /// });
    /// assert!(failed.is_err() && tree.contains("orc"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The error of `block`.
    pub fn edit<R>(&mut self, block: impl FnOnce(&mut Editor<'_, T>) -> Result<R>) -> Result<R> {
        Editor { tree: self }.all_or_nothing(block)
    }
}

impl<T> Editor<'_, T> {
    /// Adds an anonymous node.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// let new = tree.edit(|editor| editor.create(tree_core::editor::Position::Before(orc), 5))?;
    /// assert!(tree.children(tree.root()).eq([new, orc]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for a position beside the root, and [`Limit`](crate::ErrorKind::Limit) if
    /// the tree is full.
    #[track_caller]
    pub fn create(&mut self, position: Position, value: T) -> Result<NodeId> {
        self.insert(position, None, value)
    }

    /// Adds a named node. The name is not parsed.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.create_named(tree_core::editor::Position::FirstIn(orc), "hat", 1))?;
    /// assert_eq!(tree["orc.hat"], 1);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create`](Self::create). [`DuplicateName`](crate::ErrorKind::DuplicateName) if the scope
    /// has that name, and [`InvalidName`](crate::ErrorKind::InvalidName) if it is empty or too long.
    #[track_caller]
    pub fn create_named(
        &mut self,
        position: Position,
        name: impl AsName,
        value: T,
    ) -> Result<NodeId> {
        self.insert(position, Some(checked_name(&name)?), value)
    }

    /// Gives `id` another parent, or another place among its siblings.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// let club = tree.find("orc.club")?;
    /// tree.edit(|editor| editor.move_to(club, tree_core::editor::Position::After(orc)))?;
    /// assert!(tree.children(tree.root()).eq([orc, club]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root or a position beside it. [`Cycle`](crate::ErrorKind::Cycle)
    /// for a position in the node's own subtree. [`DuplicateName`](crate::ErrorKind::DuplicateName) if a
    /// name that moves is already in the new scope.
    #[track_caller]
    pub fn move_to(&mut self, id: NodeId, position: Position) -> Result<()> {
        let (key, to) = self.locate_move(id, position)?;
        self.builder().move_node(key, to)
    }

    /// Names or renames `id`. The names below a node that was anonymous move into its new scope.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.rename(orc, "chief"))?;
    /// assert!(tree.contains("chief.club"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root, [`DuplicateName`](crate::ErrorKind::DuplicateName) if the
    /// scope has that name, and [`InvalidName`](crate::ErrorKind::InvalidName) if it is empty or too long.
    #[track_caller]
    pub fn rename(&mut self, id: NodeId, name: impl AsName) -> Result<()> {
        let (name, key) = (checked_name(&name)?, self.key(id)?);
        self.builder().rename_node(key, Some(name))
    }

    /// Makes `id` anonymous. The names in its scope move into the enclosing one.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.unname(orc))?;
    /// assert!(tree.contains("club"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root, and [`DuplicateName`](crate::ErrorKind::DuplicateName) if
    /// the enclosing scope has one of those names.
    #[track_caller]
    pub fn unname(&mut self, id: NodeId) -> Result<()> {
        let key = self.key(id)?;
        self.builder().rename_node(key, None)
    }

    /// Deletes `id` with its subtree.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.delete(orc))?;
    /// assert_eq!(tree.len(), 1);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root.
    #[track_caller]
    pub fn delete(&mut self, id: NodeId) -> Result<()> {
        let key = self.key(id)?;
        self.builder().delete_node(key)
    }

    /// Like [`Tree::build`], as a part of this edit.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.build(|b| b.clear(orc)))?;
    /// assert!(!tree.contains("orc.club"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The error of `block`.
    pub fn build<R>(&mut self, block: impl FnOnce(&mut Builder<T>) -> Result<R>) -> Result<R> {
        self.tree.build(block)
    }

    /// Runs `block` in a transaction of its own: a whole edit, or an operation of several changes.
    pub(crate) fn all_or_nothing<R>(
        &mut self,
        block: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let depth = self.builder().depth();
        self.builder().begin_edit();
        let mut editor = Guard::new(self, depth);
        let result = block(&mut editor)?;
        editor.commit();
        Ok(result)
    }

    pub(crate) fn builder(&mut self) -> &mut Builder<T> {
        self.tree.builder()
    }

    pub(crate) fn store_mut(&mut self) -> &mut Store<T> {
        self.tree.store_mut()
    }

    /// Returns the key of `id`, which must be live.
    #[track_caller]
    pub(crate) fn key(&mut self, id: NodeId) -> Result<SlabKey> {
        self.tree.settled().resolve(&id)
    }

    /// Returns the two ends of a move. A mistake in the node is reported before one in the position.
    #[track_caller]
    pub(crate) fn locate_move(
        &mut self,
        id: NodeId,
        to: Position,
    ) -> Result<(SlabKey, Destination)> {
        let key = self.key(id)?;
        self.builder().not_root("move", key)?;
        Ok((key, self.locate(to)?))
    }

    #[track_caller]
    pub(crate) fn insert(&mut self, at: Position, name: Option<Name>, value: T) -> Result<NodeId> {
        let to = self.tree.settled().locate(at)?;
        self.builder().create_node(to, name, value)
    }
}

/// Each of these, and indexing to assign, first saves a clone of the value. A failed edit puts that
/// clone back.
impl<T: Clone> Editor<'_, T> {
    /// Returns a mutable reference to the value of the node at `path`, if there is one.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| {
    ///     *editor.get_mut(orc).unwrap() -= 10;
    ///     Ok(())
    /// })?;
    /// assert_eq!(tree[orc], 20);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn get_mut(&mut self, path: impl AsPath) -> Option<&mut T> {
        let key = self.tree.settled().follow(&path)?;
        Some(self.store_mut().saved_value_mut(key))
    }

    /// Like [`Tree::get_disjoint_mut`].
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(left = "sword"); create(right = "shield") })?;
    /// tree.edit(|editor| {
    ///     let [left, right] = editor.get_disjoint_mut(["left", "right"])?;
    ///     Ok(std::mem::swap(left, right))
    /// })?;
    /// assert_eq!(tree["left"], "shield");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Tree::get_disjoint_mut`].
    #[track_caller]
    pub fn get_disjoint_mut<P: AsPath, const N: usize>(
        &mut self,
        paths: [P; N],
    ) -> Result<[&mut T; N]> {
        let keys = self.tree.settled().resolve_disjoint(paths)?;
        keys.iter().for_each(|&key| self.store_mut().save_value(key));
        Ok(self.store_mut().values_mut(keys, [true; N]))
    }
}

impl<T> Holder for &mut Editor<'_, T> {
    type Value = T;

    fn with_builder(&mut self, f: impl FnOnce(&mut Builder<T>)) {
        f(self.tree.builder());
    }
}

impl<T> SealedTarget for Editor<'_, T> {}

impl<T> Target<T> for Editor<'_, T> {
    #[inline]
    fn __builder(&mut self) -> &mut Builder<T> {
        self.tree.builder()
    }
}

impl<T> Deref for Editor<'_, T> {
    type Target = Tree<T>;

    fn deref(&self) -> &Tree<T> {
        self.tree
    }
}

impl<T, P: AsPath> Index<P> for Editor<'_, T> {
    type Output = T;

    #[track_caller]
    fn index(&self, path: P) -> &T {
        &self.tree[path]
    }
}

impl<T: Clone, P: AsPath> IndexMut<P> for Editor<'_, T> {
    #[track_caller]
    fn index_mut(&mut self, path: P) -> &mut T {
        let key = self.tree.settled().resolve_or_panic(&path);
        self.store_mut().saved_value_mut(key)
    }
}

impl<T: fmt::Debug> fmt::Debug for Editor<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)
    }
}
