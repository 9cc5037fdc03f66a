//! Pasting and duplicating.

use super::{Editor, Position};
use crate::copy::Subtree;
use crate::error::Result;
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::name::{AsName, Name, checked_name, free_name_like};
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Returns a name that a new node at `position` can have: `name` if that is free, and otherwise
    /// the one that a [duplicate](Editor::duplicate) would get.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(orc = 30) })?;
    /// let last = tree_core::editor::Position::LastIn(tree.root());
    /// assert_eq!([tree.free_name(last, "orc")?, tree.free_name(last, "elf")?], ["orc_2", "elf"]);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create_named`](Editor::create_named), but for a name that is taken.
    #[track_caller]
    pub fn free_name(&self, position: Position, name: &str) -> Result<String> {
        checked_name(&name)?;
        let scope = self.locate(position)?.parent.scope;
        let is_free = |name: &str| self.store().is_free(scope, name);
        Ok(if is_free(name) { name.to_owned() } else { free_name_like(name, is_free) })
    }
}

impl<T: Clone + MapIds> Editor<'_, T> {
    /// Creates the nodes of `subtree` at `position`, and returns the top. The top has the name of
    /// its original, if that had one.
    ///
    /// ```
    /// use tree_core::editor::Position;
    ///
    /// let mut tree = tree_core::scene!({ create(orc = "green"); create(camp) })?;
    /// let (orc, camp) = (tree.copy("orc")?, tree.find("camp")?);
    /// tree.edit(|editor| editor.paste(Position::LastIn(camp), &orc))?;
    /// assert_eq!(tree["camp.orc"], "green");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create`](Self::create), and [`DuplicateName`](crate::ErrorKind::DuplicateName) if
    /// the scope has a name that the copy brings.
    #[track_caller]
    pub fn paste(&mut self, position: Position, subtree: &Subtree<T>) -> Result<NodeId> {
        self.paste_with_name(position, subtree.top_name().cloned(), subtree)
    }

    /// Like [`paste`](Self::paste), and gives the top this name.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let (orc, last) = (tree.copy("orc")?, tree_core::editor::Position::LastIn(tree.root()));
    /// tree.edit(|editor| editor.paste_as(last, "chief", &orc))?;
    /// assert!(tree.contains("chief.club"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create_named`](Self::create_named).
    #[track_caller]
    pub fn paste_as(
        &mut self,
        position: Position,
        name: impl AsName,
        subtree: &Subtree<T>,
    ) -> Result<NodeId> {
        self.paste_with_name(position, Some(checked_name(&name)?), subtree)
    }

    /// Pastes a copy of `id` right after it, and returns the copy.
    ///
    /// The copy's name counts on to a number that is free: `orc` gives `orc_2`, and `door_007` gives
    /// `door_008`. The copy of an anonymous node is anonymous.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = "green") })?;
    /// let copy = tree.edit(|editor| editor.duplicate(editor.find("orc")?))?;
    /// assert_eq!(tree.name(copy), Some("orc_2"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root, and
    /// [`DuplicateName`](crate::ErrorKind::DuplicateName) for an anonymous node with names below it.
    #[track_caller]
    pub fn duplicate(&mut self, id: NodeId) -> Result<NodeId> {
        let key = self.key(id)?;
        self.builder().not_root("duplicate", key)?;
        let name = self.name(id).map(|name| self.free_name(Position::After(id), name));
        let name = name.transpose()?.map(|name| checked_name(&name)).transpose()?;
        self.paste_with_name(Position::After(id), name, &self.copy(id)?)
    }

    #[track_caller]
    fn paste_with_name(
        &mut self,
        position: Position,
        name: Option<Name>,
        subtree: &Subtree<T>,
    ) -> Result<NodeId> {
        let to = self.tree.settled().locate(position)?;
        let mut builder = self.builder().guard();
        builder.begin()?;
        let top = subtree.paste(&mut builder, to, name)?;
        builder.commit();
        Ok(top)
    }
}
