//! The move that keeps a node where it is in the world.

use glam::DAffine3;

use super::{Spatial, Transform, Transforms, precise};
use crate::builder::{Builder, Destination};
use crate::editor::{Editor, Position};
use crate::error::{ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::path::AsPath;
use crate::storage::Store;
use crate::tree::Tree;

impl<T: Spatial + Clone> Tree<T> {
    /// Moves the node at `path` under `parent`, as `move_to` does, and changes its transform so that
    /// it stays where it is in the world: a hand picks up a cup, and the cup does not jump.
    ///
    /// It reads the transforms as they are now, so it needs no update first. Each part of the
    /// transform that need not change is kept exactly, and so are the signs of the scale.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let mut tree = tree_core::scene!({
    ///     create(hand = Transform::from_xyz(5.0, 0.0, 0.0));
    ///     create(cup = Transform::from_xyz(6.0, 0.0, 0.0));
    /// })?;
    /// tree.move_keeping_world("cup", "hand")?;
    /// assert_eq!(tree["hand.cup"], Transform::from_xyz(1.0, 0.0, 0.0));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Builder::move_to`](crate::Builder::move_to), and [`Other`](ErrorKind::Other) if
    /// `parent` or an ancestor of it has a zero scale, or the new transform would not be finite.
    /// Nothing has changed then.
    #[track_caller]
    pub fn move_keeping_world(&mut self, path: impl AsPath, parent: impl AsPath) -> Result<()> {
        let mut builder = self.builder().guard();
        builder.begin()?;
        builder.move_keeping_world(path, parent)?;
        builder.commit();
        Ok(())
    }
}

impl<T: Spatial + Clone> Editor<'_, T> {
    /// Like [`move_to`](Self::move_to), and changes the node's transform so that it stays where it
    /// is in the world, as [`Tree::move_keeping_world`] does. Needs the feature `glam`.
    ///
    /// ```
    /// use tree_core::editor::Position;
    /// use tree_core::spatial::Transform;
    ///
    /// let mut tree = tree_core::scene!({
    ///     create(table = Transform::from_xyz(5.0, 0.0, 0.0));
    ///     create(cup = Transform::from_xyz(6.0, 0.0, 0.0));
    /// })?;
    /// let (table, cup) = (tree.find("table")?, tree.find("cup")?);
    /// tree.edit(|editor| editor.move_keeping_world(cup, Position::FirstIn(table)))?;
    /// assert_eq!(tree[cup], Transform::from_xyz(1.0, 0.0, 0.0));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`move_to`](Self::move_to), and [`Other`](ErrorKind::Other) if the new parent or an
    /// ancestor of it has a zero scale, or the new transform would not be finite.
    #[track_caller]
    pub fn move_keeping_world(&mut self, id: NodeId, position: Position) -> Result<()> {
        let (key, to) = self.locate_move(id, position)?;
        self.builder().move_node_keeping_world(key, to, Transforms::OF_SPATIAL)
    }
}

impl<T: Spatial + Clone> Builder<T> {
    /// Like [`move_to`](Self::move_to), and changes the node's transform so that it stays where it
    /// is in the world, as [`Tree::move_keeping_world`] does. Needs the feature `glam`.
    ///
    /// ```
    /// use tree_core::spatial::Transform;
    ///
    /// let tree = tree_core::scene!({
    ///     create(hand = Transform::from_xyz(5.0, 0.0, 0.0));
    ///     create(cup = Transform::from_xyz(6.0, 0.0, 0.0));
    ///     move_keeping_world(cup, hand);
    /// })?;
    /// assert_eq!(tree["hand.cup"], Transform::from_xyz(1.0, 0.0, 0.0));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Tree::move_keeping_world`].
    #[track_caller]
    pub fn move_keeping_world(&mut self, path: impl AsPath, parent: impl AsPath) -> Result<()> {
        let (key, to) = self.locate_move(&path, &parent)?;
        self.move_node_keeping_world(key, to, Transforms::OF_SPATIAL)
    }
}

impl<T: Clone> Builder<T> {
    #[track_caller]
    pub(crate) fn move_node_keeping_world(
        &mut self,
        key: SlabKey,
        to: Destination,
        transforms: Transforms<T>,
    ) -> Result<()> {
        self.may_move(key, to.parent.key)?;
        let Some(kept) = transforms.under(self.store(), key, to.parent.key)? else {
            return self.move_node(key, to);
        };
        // Saved before the move, so that a panic in `clone` leaves nothing half done.
        self.store_mut().save_value(key);
        self.move_node(key, to)?;
        *(transforms.get_mut)(self.store_mut().value_mut(key)) = kept;
        Ok(())
    }
}

impl<T> Transforms<T> {
    /// Returns the matrix from the space of `from` to the space of `to`, where `None` is the world.
    /// Returns `None` if the transform of `to` cannot be inverted, as with a zero scale.
    pub(super) fn between(
        self,
        store: &Store<T>,
        from: Option<SlabKey>,
        to: Option<SlabKey>,
    ) -> Option<DAffine3> {
        let [mut from, mut to] = [from, to].map(|key| self.lineage(store, key).collect::<Vec<_>>());
        // The common ancestors cancel out, and would only add rounding.
        while from.pop_if(|(key, _)| to.pop_if(|(other, _)| other == key).is_some()).is_some() {}
        let [from, to] = [from, to].map(|nodes| {
            nodes.iter().fold(DAffine3::IDENTITY, |below, (_, own)| precise::compose(own) * below)
        });
        let matrix3 = to.matrix3.try_inverse().filter(|_| to.matrix3.determinant().is_normal())?;
        Some(DAffine3 { matrix3, translation: -(matrix3 * to.translation) } * from)
    }

    /// Returns the transform that would keep `key` where it is in the world if it were a child of
    /// `parent`, or `None` if it is that already.
    #[track_caller]
    fn under(self, store: &Store<T>, key: SlabKey, parent: SlabKey) -> Result<Option<Transform>> {
        if store.parent(key) == Some(parent) {
            return Ok(None);
        }
        let mut lineage = self.lineage(store, Some(parent));
        let flat = lineage.find(|(_, own)| own.scale.abs().min_element() == 0.0);
        let why = if let Some((flat, _)) = flat {
            format!("{} has a zero scale", message::node(store, flat))
        } else {
            let change = self.between(store, store.parent(key), Some(parent));
            let own = (self.get)(store.value(key));
            match change.filter(DAffine3::is_finite).map(|change| precise::apply(change, own)) {
                Some(transform) if transform.is_finite() => return Ok(Some(transform)),
                _ => "its transform would not be finite".to_owned(),
            }
        };
        Err(message::cannot(store, ErrorKind::Other, "keep the world transform of", key, &why))
    }
}
