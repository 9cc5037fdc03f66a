//! The engine layer: what a renderer or a physics step needs in order to walk a tree.
//!
//! These are methods of [`Tree`], and work with [`NodeId`]s, which reach anonymous nodes too. This
//! module holds the types that they use. What is said of a stale id holds for a detached one too.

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

    /// The direct parent of `id`, named or not. `None` for the root or a stale id.
    #[must_use]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        Some(self.store().id(self.store().parent(self.live(id)?)?))
    }

    /// The name of `id`. `None` for an anonymous node, the root or a stale id.
    #[must_use]
    pub fn name(&self, id: NodeId) -> Option<&str> {
        self.store().name(self.live(id)?).map(Name::as_str)
    }

    /// The absolute path that leads to `id`. `None` for an anonymous node or a stale id.
    #[must_use]
    pub fn path_of(&self, id: NodeId) -> Option<Path> {
        let scope = self.store().place(self.live(id)?).scope;
        (scope == Scope::of(id.slot)).then(|| message::path_of(self.store(), scope))
    }

    /// Every node with its id, the root included, in no particular order. It is the quickest pass.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.store().iter()
    }

    /// Like [`iter`](Self::iter), with values to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        self.store_mut().iter_mut()
    }

    /// Calls `f(parent, child)` for every node but the root, each after its own parent.
    ///
    /// This is the pass for transforms, and runs at about the speed of a flat array. Beyond parents
    /// first, the order is not defined.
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
