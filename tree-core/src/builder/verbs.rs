//! The verbs. `scene!` and Lua both come through here, so each rule is written once.

use std::fmt;

use super::frames::Builder;
use super::prefab::Prefab;
use crate::error::Result;
use crate::id::NodeId;
use crate::message;
use crate::name::{AsName, Name, checked_name};
use crate::path::AsPath;
use crate::storage::{Among, Place};

impl<T> Builder<T> {
    /// Adds an anonymous node as the last child of the current node.
    ///
    /// # Errors
    ///
    /// `Limit` if the tree is full.
    #[inline]
    #[track_caller]
    pub fn create(&mut self, value: T) -> Result<NodeId> {
        let id = self.insert(None, value)?;
        self.frame_mut().last = Some(id);
        Ok(id)
    }

    /// Adds a named node as the last child of the current node. The name is not parsed.
    ///
    /// # Errors
    ///
    /// `DuplicateName` if the scope has that name, and `InvalidName` if it is empty or too long.
    #[inline]
    #[track_caller]
    pub fn create_named(&mut self, name: impl AsName, value: T) -> Result<NodeId> {
        self.insert(Some(checked_name(&name)?), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn insert(&mut self, name: Option<Name>, value: T) -> Result<NodeId> {
        let here = self.frame().place;
        let created = self.store.create(here, Among::Last, name, value);
        message::unless_refused(&self.store, here.scope, created)
    }

    /// Opens the node at `path`, which is the current node while `block` runs.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find), or the error of `block`.
    #[inline]
    #[track_caller]
    pub fn with<R>(
        &mut self,
        path: impl AsPath,
        block: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let mut builder = self.guard();
        builder.open(path.route())?;
        block(&mut builder)
    }

    /// Opens the anonymous node that the current block itself created last.
    ///
    /// # Errors
    ///
    /// `NoAnonymousNode` if there is no such node or it has been deleted, or the error of `block`.
    #[inline]
    #[track_caller]
    pub fn with_last<R>(&mut self, block: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let mut builder = self.guard();
        builder.open_last()?;
        block(&mut builder)
    }

    /// Runs `block` on the current node in a fresh, empty scope, then drops every name that it made.
    ///
    /// Use it to mount a prefab that has names several times in one scope.
    ///
    /// # Errors
    ///
    /// The error of `block`.
    pub fn anonymous<R>(&mut self, block: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let mut builder = self.guard();
        builder.open_anonymous();
        block(&mut builder)
    }

    /// Deletes all children of the node at `path`, and keeps the node.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). `Locked` if a node below it is open, or if the node itself is
    /// open and has no scope of its own.
    #[inline]
    #[track_caller]
    pub fn clear(&mut self, path: impl AsPath) -> Result<()> {
        let place = self.resolve(path.route())?;
        self.may_clear(place)?;
        self.store.clear(place.slot);
        Ok(())
    }

    /// Deletes the node at `path` with its subtree.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). `Root` for the root, and `Locked` if the node or one below it
    /// is open.
    #[inline]
    #[track_caller]
    pub fn delete(&mut self, path: impl AsPath) -> Result<()> {
        let slot = self.resolve(path.route())?.slot;
        self.not_root("delete", slot)?;
        self.not_open("delete", slot)?;
        self.store.delete(slot);
        Ok(())
    }

    /// Makes the node at `path` the last child of `parent`, unless it is a direct child already.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). Otherwise the first of these that applies: `Root` for the root,
    /// `Cycle` if `parent` is in the node's subtree, `Locked` if the node or one below it is open,
    /// and `DuplicateName` if a name that moves is already in the new scope.
    #[inline]
    #[track_caller]
    pub fn move_to(&mut self, path: impl AsPath, parent: impl AsPath) -> Result<()> {
        let slot = self.resolve(path.route())?.slot;
        let to = self.resolve(parent.route())?;
        self.not_root("move", slot)?;
        if self.store.is_within(to.slot, slot) {
            return Err(message::cycle(&self.store, slot, to.slot));
        }
        self.not_open("move", slot)?;
        if self.store.parent(slot) == Some(to.slot) {
            return Ok(());
        }
        let moved = self.store.relink(slot, to, Among::Last);
        message::unless_refused(&self.store, to.scope, moved)
    }

    /// Runs `prefab` at the current node, all or nothing. It reaches only the current scope.
    ///
    /// # Errors
    ///
    /// The prefab's error, or `Limit` if mounts are nested more than 256 deep.
    #[inline]
    #[track_caller]
    pub fn mount(&mut self, prefab: impl Prefab<T>) -> Result<()> {
        let mut builder = self.guard();
        builder.begin()?;
        if let Err(error) = prefab.mount_into(&mut builder) {
            return Err(error.in_mount());
        }
        builder.commit();
        Ok(())
    }

    /// Returns whether `path` leads to a node that is within reach.
    #[inline]
    #[must_use]
    pub fn exists(&self, path: impl AsPath) -> bool {
        self.get(path).is_some()
    }

    /// Returns the id of the node at `path`, which must be within reach.
    ///
    /// ```
    /// use tree_core::Tree;
    ///
    /// let mut tree = Tree::<Option<tree_core::NodeId>>::new();
    /// tree.build(|b| {
    ///     b.create_named("hero", None)?;
    ///     let target = b.find("hero")?;
    ///     b.create_named("wolf", Some(target))
    /// })?;
    /// assert_eq!(tree["wolf"], Some(tree.find("hero")?));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Tree::find`](crate::Tree::find), and [`Locked`](crate::ErrorKind::Locked) if the node
    /// is outside the scope of a prefab or an `anonymous` block.
    #[inline]
    #[track_caller]
    pub fn find(&self, path: impl AsPath) -> Result<NodeId> {
        let route = path.route();
        if let Some(id) = route.start {
            self.within_reach(id)?;
        }
        Ok(self.store.id(self.origin().resolve(&self.store, route)?.slot))
    }

    /// Returns the value of the node at `path`, if there is one within reach.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 100) })?;
    /// tree.build(|b| b.create_named("twin", b.get("hero").copied().unwrap_or(1)))?;
    /// assert_eq!(tree["twin"], 100);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn get(&self, path: impl AsPath) -> Option<&T> {
        let route = path.route();
        let is_within_reach = route.start.is_none_or(|id| self.reaches(id));
        let place = self.origin().follow(&self.store, route).filter(|_| is_within_reach)?;
        Some(self.store.value(place.slot))
    }

    /// Returns the id of the current node.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 100) })?;
    /// let hero = tree.build(|b| b.with("hero", |b| Ok(b.id())))?;
    /// assert_eq!(tree[hero], 100);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn id(&self) -> NodeId {
        self.store.id(self.frame().place.slot)
    }

    /// Returns the current node, with the scope that its children go into.
    pub(crate) fn place(&self) -> Place {
        self.frame().place
    }

    /// Returns the value of the current node.
    #[inline]
    #[must_use]
    pub fn value(&self) -> &T {
        self.store.value(self.frame().place.slot)
    }

    /// Returns a mutable reference to the value of the current node. A failed build does not undo a
    /// write.
    #[inline]
    #[must_use]
    pub fn value_mut(&mut self) -> &mut T {
        self.store.value_mut(self.frame().place.slot)
    }
}

impl<T> fmt::Debug for Builder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder at {}", message::node(&self.store, self.frame().place.slot))
    }
}
