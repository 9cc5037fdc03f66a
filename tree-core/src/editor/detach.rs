//! Taking a subtree out and putting it back, which is what undo needs.

use super::{Editor, Position};
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::message;
use crate::storage::{Absence, Anchor};
use crate::tree::Tree;

impl<T> Tree<T> {
    /// The ids that were given to [`Editor::detach`] and are neither restored nor discarded, in no
    /// particular order.
    pub fn detached(&self) -> impl Iterator<Item = NodeId> {
        self.store().detached()
    }
}

impl<T> Editor<'_, T> {
    /// Takes `id` and its subtree out of the tree, and keeps them for [`restore`](Self::restore).
    ///
    /// Until then their ids give `NotFound`, their names are free, and they are neither counted nor
    /// visited. They stay in memory until they are [discarded](Self::discard), and are not saved.
    ///
    /// # Errors
    ///
    /// `Root` for the root.
    #[track_caller]
    pub fn detach(&mut self, id: NodeId) -> Result<()> {
        let parent = self.parent_of("detach", id)?;
        self.store_mut().detach(id.slot, parent);
        Ok(())
    }

    /// Puts back the subtree that was detached at `id`, with the same ids and in the same place.
    ///
    /// If its siblings have changed since, it goes after the one that was before it, or first if there
    /// was none. If that one is gone, it goes before the one that was after it, or else last.
    ///
    /// # Errors
    ///
    /// `NotFound` if its parent is detached, `StaleId` if that has been deleted, `DuplicateName` if
    /// one of its names has been taken, and `Other` if `id` is not what was detached. The subtree
    /// then stays detached, and [`restore_at`](Self::restore_at) can put it elsewhere.
    #[track_caller]
    pub fn restore(&mut self, id: NodeId) -> Result<()> {
        let anchor = self.anchor("restore", id)?;
        let (kind, why) = match self.store().slot(anchor.parent) {
            Ok(parent) => {
                let (scope, restored) =
                    (self.store().place(parent).scope, self.store_mut().restore(id, anchor));
                return message::unless_refused(self.store(), scope, restored);
            }
            Err(Absence::Detached) => (ErrorKind::NotFound, "is detached; restore that first"),
            Err(Absence::Stale) => (ErrorKind::StaleId, "has been deleted; use `restore_at`"),
        };
        let parent = anchor.parent;
        Err(Error::new(kind, format!("cannot restore {id:?}: its parent {parent:?} {why}")))
    }

    /// Like [`restore`](Self::restore), in a place of your choice: the paste after a cut.
    ///
    /// # Errors
    ///
    /// `DuplicateName` if the scope there has one of its names, and `Other` if `id` is not what was
    /// detached.
    #[track_caller]
    pub fn restore_at(&mut self, id: NodeId, position: Position) -> Result<()> {
        self.anchor("restore", id)?;
        let (to, among) = self.locate(position)?;
        let restored = self.store_mut().restore_at(id, to, among);
        message::unless_refused(self.store(), to.scope, restored)
    }

    /// Deletes the subtree that was detached at `id`, once no undo can ask for it.
    ///
    /// # Errors
    ///
    /// `Other` if `id` is not what was detached.
    #[track_caller]
    pub fn discard(&mut self, id: NodeId) -> Result<()> {
        self.anchor("discard", id)?;
        self.store_mut().discard(id);
        Ok(())
    }

    #[track_caller]
    fn anchor(&mut self, verb: &str, id: NodeId) -> Result<Anchor> {
        let store = &*self.store_mut();
        match (store.anchor(id), store.slot(id)) {
            (Some(anchor), _) => Ok(anchor),
            (None, Ok(slot)) => {
                Err(message::cannot(store, ErrorKind::Other, verb, slot, "it is not detached"))
            }
            (None, Err(Absence::Detached)) => {
                let why = format!("it was detached with an ancestor; {verb} that one");
                Err(Error::new(ErrorKind::Other, format!("cannot {verb} {id:?}: {why}")))
            }
            (None, Err(absence)) => Err(message::absent(id, absence)),
        }
    }
}
