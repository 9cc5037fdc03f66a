//! The verbs, which work by path. `scene!` and Lua both come through here.

use std::fmt;

use super::changes::Destination;
use super::frames::Builder;
use super::prefab::Prefab;
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::{AsName, Name, checked_name};
use crate::path::AsPath;

impl<T> Builder<T> {
    /// Adds an anonymous node as the last child of the current node.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// let rock = tree.build(|b| b.create("rock"))?;
    /// assert_eq!(tree[rock], "rock");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Limit`](crate::ErrorKind::Limit) if the tree is full.
    #[inline]
    #[track_caller]
    pub fn create(&mut self, value: T) -> Result<NodeId> {
        let id = self.insert(None, value)?;
        self.frame_mut().last = Some(id);
        Ok(id)
    }

    /// Adds a named node as the last child of the current node. The name is not parsed.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.build(|b| b.create_named("hero", 100))?;
    /// assert_eq!(tree["hero"], 100);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`DuplicateName`](crate::ErrorKind::DuplicateName) if the scope has that name, and
    /// [`InvalidName`](crate::ErrorKind::InvalidName) if it is empty or too long.
    #[inline]
    #[track_caller]
    pub fn create_named(&mut self, name: impl AsName, value: T) -> Result<NodeId> {
        self.insert(Some(checked_name(&name)?), value)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn insert(&mut self, name: Option<Name>, value: T) -> Result<NodeId> {
        self.create_node(self.here(), name, value)
    }

    /// Opens the node at `path`, which is the current node while `block` runs.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero) })?;
    /// tree.build(|b| b.with("hero", |b| b.create_named("hand", ())))?;
    /// assert!(tree.contains("hero.hand"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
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
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.build(|b| {
    ///     b.create("arm")?;
    ///     b.with_last(|b| b.create_named("hand", "glove"))
    /// })?;
    /// assert_eq!(tree[tree.parent(tree.find("hand")?).unwrap()], "arm");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NoAnonymousNode`](crate::ErrorKind::NoAnonymousNode) if there is no such node or it has
    /// been deleted, or the error of `block`.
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
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.build(|b| (0..3).try_for_each(|_| b.anonymous(|b| b.create_named("flame", ())).map(drop)))?;
    /// assert!(tree.len() == 4 && !tree.contains("flame"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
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
    /// ```
    /// let mut tree = tree_core::scene!({ create(hand = 0, { create(sword) }) })?;
    /// tree.build(|b| b.clear("hand"))?;
    /// assert!(tree.contains("hand") && !tree.contains("hand.sword"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). [`Locked`](crate::ErrorKind::Locked) if a node below it is
    /// open, or if the node itself is open and has no scope of its own.
    #[inline]
    #[track_caller]
    pub fn clear(&mut self, path: impl AsPath) -> Result<()> {
        let place = self.resolve(path.route())?;
        self.may_clear(place)?;
        self.store.clear(place.key);
        Ok(())
    }

    /// Deletes the node at `path` with its subtree.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 0, { create(club) }) })?;
    /// tree.build(|b| b.delete("orc"))?;
    /// assert_eq!(tree.len(), 1);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). [`Root`](crate::ErrorKind::Root) for the root, and
    /// [`Locked`](crate::ErrorKind::Locked) if the node or one below it is open.
    #[inline]
    #[track_caller]
    pub fn delete(&mut self, path: impl AsPath) -> Result<()> {
        let key = self.resolve(path.route())?.key;
        self.delete_node(key)
    }

    /// Makes the node at `path` the last child of `parent`, unless it is a direct child already.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 0); create(cellar) })?;
    /// tree.build(|b| b.move_to("hero", "cellar"))?;
    /// assert!(tree.contains("cellar.hero"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find). Otherwise the first of these that applies:
    /// [`Root`](crate::ErrorKind::Root) for the root, [`Cycle`](crate::ErrorKind::Cycle) if
    /// `parent` is in the node's subtree, [`Locked`](crate::ErrorKind::Locked) if the node or one
    /// below it is open, and [`DuplicateName`](crate::ErrorKind::DuplicateName) if a name that
    /// moves is already in the new scope.
    #[inline]
    #[track_caller]
    pub fn move_to(&mut self, path: impl AsPath, parent: impl AsPath) -> Result<()> {
        let (key, to) = self.locate_move(&path, &parent)?;
        self.move_node(key, to)
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn locate_move(
        &mut self,
        path: &impl AsPath,
        parent: &impl AsPath,
    ) -> Result<(SlabKey, Destination)> {
        let key = self.resolve(path.route())?.key;
        Ok((key, Destination::under(self.resolve(parent.route())?)))
    }

    /// Runs `prefab` at the current node, all or nothing. It reaches only the current scope.
    ///
    /// ```
    /// let torch = tree_core::scene!({ create(flame = "fire") })?;
    /// let mut tree = tree_core::Tree::new();
    /// tree.build(|b| b.mount(&torch))?;
    /// assert_eq!(tree["flame"], "fire");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The prefab's error, or [`Limit`](crate::ErrorKind::Limit) if mounts are nested more than 256
    /// deep.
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
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(ghost = 0) })?;
    /// tree.build(|b| if b.exists("ghost") { b.delete("ghost") } else { Ok(()) })?;
    /// assert!(!tree.contains("ghost"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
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
        Ok(self.store.id(self.origin().resolve(&self.store, route)?.key))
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
        Some(self.store.value(place.key))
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
        self.store.id(self.frame().place.key)
    }

    /// Returns where a new child of the current node goes.
    #[inline]
    pub(crate) fn here(&self) -> Destination {
        Destination::under(self.frame().place)
    }

    /// Returns the value of the current node.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(7);
    /// let child = tree.build(|b| b.create(b.value() + 1))?;
    /// assert_eq!(tree[child], 8);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn value(&self) -> &T {
        self.store.value(self.frame().place.key)
    }

    /// Returns a mutable reference to the value of the current node.
    ///
    /// It first saves a clone of the value, which is put back if the build fails. That happens once
    /// for each build or mount, and never for a node that the same one has created.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(7);
    /// tree.build(|b| {
    ///     *b.value_mut() += 1;
    ///     Ok(())
    /// })?;
    /// assert_eq!(tree["root"], 8);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn value_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        self.store.saved_value_mut(self.frame().place.key)
    }
}

impl<T> fmt::Debug for Builder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Builder at {}", message::node(&self.store, self.frame().place.key))
    }
}
