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

use crate::id::{NodeId, Slot};
use crate::message;
use crate::name::Name;
use crate::path::Path;
use crate::storage::Scope;
use crate::tree::Tree;

impl<T> Tree<T> {
    #[inline]
    fn live(&self, id: NodeId) -> Option<Slot> {
        self.store().has_live(id).then_some(id.slot)
    }

    /// Returns the direct parent of `id`, named or not, or `None` for the root or a stale id.
    #[must_use]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        Some(self.store().id(self.store().parent(self.live(id)?)?))
    }

    /// Returns the name of `id`, or `None` for an anonymous node, the root or a stale id.
    #[must_use]
    pub fn name(&self, id: NodeId) -> Option<&str> {
        self.store().name(self.live(id)?).map(Name::as_str)
    }

    /// Returns the absolute path to `id`, or `None` for an anonymous node or a stale id.
    #[must_use]
    pub fn path_of(&self, id: NodeId) -> Option<Path> {
        let scope = self.store().place(self.live(id)?).scope;
        (scope == Scope::of(id.slot)).then(|| message::path_of(self.store(), scope))
    }

    /// Returns every node with its id, the root included, in no particular order. It is the
    /// quickest pass.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.store().iter()
    }

    /// Like [`iter`](Self::iter), with mutable references to the values.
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
