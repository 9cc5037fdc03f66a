//! The editor layer: rearranging a tree freely, by id, with what undo needs.

mod detach;
mod order;
mod paste;
mod position;

use std::fmt;
use std::ops::{Deref, Index, IndexMut};
use std::panic::RefUnwindSafe;

pub(crate) use order::longest_rising;
pub use paste::Subtree;
pub use position::Position;

use crate::builder::{Builder, Guard, Holder, SealedTarget, Target};
use crate::error::{ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::{AsName, Name, checked_name};
use crate::path::AsPath;
use crate::storage::{Among, Place, Store};
use crate::tree::Tree;

/// Changes a tree by id, inside [`Tree::edit`].
///
/// It dereferences to the [`Tree`] for reading, and [`scene!`](crate::scene!) takes it in place of
/// one. An operation that fails changes nothing. Every operation fails with
/// [`StaleId`](ErrorKind::StaleId) for the id of a deleted node, and with
/// [`NotFound`](ErrorKind::NotFound) for the id of a detached one.
///
/// ```
/// use tree_core::editor::Position;
///
/// let mut tree = tree_core::scene!({ create(menu = "", { create(quit = "Quit") }) })?;
/// let quit = tree.find("menu.quit")?;
/// let play = tree.edit(|editor| editor.create(Position::Before(quit), "Play"))?;
///
/// tree.edit(|editor| editor.detach(play))?; // delete…
/// assert!(!tree.contains(play));
/// tree.edit(|editor| editor.restore(play))?; // …and undo
/// assert_eq!(tree.position(quit), Some(Position::After(play)));
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Editor<'a, T> {
    /// The edit's transaction is open on this tree, with no block inside it.
    tree: &'a mut Tree<T>,
    /// The functions that undo the operations' own writes to values if the edit fails, oldest
    /// first.
    undo: Vec<(NodeId, Undo<'a, T>)>,
}

type Undo<'a, T> = Box<dyn FnOnce(&mut T) + Send + Sync + RefUnwindSafe + 'a>;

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
        self.builder().begin_edit();
        let mut editor = Editor { tree: self, undo: Vec::new() };
        let mut editor = Guard::new(&mut editor, 0);
        let result = block(&mut editor)?;
        editor.undo.clear();
        editor.commit();
        Ok(result)
    }
}

#[cfg_attr(not(feature = "glam"), allow(clippy::elidable_lifetime_names))]
impl<'a, T> Editor<'a, T> {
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
    /// [`Root`](ErrorKind::Root) for a position beside the root, and [`Limit`](ErrorKind::Limit) if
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
    /// As for [`create`](Self::create). [`DuplicateName`](ErrorKind::DuplicateName) if the scope
    /// has that name, and [`InvalidName`](ErrorKind::InvalidName) if it is empty or too long.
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
    /// [`Root`](ErrorKind::Root) for the root or a position beside it. [`Cycle`](ErrorKind::Cycle)
    /// for a position in the node's own subtree. [`DuplicateName`](ErrorKind::DuplicateName) if a
    /// name that moves is already in the new scope.
    #[track_caller]
    pub fn move_to(&mut self, id: NodeId, position: Position) -> Result<()> {
        let (to, among) = self.check_move(id, position)?;
        if self.store().is_at(id.key, to.key, among) {
            return Ok(());
        }
        let moved = self.store_mut().relink(id.key, to, among);
        message::unless_refused(self.store(), to.scope, moved)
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
    /// [`Root`](ErrorKind::Root) for the root, [`DuplicateName`](ErrorKind::DuplicateName) if the
    /// scope has that name, and [`InvalidName`](ErrorKind::InvalidName) if it is empty or too long.
    #[track_caller]
    pub fn rename(&mut self, id: NodeId, name: impl AsName) -> Result<()> {
        self.relabel(id, Some(checked_name(&name)?))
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
    /// [`Root`](ErrorKind::Root) for the root, and [`DuplicateName`](ErrorKind::DuplicateName) if
    /// the enclosing scope has one of those names.
    #[track_caller]
    pub fn unname(&mut self, id: NodeId) -> Result<()> {
        self.relabel(id, None)
    }

    /// Deletes `id` with its subtree, for good. For a deletion that can be undone, use
    /// [`detach`](Self::detach).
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
    /// [`Root`](ErrorKind::Root) for the root.
    #[track_caller]
    pub fn delete(&mut self, id: NodeId) -> Result<()> {
        self.parent_of("delete", id)?;
        self.store_mut().delete(id.key);
        Ok(())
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

    /// Returns a mutable reference to the value of the node at `path`. A failed edit does not undo
    /// a write.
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
        self.tree.get_mut(path)
    }

    /// Like [`Tree::get_disjoint_mut`]. A failed edit does not undo the changes.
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
        self.tree.get_disjoint_mut(paths)
    }

    /// Registers `undo`, which is called on the value of `id` if the edit fails.
    #[cfg(feature = "glam")]
    pub(crate) fn undo_on_failure(&mut self, id: NodeId, undo: Undo<'a, T>) {
        self.undo.push((id, undo));
    }

    pub(crate) fn store_mut(&mut self) -> &mut Store<T> {
        self.tree.store_mut()
    }

    /// Returns the key of `id`, which must be live.
    #[track_caller]
    fn key(&mut self, id: NodeId) -> Result<SlabKey> {
        self.tree.settled().resolve(&id)
    }

    /// Returns where a move would put `id`. Fails if `id` is the root, or if the move would make a
    /// cycle.
    #[track_caller]
    pub(crate) fn check_move(&mut self, id: NodeId, position: Position) -> Result<(Place, Among)> {
        self.parent_of("move", id)?;
        let (to, among) = self.locate(position)?;
        if self.store().is_within(to.key, id.key) {
            return Err(message::cycle(self.store(), id.key, to.key));
        }
        Ok((to, among))
    }

    /// Returns the parent of `id`, which must be live and not the root.
    #[track_caller]
    fn parent_of(&mut self, verb: &str, id: NodeId) -> Result<SlabKey> {
        let key = self.key(id)?;
        match self.store().parent(key) {
            Some(parent) => Ok(parent),
            None => {
                Err(message::cannot(self.store(), ErrorKind::Root, verb, key, "it is the root"))
            }
        }
    }

    #[track_caller]
    pub(crate) fn insert(
        &mut self,
        position: Position,
        name: Option<Name>,
        value: T,
    ) -> Result<NodeId> {
        let (parent, among) = self.tree.settled().locate(position)?;
        let created = self.store_mut().create(parent, among, name, value);
        message::unless_refused(self.store(), parent.scope, created)
    }

    #[track_caller]
    fn relabel(&mut self, id: NodeId, name: Option<Name>) -> Result<()> {
        self.parent_of("rename", id)?;
        let renamed = self.store_mut().rename(id.key, name);
        message::unless_refused(self.store(), self.store().scope(id.key), renamed)
    }
}

impl<T> Drop for Editor<'_, T> {
    fn drop(&mut self) {
        for (id, undo) in self.undo.drain(..).rev() {
            // The rollback may have detached the node again.
            let store = self.tree.store_mut();
            if store.id_if_used(id.key) == Some(id) {
                undo(store.value_mut(id.key));
            }
        }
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

impl<T, P: AsPath> IndexMut<P> for Editor<'_, T> {
    #[track_caller]
    fn index_mut(&mut self, path: P) -> &mut T {
        &mut self.tree[path]
    }
}

impl<T: fmt::Debug> fmt::Debug for Editor<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)
    }
}
