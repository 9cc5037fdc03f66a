//! Taking a subtree out and putting it back.

use super::{Editor, Position};
use crate::builder::Destination;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::message;
use crate::storage::{Absence, Anchor};
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Returns the tops of all [detached](Editor::detach) subtrees, in no particular order.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30); create(cave) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.detach(orc))?;
    /// assert!(tree.detached().eq([orc]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn detached(&self) -> impl Iterator<Item = NodeId> {
        self.store().detached()
    }
}

impl<T> Editor<'_, T> {
    /// Takes `id` and its subtree out of the tree, and keeps them for [`restore`](Self::restore).
    ///
    /// While the nodes are detached, their ids give [`NotFound`](ErrorKind::NotFound) and their
    /// names are free. They are not counted or visited. They stay in memory until they are
    /// [discarded](Self::discard).
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30); create(cave) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.detach(orc))?;
    /// assert!(!tree.contains("orc"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](ErrorKind::Root) for the root.
    #[track_caller]
    pub fn detach(&mut self, id: NodeId) -> Result<()> {
        let key = self.key(id)?;
        self.builder().detach_node(key)
    }

    /// Puts back the subtree that was detached at `id`, with the same ids and in the same place.
    ///
    /// If its siblings have changed, it goes after its old previous sibling, or first if it had
    /// none. If that sibling is gone, it goes before its old next sibling, or else last.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30); create(cave) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.detach(orc))?;
    /// tree.edit(|editor| editor.restore(orc))?;
    /// assert_eq!(tree.find("orc")?, orc);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NotFound`](ErrorKind::NotFound) if its parent is detached, and
    /// [`StaleId`](ErrorKind::StaleId) if its parent has been deleted.
    /// [`DuplicateName`](ErrorKind::DuplicateName) if one of its names has been taken.
    /// [`Other`](ErrorKind::Other) if `id` is not the top of a detached subtree. After an error the
    /// subtree is still detached, and [`restore_at`](Self::restore_at) can put it elsewhere.
    #[track_caller]
    pub fn restore(&mut self, id: NodeId) -> Result<()> {
        let anchor = self.anchor("restore", id)?;
        let (kind, why) = match self.store().key(anchor.parent) {
            Ok(parent) => {
                let among = Some(self.store().old_place(anchor));
                let to = Destination { parent: self.store().place(parent), among };
                self.builder().restore_node(id.key, to)?;
                self.store_mut().introduce(id, anchor);
                return Ok(());
            }
            Err(Absence::Detached) => (ErrorKind::NotFound, "is detached; restore that first"),
            Err(Absence::Stale) => (ErrorKind::StaleId, "has been deleted; use `restore_at`"),
        };
        let parent = anchor.parent;
        Err(Error::new(kind, format!("cannot restore {id:?}: its parent {parent:?} {why}")))
    }

    /// Like [`restore`](Self::restore), but at `position`. Use it to paste after a cut.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30); create(cave) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.detach(orc))?;
    /// let in_the_cave = tree_core::editor::Position::LastIn(tree.find("cave")?);
    /// tree.edit(|editor| editor.restore_at(orc, in_the_cave))?;
    /// assert_eq!(tree.find("cave.orc")?, orc);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`DuplicateName`](ErrorKind::DuplicateName) if the new scope has one of the subtree's names,
    /// [`Root`](ErrorKind::Root) for a position beside the root, and [`Other`](ErrorKind::Other) if
    /// `id` is not the top of a detached subtree.
    #[track_caller]
    pub fn restore_at(&mut self, id: NodeId, position: Position) -> Result<()> {
        self.anchor("restore", id)?;
        let to = self.locate(position)?;
        self.builder().restore_node(id.key, to)
    }

    /// Deletes the subtree that was detached at `id`.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30); create(cave) })?;
    /// let orc = tree.find("orc")?;
    /// tree.edit(|editor| editor.detach(orc))?;
    /// tree.edit(|editor| editor.discard(orc))?;
    /// assert_eq!(tree.detached().count(), 0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Other`](ErrorKind::Other) if `id` is not the top of a detached subtree.
    #[track_caller]
    pub fn discard(&mut self, id: NodeId) -> Result<()> {
        self.anchor("discard", id)?;
        self.store_mut().discard(id.key);
        Ok(())
    }

    #[track_caller]
    fn anchor(&mut self, verb: &str, id: NodeId) -> Result<Anchor> {
        let store = &*self.store_mut();
        match (store.anchor(id), store.key(id)) {
            (Some(anchor), _) => Ok(anchor),
            (None, Ok(key)) => {
                Err(message::cannot(store, ErrorKind::Other, verb, key, "it is not detached"))
            }
            (None, Err(Absence::Detached)) => {
                let why = format!("it was detached with an ancestor; {verb} that one");
                Err(Error::new(ErrorKind::Other, format!("cannot {verb} {id:?}: {why}")))
            }
            (None, Err(absence)) => Err(message::absent(id, absence)),
        }
    }
}
