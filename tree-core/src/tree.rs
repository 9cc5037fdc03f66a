//! The tree itself: making one, looking things up in it, and starting a build.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::builder::{Builder, SealedTarget, Target};
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::lookup;
use crate::message;
use crate::path::AsPath;
#[cfg(feature = "glam")]
use crate::spatial_state::SpatialState;
use crate::storage::{Preorder, Store};

/// A scene tree whose nodes each hold a `T`.
///
/// It always has a root. Most nodes are anonymous, and paths skip them: a name lives in the scope
/// of its nearest named ancestor, and is unique there. Build and change it with
/// [`scene!`](crate::scene!).
///
/// ```
/// use tree_core::{path, scene};
///
/// let mut tree = scene!({
///     create(hero = "knight", {
///         create(_ = "arm", { create(left_hand = "empty") });
///     });
/// })?;
///
/// tree["hero.left_hand"] = "fist";
/// let hand = tree.find(path!(hero.left_hand))?;
/// assert_eq!(tree[hand], "fist");
/// assert_eq!(tree.len(), 4);
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Tree<T> {
    /// A tree is a builder with no block open, so starting a build allocates nothing.
    builder: Builder<T>,
    #[cfg(feature = "glam")]
    spatial: SpatialState,
}

impl<T: Default> Tree<T> {
    /// Creates a tree with only a root, which holds the default value.
    ///
    /// ```
    /// assert_eq!(tree_core::Tree::<u32>::new()["root"], 0);
    /// ```
    #[must_use]
    pub fn new() -> Self {
        Self::with_root(T::default())
    }
}

impl<T> Tree<T> {
    /// Creates a tree with only a root, which holds `value`.
    ///
    /// ```
    /// assert_eq!(tree_core::Tree::with_root("world")["root"], "world");
    /// ```
    #[must_use]
    pub fn with_root(value: T) -> Self {
        Self::from_store(Store::with_root(value))
    }

    pub(crate) fn from_store(store: Store<T>) -> Self {
        Self {
            builder: Builder::new(store),
            #[cfg(feature = "glam")]
            spatial: SpatialState::default(),
        }
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store<T> {
        self.builder.store()
    }

    /// Rolls back any build that was left open. Every method that changes the tree must get the
    /// builder through this. The builder is private to this file, so that other files cannot skip
    /// the call.
    #[inline]
    pub(crate) fn settled(&mut self) -> &mut Self {
        self.builder.settle();
        self
    }

    #[inline]
    pub(crate) fn builder(&mut self) -> &mut Builder<T> {
        &mut self.settled().builder
    }

    #[inline]
    pub(crate) fn store_mut(&mut self) -> &mut Store<T> {
        self.builder().store_mut()
    }

    /// Exchanges the builder for one that may have open blocks, so that its nodes can be read as a tree.
    #[cfg(feature = "lua-host")]
    pub(crate) fn swap_builder(&mut self, builder: &mut Builder<T>) {
        std::mem::swap(&mut self.builder, builder);
    }

    /// Returns the builder with the blocks that it has open.
    #[cfg(feature = "lua-host")]
    pub(crate) fn open_builder(&self) -> &Builder<T> {
        &self.builder
    }

    #[cfg(feature = "glam")]
    pub(crate) fn spatial_state(&self) -> &SpatialState {
        &self.spatial
    }

    #[cfg(feature = "glam")]
    pub(crate) fn spatial_parts(&mut self) -> (&mut Store<T>, &mut SpatialState) {
        let Self { builder, spatial } = self.settled();
        (builder.store_mut(), spatial)
    }

    /// Returns the number of nodes, the root included.
    ///
    /// ```
    /// assert_eq!(tree_core::scene!({ create(hero = 100) })?.len(), 2);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    #[expect(clippy::len_without_is_empty, reason = "there is always a root")]
    pub fn len(&self) -> usize {
        self.store().len()
    }

    /// Returns the id of the root.
    ///
    /// ```
    /// let tree = tree_core::Tree::<()>::new();
    /// assert_eq!(tree.find("root")?, tree.root());
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn root(&self) -> NodeId {
        self.store().id(SlabKey::ROOT)
    }

    /// Returns the id of the node at `path`.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 100) })?;
    /// assert_eq!(tree[tree.find("hero")?], 100);
    /// assert!(tree.find("heor").unwrap_err().to_string().ends_with("did you mean `hero`?"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NotFound`](crate::ErrorKind::NotFound) if there is no such node, with a suggestion where a
    /// name is similar. [`InvalidPath`](crate::ErrorKind::InvalidPath) or
    /// [`InvalidName`](crate::ErrorKind::InvalidName) for a malformed path.
    /// [`StaleId`](crate::ErrorKind::StaleId) for the id of a deleted node. [`get`](Self::get) and
    /// [`contains`](Self::contains) build no message, so they are quicker where misses are common.
    #[inline]
    #[track_caller]
    pub fn find(&self, path: impl AsPath) -> Result<NodeId> {
        Ok(self.store().id(self.resolve(&path)?))
    }

    /// Returns the value of the node at `path`, if there is one.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 100) })?;
    /// assert_eq!((tree.get("hero"), tree.get("ghost")), (Some(&100), None));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn get(&self, path: impl AsPath) -> Option<&T> {
        Some(self.store().value(self.follow(&path)?))
    }

    /// Returns a mutable reference to the value of the node at `path`, if there is one.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 100) })?;
    /// if let Some(hp) = tree.get_mut("hero") {
    ///     *hp -= 10;
    /// }
    /// assert_eq!(tree["hero"], 90);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, path: impl AsPath) -> Option<&mut T> {
        let store = self.store_mut();
        let key = lookup::find(store, path.route())?;
        Some(store.value_mut(key))
    }

    /// Returns mutable references to the values of several nodes at once.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(thief = 0); create(merchant = 50) })?;
    /// let [thief, merchant] = tree.get_disjoint_mut(["thief", "merchant"])?;
    /// *thief += std::mem::take(merchant);
    /// assert_eq!((tree["thief"], tree["merchant"]), (50, 0));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find), and [`Locked`](crate::ErrorKind::Locked) if two paths lead to
    /// the same node.
    #[track_caller]
    pub fn get_disjoint_mut<P: AsPath, const N: usize>(
        &mut self,
        paths: [P; N],
    ) -> Result<[&mut T; N]> {
        let keys = self.settled().resolve_disjoint(paths)?;
        Ok(self.builder.store_mut().values_mut(keys, [true; N]))
    }

    /// Returns whether there is a node at `path`.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 100) })?;
    /// assert!(tree.contains("hero") && !tree.contains("ghost"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    #[must_use]
    pub fn contains(&self, path: impl AsPath) -> bool {
        self.follow(&path).is_some()
    }

    /// Runs `block` with a [`Builder`] on the root, all or nothing.
    ///
    /// If `block` fails or panics, the tree is as it was: its structure, names, ids and values.
    ///
    /// ```
    /// use tree_core::Tree;
    ///
    /// let mut tree = Tree::<u32>::new();
    /// let failed = tree.build(|b| {
    ///     b.create_named("hero", 100)?;
    ///     b.delete("villain")
    /// });
    /// assert!(failed.is_err());
    /// assert!(!tree.contains("hero"));
    /// ```
    ///
    /// # Errors
    ///
    /// The error of `block`.
    #[inline]
    pub fn build<R>(&mut self, block: impl FnOnce(&mut Builder<T>) -> Result<R>) -> Result<R> {
        self.builder().transact(block)
    }

    /// Converts each value, and keeps the ids, names and order. Detached nodes are converted too.
    ///
    /// Use it to migrate a saved game: load the tree with its old node type, and convert that. The
    /// new tree has no record of changes and no history.
    ///
    /// `f` also converts the sources that the tree keeps for its [`live`](crate::live) nodes. It gets
    /// each of their values with the id of a node that was made from it, so an id may come again, or
    /// be stale.
    ///
    /// ```
    /// let old = tree_core::scene!({ create(hero = 80_u8) })?;
    /// let hero = old.find("hero")?;
    /// let new = old.map(|_, percent| f32::from(percent) / 100.0);
    /// assert_eq!(new[hero], 0.8);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn map<U>(self, f: impl FnMut(NodeId, T) -> U) -> Tree<U> {
        Tree::from_store(self.builder.into_store().map(f))
    }

    /// Frees the spare memory that the tree keeps for future nodes and builds.
    ///
    /// It visits the whole tree, so call it between levels. Stale ids stay stale. A node never
    /// moves in the tree's internal array, so the tree still keeps 32 bytes for each free entry
    /// that comes before the last entry in use.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ for spark in 0..10_000 { create(_ = spark); } })?;
    /// tree_core::scene!(tree, { clear(root) })?;
    /// tree.shrink_to_fit();
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn shrink_to_fit(&mut self) {
        self.store_mut().shrink_to_fit();
        #[cfg(feature = "glam")]
        self.spatial.shrink_to_fit(self.builder.store());
    }

    /// Makes room for `count` more nodes, so that a large build need not copy the tree as it grows.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.reserve(1000);
    /// tree.build(|b| (0..1000).try_for_each(|number| b.create(number).map(drop)))?;
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn reserve(&mut self, count: usize) {
        self.store_mut().reserve(count);
    }

    #[inline]
    pub(crate) fn follow(&self, path: &impl AsPath) -> Option<SlabKey> {
        lookup::find(self.store(), path.route())
    }

    #[inline]
    #[track_caller]
    pub(crate) fn resolve(&self, path: &impl AsPath) -> Result<SlabKey> {
        lookup::find_or_explain(self.store(), path)
    }

    /// Fails if two of the paths lead to the same node.
    #[track_caller]
    pub(crate) fn resolve_disjoint<const N: usize>(
        &self,
        paths: [impl AsPath; N],
    ) -> Result<[SlabKey; N]> {
        let mut keys = [SlabKey::ROOT; N];
        for (key, path) in keys.iter_mut().zip(paths) {
            *key = self.resolve(&path)?;
        }
        message::unless_repeated(self.store(), &keys, "two of the paths lead to it")?;
        Ok(keys)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn resolve_or_panic(&self, path: &impl AsPath) -> SlabKey {
        match self.resolve(path) {
            Ok(key) => key,
            Err(error) => panic!("{error}"),
        }
    }
}

impl<T> SealedTarget for Tree<T> {}

impl<T> Target<T> for Tree<T> {
    #[inline]
    fn __builder(&mut self) -> &mut Builder<T> {
        self.builder()
    }
}

impl<T: Default> Default for Tree<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Ids mean the same nodes in the copy.
impl<T: Clone> Clone for Tree<T> {
    fn clone(&self) -> Self {
        #[cfg_attr(not(feature = "glam"), expect(unused_mut))]
        let mut copy = Self::from_store(self.store().snapshot());
        #[cfg(feature = "glam")]
        {
            (copy.builder.spatial, copy.spatial) = (self.builder.spatial, self.spatial.clone());
        }
        copy
    }
}

/// Trees are equal if they have the same structure, order, names and values, whatever their ids.
impl<T: PartialEq> PartialEq for Tree<T> {
    fn eq(&self, other: &Self) -> bool {
        fn nodes<T>(store: &Store<T>) -> impl Iterator<Item = impl PartialEq>
        where
            T: PartialEq,
        {
            let mut walk = Preorder::new(SlabKey::ROOT);
            std::iter::from_fn(move || walk.next(store)).map(|key| {
                let shape = (store.first_child(key).is_some(), store.next_sibling(key).is_some());
                (shape, store.name(key), store.value(key))
            })
        }
        self.len() == other.len() && nodes(self.store()).eq(nodes(other.store()))
    }
}

impl<T: Eq> Eq for Tree<T> {}

/// Prints the [outline](Tree::outline) with each node's value.
impl<T: fmt::Debug> fmt::Debug for Tree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.outline().labels(|_, value| format!("= {value:?}")), f)
    }
}

/// # Panics
///
/// If there is no node at the path. The message is that of [`Tree::find`].
impl<T, P: AsPath> Index<P> for Tree<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, path: P) -> &T {
        self.store().value(self.resolve_or_panic(&path))
    }
}

impl<T, P: AsPath> IndexMut<P> for Tree<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, path: P) -> &mut T {
        let key = self.settled().resolve_or_panic(&path);
        self.builder.store_mut().value_mut(key)
    }
}
