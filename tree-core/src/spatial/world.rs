//! World transforms, and the move that keeps one.

use glam::DAffine3;

use super::{Spatial, Transform, precise};
use crate::error::{ErrorKind, Result};
use crate::finally::Finally;
use crate::id::Slot;
use crate::message;
use crate::path::AsPath;
use crate::storage::Store;
use crate::tree::Tree;

impl<T: Spatial> Tree<T> {
    /// Works out each node's [world transform](Transform::world). The root's is its own transform.
    pub fn update_transforms(&mut self) {
        let root = self.at_rest().store.value_mut(Slot::ROOT).transform_mut();
        root.__derived.world = root.local();
        self.propagate(|parent, child| {
            let child = child.transform_mut();
            child.__derived.world = parent.transform().world() * child.local();
        });
    }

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
    /// As for [`Builder::move_to`](crate::Builder::move_to), and `Other` if `parent` or an ancestor of
    /// it has a zero scale, or the new transform would not be finite. Nothing has changed then.
    #[track_caller]
    pub fn move_keeping_world(&mut self, path: impl AsPath, parent: impl AsPath) -> Result<()> {
        self.at_rest().begin()?;
        let mut tree = Finally::new(self, |tree| tree.builder.close_to(0));
        let (slot, to) = (tree.resolve(&path)?, tree.resolve(&parent)?);
        let is_there = tree.store().parent(slot) == Some(to);
        let kept = if is_there { None } else { Some(relative(tree.store(), slot, to)) };
        tree.builder.move_to(path, parent)?;
        if let Some(kept) = kept.transpose()? {
            *tree.builder.store.value_mut(slot).transform_mut() = kept;
        }
        tree.builder.commit(0);
        Ok(())
    }
}

fn lineage<T: Spatial>(store: &Store<T>, slot: Slot) -> impl Iterator<Item = (Slot, &Transform)> {
    let slots = std::iter::successors(Some(slot), |&slot| store.parent(slot));
    slots.map(|slot| (slot, store.value(slot).transform()))
}

/// Returns the matrix from the space of `from` to that of `to`, unless `to` is flat.
fn between<T: Spatial>(store: &Store<T>, from: Slot, to: Slot) -> Option<DAffine3> {
    let [mut from, mut to] = [from, to].map(|slot| lineage(store, slot).collect::<Vec<_>>());
    // What is above both cancels out, and would only add rounding.
    while from.pop_if(|(slot, _)| to.pop_if(|(other, _)| other == slot).is_some()).is_some() {}
    let [from, to] = [from, to].map(|nodes| {
        nodes.iter().fold(DAffine3::IDENTITY, |below, (_, own)| precise::compose(own) * below)
    });
    to.matrix3.determinant().is_normal().then(|| to.inverse() * from)
}

/// The transform that would keep `slot` where it is in the world if it were a child of `parent`.
#[track_caller]
fn relative<T: Spatial>(store: &Store<T>, slot: Slot, parent: Slot) -> Result<Transform> {
    let flat = lineage(store, parent).find(|(_, own)| own.scale.abs().min_element() == 0.0);
    let why = if let Some((flat, _)) = flat {
        format!("{} has a zero scale", message::node(store, flat))
    } else {
        let change = store.parent(slot).and_then(|old| between(store, old, parent));
        let own = store.value(slot).transform();
        match change.filter(DAffine3::is_finite).map(|change| precise::apply(change, own)) {
            Some(transform) if transform.is_finite() => return Ok(transform),
            _ => "its transform would not be finite".to_owned(),
        }
    };
    Err(message::cannot(store, ErrorKind::Other, "keep the world transform of", slot, &why))
}
