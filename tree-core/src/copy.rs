//! Cloning nodes from one tree into another.

use crate::builder::{Builder, Prefab};
use crate::error::Result;
use crate::id::SlabKey;
use crate::path::AsPath;
use crate::storage::{Preorder, Store};
use crate::tree::Tree;

impl<T: Clone> Tree<T> {
    /// Returns a new tree whose root is a clone of the node at `top`, with clones of all nodes
    /// below it.
    ///
    /// The copy has ids of its own. To paste it, create a node and mount the copy there.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = "green", { create(club = "oak") }) })?;
    /// let orc = tree.copy_subtree("orc")?;
    /// tree_core::scene!(tree, { create(twin = orc[orc.root()], { mount(&orc) }) })?;
    /// assert_eq!(tree["twin.club"], "oak");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn copy_subtree(&self, top: impl AsPath) -> Result<Self> {
        let top = self.resolve(&top)?;
        let mut copy = Self::with_root(self.store().value(top).clone());
        copy.build(|builder| copy_children(self.store(), top, builder))?;
        Ok(copy)
    }
}

/// Clones the root's children, with their names and subtrees.
#[diagnostic::do_not_recommend]
impl<T: Clone> Prefab<T> for &Tree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        copy_children(self.store(), SlabKey::ROOT, builder)
    }
}

/// Clones all nodes below `top` in `source` into the builder's current node.
#[track_caller]
fn copy_children<T: Clone>(
    source: &Store<T>,
    top: SlabKey,
    builder: &mut Builder<T>,
) -> Result<()> {
    let base = builder.depth();
    let mut builder = builder.guard();
    // For each open block, the node in `source` that it is a copy of.
    let mut open = Vec::new();
    let mut walk = Preorder::below(source, top);
    while let Some(key) = walk.next(source) {
        while open.pop_if(|open| source.parent(key) != Some(*open)).is_some() {}
        builder.close_to(base + open.len());
        let copy = builder.insert(source.name(key).cloned(), source.value(key).clone())?;
        builder.open_new(copy);
        open.push(key);
    }
    Ok(())
}
