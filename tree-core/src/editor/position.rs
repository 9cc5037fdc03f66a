//! Places among the nodes of a tree.

use crate::builder::Destination;
use crate::error::{ErrorKind, Result};
use crate::id::NodeId;
use crate::message;
use crate::storage::Among;
use crate::tree::Tree;

/// Where the [`Editor`](super::Editor) puts a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// As the first child of this node.
    FirstIn(NodeId),
    /// As the last child of this node.
    LastIn(NodeId),
    /// As the sibling just before this node.
    Before(NodeId),
    /// As the sibling just after this node.
    After(NodeId),
}

impl<T> Tree<T> {
    /// Returns a position that would move `id` back to where it is now, or `None` for the root or a
    /// stale id.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hat = 0); create(hero) })?;
    /// let (before, hat) = (tree.clone(), tree.find("hat")?);
    /// let home = tree.position(hat).unwrap();
    /// tree_core::scene!(tree, { move_to(hat, hero) })?;
    /// tree.edit(|editor| editor.move_to(hat, home))?;
    /// assert_eq!(tree, before);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn position(&self, id: NodeId) -> Option<Position> {
        let parent = self.parent(id)?;
        let prev = self.store().prev_sibling(id.key);
        Some(prev.map_or(Position::FirstIn(parent), |prev| Position::After(self.store().id(prev))))
    }

    #[track_caller]
    pub(super) fn locate(&self, position: Position) -> Result<Destination> {
        use Position::{After, Before, FirstIn, LastIn};
        let (FirstIn(id) | LastIn(id) | Before(id) | After(id)) = position;
        let (store, key) = (self.store(), self.resolve(&id)?);
        let (parent, among) = match position {
            FirstIn(_) => (Some(key), Among::First),
            LastIn(_) => (Some(key), Among::Last),
            Before(_) => (store.parent(key), store.before(key)),
            After(_) => (store.parent(key), Among::After(key)),
        };
        let Some(parent) = parent else {
            let why = "the root has no siblings";
            return Err(message::cannot(store, ErrorKind::Root, "put a node beside", key, why));
        };
        Ok(Destination { parent: store.place(parent), among: Some(among) })
    }
}
