//! Depth-first passes over one subtree.

use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::path::AsPath;
use crate::storage::{Preorder, Store};
use crate::tree::Tree;

/// Whether [`Tree::walk`] is entering a node or leaving it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visit {
    /// Before its children.
    Enter,
    /// After its children, also if they were skipped.
    Leave,
}

/// Where [`Tree::walk`] goes after a visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Flow {
    /// Goes on to the next visit.
    Continue,
    /// Skips the node's children. When a node is being left, this is the same as `Continue`.
    SkipSubtree,
    /// Stops the walk. No `Leave` is reported for the nodes that are still open.
    Stop,
}

/// Returns the visit that comes after `visit` to `key`, in a walk of the subtree of `top`.
#[inline]
fn next<T>(
    store: &Store<T>,
    top: SlabKey,
    (visit, key): (Visit, SlabKey),
    flow: Flow,
) -> Option<(Visit, SlabKey)> {
    let enter = |key| (Visit::Enter, key);
    match (visit, flow) {
        (_, Flow::Stop) => None,
        (Visit::Enter, Flow::Continue) => {
            Some(store.first_child(key).map_or((Visit::Leave, key), enter))
        }
        (Visit::Enter, Flow::SkipSubtree) => Some((Visit::Leave, key)),
        (Visit::Leave, _) if key == top => None,
        (Visit::Leave, _) => {
            store.next_sibling(key).map(enter).or(Some(Visit::Leave).zip(store.parent(key)))
        }
    }
}

impl<T> Tree<T> {
    /// Enters and leaves the node at `top` and each node below it, depth first.
    ///
    /// ```
    /// use tree_core::engine::{Flow, Visit};
    ///
    /// let tree = tree_core::scene!(root = "body", {
    ///     create(_ = "hidden", { create(_ = "secret") });
    ///     create(_ = "p");
    /// })?;
    /// let mut html = String::new();
    /// tree.walk(tree.root(), |visit, _, &tag| {
    ///     html += &if visit == Visit::Enter { format!("<{tag}>") } else { format!("</{tag}>") };
    ///     if tag == "hidden" { Flow::SkipSubtree } else { Flow::Continue }
    /// })?;
    /// assert_eq!(html, "<body><hidden></hidden><p></p></body>");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn walk<'a>(
        &'a self,
        top: impl AsPath,
        mut f: impl FnMut(Visit, NodeId, &'a T) -> Flow,
    ) -> Result<()> {
        let (store, top) = (self.store(), self.resolve(&top)?);
        let mut at = Some((Visit::Enter, top));
        while let Some((visit, key)) = at {
            at = next(store, top, (visit, key), f(visit, store.id(key), store.value(key)));
        }
        Ok(())
    }

    /// Like [`walk`](Self::walk), and `f` may change the values.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }); create(rock = 5) })?;
    /// tree.walk_mut("hero", |_, _, value| {
    ///     *value = 0;
    ///     tree_core::engine::Flow::Continue
    /// })?;
    /// assert_eq!((tree["hero.hand"], tree["rock"]), (0, 5));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn walk_mut(
        &mut self,
        top: impl AsPath,
        mut f: impl FnMut(Visit, NodeId, &mut T) -> Flow,
    ) -> Result<()> {
        let top = self.settled().resolve(&top)?;
        let store = self.store_mut();
        let mut at = Some((Visit::Enter, top));
        while let Some((visit, key)) = at {
            let flow = f(visit, store.id(key), store.value_mut(key));
            at = next(store, top, (visit, key), flow);
        }
        Ok(())
    }

    /// Like [`propagate`](Self::propagate), for the node at `top` and all that is below it.
    ///
    /// The first call is `f(parent, top)`, so this brings a node up to date after it has moved.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }); create(rock = 5) })?;
    /// tree["root"] = 100;
    /// tree.propagate_from("hero", |parent, child| *child += parent)?;
    /// assert_eq!((tree["hero.hand"], tree["rock"]), (103, 5));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn propagate_from(
        &mut self,
        top: impl AsPath,
        mut f: impl FnMut(&T, &mut T),
    ) -> Result<()> {
        let mut walk = Preorder::new(self.settled().resolve(&top)?);
        let store = self.store_mut();
        while let Some(key) = walk.next(store) {
            if let Some(parent) = store.parent(key) {
                let [parent, child] = store.values_mut([parent, key], [false, true]);
                f(parent, child);
            }
        }
        Ok(())
    }

    /// Deletes each node below `top` for which `keep` is false, with its subtree.
    ///
    /// `keep` is called depth first, and is not called below a node for which it returned `false`.
    /// If it panics, nothing is deleted, and its writes stay, as in any pass.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({
    ///     create(sparks = 0, { for frames_left in 1..=3 { create(_ = frames_left); } });
    /// })?;
    /// tree.retain("sparks", |_, frames_left| {
    ///     *frames_left -= 1;
    ///     *frames_left > 0
    /// })?;
    /// assert_eq!(tree.children(tree.find("sparks")?).count(), 2);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn retain(
        &mut self,
        top: impl AsPath,
        mut keep: impl FnMut(NodeId, &mut T) -> bool,
    ) -> Result<()> {
        let top = self.settled().resolve(&top)?;
        let (store, mut doomed) = (self.store_mut(), Vec::new());
        let mut walk = Preorder::below(store, top);
        while let Some(key) = walk.current() {
            let is_kept = keep(store.id(key), store.value_mut(key));
            walk.advance(store, is_kept);
            if !is_kept {
                doomed.push(key);
            }
        }
        self.build(|builder| doomed.into_iter().try_for_each(|key| builder.delete_node(key)))
    }
}
