//! Reading and changing the links between nodes. Nothing here recurses or allocates.

use super::mark::Part;
use super::store::Store;
use crate::id::SlabKey;

/// Where a node goes among its siblings.
#[derive(Clone, Copy)]
pub(crate) enum Among {
    First,
    Last,
    After(SlabKey),
}

/// A cursor in a depth-first walk. It holds no borrow, so values may change between its steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preorder {
    top: SlabKey,
    at: Option<SlabKey>,
}

impl Preorder {
    /// Starts on `top`.
    #[inline]
    pub(crate) fn new(top: SlabKey) -> Self {
        Self { top, at: Some(top) }
    }

    /// Starts on the first child of `top`.
    #[inline]
    pub(crate) fn below<T>(store: &Store<T>, top: SlabKey) -> Self {
        Self { top, at: store.first_child(top) }
    }

    #[inline]
    pub(crate) fn current(self) -> Option<SlabKey> {
        self.at
    }

    /// Returns the current node, and moves on into its subtree.
    #[inline]
    pub(crate) fn next<T>(&mut self, store: &Store<T>) -> Option<SlabKey> {
        let current = self.at?;
        self.advance(store, true);
        Some(current)
    }

    /// Moves to the current node's first child if `descend` is true, and otherwise past its
    /// subtree.
    #[inline]
    pub(crate) fn advance<T>(&mut self, store: &Store<T>, descend: bool) {
        if descend && let Some(child) = self.at.and_then(|key| store.first_child(key)) {
            self.at = Some(child);
            return;
        }
        while let Some(key) = self.at.take().filter(|&key| key != self.top) {
            let node = &store.nodes[key];
            self.at = node.next.or(node.parent);
            if node.next.is_some() {
                return;
            }
        }
    }
}

impl<T> Store<T> {
    #[inline]
    pub(crate) fn parent(&self, key: SlabKey) -> Option<SlabKey> {
        self.nodes[key].parent
    }

    #[inline]
    pub(crate) fn first_child(&self, key: SlabKey) -> Option<SlabKey> {
        self.nodes[key].first_child
    }

    #[inline]
    pub(crate) fn last_child(&self, key: SlabKey) -> Option<SlabKey> {
        self.first_child(key).map(|first| self.nodes[first].prev)
    }

    #[inline]
    pub(crate) fn next_sibling(&self, key: SlabKey) -> Option<SlabKey> {
        self.nodes[key].next
    }

    pub(crate) fn children(&self, parent: SlabKey) -> impl Iterator<Item = SlabKey> {
        std::iter::successors(self.first_child(parent), |&child| self.next_sibling(child))
    }

    /// Returns `top` and the nodes below it, depth first, each with its distance from `top`.
    #[inline]
    pub(crate) fn with_depths(&self, top: SlabKey) -> impl Iterator<Item = (usize, SlabKey)> {
        std::iter::successors(Some((0, top)), move |&(depth, key)| {
            if let Some(child) = self.first_child(key) {
                return Some((depth + 1, child));
            }
            let lineage = std::iter::successors(Some(key), |&key| self.parent(key));
            let mut lineage = (1..=depth).rev().zip(lineage);
            lineage.find_map(|(depth, key)| Some((depth, self.next_sibling(key)?)))
        })
    }

    #[inline]
    pub(crate) fn prev_sibling(&self, key: SlabKey) -> Option<SlabKey> {
        Some(self.nodes[key].prev).filter(|&prev| self.nodes[prev].next.is_some())
    }

    /// Returns the position just before `sibling`.
    pub(crate) fn before(&self, sibling: SlabKey) -> Among {
        self.prev_sibling(sibling).map_or(Among::First, Among::After)
    }

    /// Returns whether `key` is at that position already. It is if the position is "before `key`"
    /// or "after `key`".
    pub(crate) fn is_at(&self, key: SlabKey, parent: SlabKey, among: Among) -> bool {
        match among {
            Among::First => self.first_child(parent) == Some(key),
            Among::Last => self.last_child(parent) == Some(key),
            Among::After(prev) => prev == key || self.next_sibling(prev) == Some(key),
        }
    }

    /// Returns whether `key` is `top` or one of its descendants.
    ///
    /// It climbs from `key`, and gives up once it has taken more steps than `top` has descendants.
    /// So it is quick if either the node is shallow or the subtree is small.
    #[inline]
    pub(crate) fn is_within(&self, key: SlabKey, top: SlabKey) -> bool {
        const FREE_STEPS: usize = 16;
        let mut descendants = Preorder::new(top);
        let climb = std::iter::successors(Some(key), |&key| self.parent(key));
        for (step, ancestor) in climb.enumerate() {
            if ancestor == top {
                return true;
            }
            if step >= FREE_STEPS && descendants.next(self).is_none() {
                break;
            }
        }
        false
    }

    /// Makes the unlinked node `key` a child of `parent`.
    #[inline]
    pub(super) fn link(&mut self, key: SlabKey, parent: SlabKey, among: Among) {
        let (prev, next) = self.make_room(key, parent, among);
        let node = self.touch(key);
        (node.parent, node.prev, node.next) = (Some(parent), prev, next);
        node.mark.add(Part::Position);
    }

    /// Links the neighbours to `key`, which need not exist yet. Returns the `prev` and `next` for
    /// it.
    #[inline(always)]
    pub(super) fn make_room(
        &mut self,
        key: SlabKey,
        parent: SlabKey,
        among: Among,
    ) -> (SlabKey, Option<SlabKey>) {
        match (self.first_child(parent), among) {
            (None, _) => {
                self.touch(parent).first_child = Some(key);
                (key, None)
            }
            (Some(first), Among::First) => {
                self.touch(parent).first_child = Some(key);
                (std::mem::replace(&mut self.touch(first).prev, key), Some(first))
            }
            (Some(first), Among::After(prev)) => {
                let next = self.touch(prev).next.replace(key);
                self.touch(next.unwrap_or(first)).prev = key;
                (prev, next)
            }
            (Some(first), Among::Last) => {
                let last = std::mem::replace(&mut self.touch(first).prev, key);
                self.touch(last).next = Some(key);
                (last, None)
            }
        }
    }

    /// Takes `key` out of its parent's children.
    #[inline]
    pub(super) fn unlink(&mut self, key: SlabKey) {
        let node = self.touch(key);
        let prev = std::mem::replace(&mut node.prev, key);
        let next = node.next.take();
        let Some(parent) = node.parent.take() else { return };
        self.dirty.note_lost_child(parent);
        let first = self.first_child(parent).filter(|&first| first != key);
        match first {
            Some(_) => self.touch(prev).next = next,
            None => self.touch(parent).first_child = next,
        }
        if let Some(after) = next.or(first) {
            self.touch(after).prev = prev;
        }
    }
}
