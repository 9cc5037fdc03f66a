//! The engine layer: what a renderer or a physics step needs in order to walk a tree.
//!
//! The operations are methods of [`Tree`], and this module holds the types that they use. They work
//! with [`NodeId`]s, which reach anonymous nodes too. They treat the id of a detached node as they
//! treat a stale one.

mod changes;
mod relatives;
mod walk;

pub use relatives::{Ancestors, Children, Descendants};
pub use walk::{Flow, Visit};

pub use crate::storage::Change;

use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::Name;
use crate::path::Path;
use crate::storage::Scope;
use crate::tree::Tree;

impl<T> Tree<T> {
    #[inline]
    fn live(&self, id: NodeId) -> Option<SlabKey> {
        self.store().has_live(id).then_some(id.key)
    }

    /// Returns the direct parent of `id`, named or not, or `None` for the root or a stale id.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// assert_eq!(tree.parent(tree.find("hero.hand")?), Some(tree.find("hero")?));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        Some(self.store().id(self.store().parent(self.live(id)?)?))
    }

    /// Returns the name of `id`, or `None` for an anonymous node, the root or a stale id.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// assert_eq!(tree.name(tree.find("hero.hand")?), Some("hand"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn name(&self, id: NodeId) -> Option<&str> {
        self.store().name(self.live(id)?).map(Name::as_str)
    }

    /// Returns the absolute path to `id`, or `None` for an anonymous node or a stale id.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// let path = tree.path_of(tree.find("hero.hand")?).unwrap();
    /// assert_eq!(path.to_string(), "root.hero.hand");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn path_of(&self, id: NodeId) -> Option<Path> {
        let scope = self.store().place(self.live(id)?).scope;
        (scope == Scope::of(id.key)).then(|| message::path_of(self.store(), scope))
    }

    /// Returns every node with its id, the root included, in no particular order. It is the
    /// quickest pass.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// assert_eq!(tree.iter().map(|(_, value)| value).sum::<i32>(), 3);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.store().iter()
    }

    /// Like [`iter`](Self::iter), with mutable references to the values.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// tree.iter_mut().for_each(|(_, value)| *value *= 10);
    /// assert_eq!(tree["hero.hand"], 20);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        self.store_mut().iter_mut()
    }

    /// Calls `f(parent, child)` for every node but the root, each after its own parent.
    ///
    /// Use it to pass values down the tree, such as transforms. It runs at about the speed of a
    /// flat array. The order is not defined, except that parents come first.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({
    ///     create(ship = 100, { create(mast = 10, { create(flag = 1) }) });
    /// })?;
    /// tree.propagate(|parent, child| *child += parent);
    /// assert_eq!(tree["ship.mast.flag"], 111);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[inline]
    pub fn propagate(&mut self, f: impl FnMut(&T, &mut T)) {
        self.store_mut().propagate(f);
    }
}
