//! The tree itself: making one, looking things up in it, and starting a build.

use std::fmt;
use std::ops::{Index, IndexMut};

use crate::builder::Builder;
use crate::error::Result;
use crate::id::{NodeId, Slot};
use crate::lookup::Origin;
use crate::path::AsPath;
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
    /// A tree is a builder at rest, so starting a build allocates nothing.
    pub(crate) builder: Builder<T>,
}

impl<T: Default> Tree<T> {
    /// A tree with only a root, which holds the default value.
    #[must_use]
    pub fn new() -> Self {
        Self::with_root(T::default())
    }
}

impl<T> Tree<T> {
    /// A tree with only a root, which holds `value`.
    #[must_use]
    pub fn with_root(value: T) -> Self {
        Self::from_store(Store::with_root(value))
    }

    pub(crate) fn from_store(store: Store<T>) -> Self {
        Self { builder: Builder::new(store) }
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store<T> {
        &self.builder.store
    }

    /// The builder, with no block open. One can be left open only by leaking a future that was
    /// suspended inside `scene!`, and that build is rolled back here.
    #[inline]
    pub(crate) fn at_rest(&mut self) -> &mut Builder<T> {
        self.builder.close_to(0);
        &mut self.builder
    }

    /// The number of nodes, the root included.
    #[must_use]
    #[expect(clippy::len_without_is_empty, reason = "there is always a root")]
    pub fn len(&self) -> usize {
        self.store().len()
    }

    /// The id of the root.
    #[must_use]
    pub fn root(&self) -> NodeId {
        self.store().id(Slot::ROOT)
    }

    /// The id of the node at `path`.
    ///
    /// # Errors
    ///
    /// `NotFound`, with a near name if there is one; `InvalidPath` or `InvalidName` for a malformed
    /// path; `StaleId` for the id of a deleted node. [`get`](Self::get) and
    /// [`contains`](Self::contains) write no message, so they are quicker where misses are common.
    #[inline]
    #[track_caller]
    pub fn find(&self, path: impl AsPath) -> Result<NodeId> {
        Ok(self.store().id(self.resolve(&path)?))
    }

    /// The value of the node at `path`, if there is one.
    #[inline]
    #[must_use]
    pub fn get(&self, path: impl AsPath) -> Option<&T> {
        Some(self.store().value(self.follow(&path)?))
    }

    /// The value of the node at `path`, if there is one, to change.
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, path: impl AsPath) -> Option<&mut T> {
        let slot = self.follow(&path)?;
        Some(self.builder.store.value_mut(slot))
    }

    /// Whether there is a node at `path`.
    #[inline]
    #[must_use]
    pub fn contains(&self, path: impl AsPath) -> bool {
        self.follow(&path).is_some()
    }

    /// Runs `block` with a [`Builder`] on the root, all or nothing.
    ///
    /// If it fails or panics, what it created is gone, and what it deleted or moved is back with the
    /// same ids, order and values. Its writes to the values of older nodes stay.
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
        self.at_rest().transact(block)
    }

    #[inline]
    fn follow(&self, path: &impl AsPath) -> Option<Slot> {
        Some(Origin::ROOT.follow(self.store(), path.route())?.slot)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn resolve(&self, path: &impl AsPath) -> Result<Slot> {
        Ok(Origin::ROOT.resolve(self.store(), path.route())?.slot)
    }

    #[inline]
    #[track_caller]
    fn resolve_or_panic(&self, path: &impl AsPath) -> Slot {
        match self.resolve(path) {
            Ok(slot) => slot,
            Err(error) => panic!("{error}"),
        }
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
        Self::from_store(self.store().snapshot())
    }
}

/// Trees are equal if they have the same structure, order, names and values, whatever their ids.
impl<T: PartialEq> PartialEq for Tree<T> {
    fn eq(&self, other: &Self) -> bool {
        fn nodes<T>(store: &Store<T>) -> impl Iterator<Item = impl PartialEq>
        where
            T: PartialEq,
        {
            let mut walk = Preorder::new(Slot::ROOT);
            std::iter::from_fn(move || walk.next(store)).map(|slot| {
                let shape = (store.first_child(slot).is_some(), store.next_sibling(slot).is_some());
                (shape, store.name(slot), store.value(slot))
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
/// With the message of [`Tree::find`], if there is no node at the path.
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
        let slot = self.resolve_or_panic(&path);
        self.builder.store.value_mut(slot)
    }
}
