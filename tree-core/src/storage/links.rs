//! Reading and changing the links between nodes. Nothing here recurses or allocates.

use super::store::Store;
use crate::id::Slot;

/// Where a node goes among its siblings.
#[derive(Clone, Copy)]
pub(crate) enum Among {
    First,
    Last,
    After(Slot),
}

/// A cursor in a depth-first walk. It holds no borrow, so values may change between its steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preorder {
    top: Slot,
    at: Option<Slot>,
}

impl Preorder {
    /// Starts on `top`.
    #[inline]
    pub(crate) fn new(top: Slot) -> Self {
        Self { top, at: Some(top) }
    }

    /// Starts on the first child of `top`.
    #[inline]
    pub(crate) fn below<T>(store: &Store<T>, top: Slot) -> Self {
        Self { top, at: store.first_child(top) }
    }

    #[inline]
    pub(crate) fn current(self) -> Option<Slot> {
        self.at
    }

    /// Returns the current node, and moves on into its subtree.
    #[inline]
    pub(crate) fn next<T>(&mut self, store: &Store<T>) -> Option<Slot> {
        let current = self.at?;
        self.advance(store, true);
        Some(current)
    }

    /// Moves to the current node's first child if `descend` is true, and otherwise past its
    /// subtree.
    #[inline]
    pub(crate) fn advance<T>(&mut self, store: &Store<T>, descend: bool) {
        if descend && let Some(child) = self.at.and_then(|slot| store.first_child(slot)) {
            self.at = Some(child);
            return;
        }
        while let Some(slot) = self.at.take().filter(|&slot| slot != self.top) {
            let node = &store.nodes[slot];
            self.at = node.next.or(node.parent);
            if node.next.is_some() {
                return;
            }
        }
    }
}

impl<T> Store<T> {
    #[inline]
    pub(crate) fn parent(&self, slot: Slot) -> Option<Slot> {
        self.nodes[slot].parent
    }

    #[inline]
    pub(crate) fn first_child(&self, slot: Slot) -> Option<Slot> {
        self.nodes[slot].first_child
    }

    #[inline]
    pub(crate) fn last_child(&self, slot: Slot) -> Option<Slot> {
        self.first_child(slot).map(|first| self.nodes[first].prev)
    }

    #[inline]
    pub(crate) fn next_sibling(&self, slot: Slot) -> Option<Slot> {
        self.nodes[slot].next
    }

    pub(crate) fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(self.first_child(parent), |&child| self.next_sibling(child))
    }

    #[inline]
    pub(crate) fn prev_sibling(&self, slot: Slot) -> Option<Slot> {
        Some(self.nodes[slot].prev).filter(|&prev| self.nodes[prev].next.is_some())
    }

    /// Returns the position just before `sibling`.
    pub(crate) fn before(&self, sibling: Slot) -> Among {
        self.prev_sibling(sibling).map_or(Among::First, Among::After)
    }

    /// Returns whether `slot` is at that position already. It is if the position is "before `slot`"
    /// or "after `slot`".
    pub(crate) fn is_at(&self, slot: Slot, parent: Slot, among: Among) -> bool {
        match among {
            Among::First => self.first_child(parent) == Some(slot),
            Among::Last => self.last_child(parent) == Some(slot),
            Among::After(prev) => prev == slot || self.next_sibling(prev) == Some(slot),
        }
    }

    /// Returns whether `slot` is `top` or one of its descendants.
    ///
    /// It climbs from `slot`, and gives up once it has taken more steps than `top` has descendants.
    /// So it is quick if either the node is shallow or the subtree is small.
    #[inline]
    pub(crate) fn is_within(&self, slot: Slot, top: Slot) -> bool {
        const FREE_STEPS: usize = 16;
        let mut descendants = Preorder::new(top);
        let climb = std::iter::successors(Some(slot), |&slot| self.parent(slot));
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

    /// Makes the unlinked node `slot` a child of `parent`.
    #[inline]
    pub(super) fn link(&mut self, slot: Slot, parent: Slot, among: Among) {
        let (prev, next) = self.make_room(slot, parent, among);
        let node = self.touch(slot);
        (node.parent, node.prev, node.next) = (Some(parent), prev, next);
    }

    /// Links the neighbours to `slot`, which need not exist yet. Returns the `prev` and `next` for
    /// it.
    #[inline(always)]
    pub(super) fn make_room(
        &mut self,
        slot: Slot,
        parent: Slot,
        among: Among,
    ) -> (Slot, Option<Slot>) {
        match (self.first_child(parent), among) {
            (None, _) => {
                self.touch(parent).first_child = Some(slot);
                (slot, None)
            }
            (Some(first), Among::First) => {
                self.touch(parent).first_child = Some(slot);
                (std::mem::replace(&mut self.touch(first).prev, slot), Some(first))
            }
            (Some(first), Among::After(prev)) => {
                let next = self.touch(prev).next.replace(slot);
                self.touch(next.unwrap_or(first)).prev = slot;
                (prev, next)
            }
            (Some(first), Among::Last) => {
                let last = std::mem::replace(&mut self.touch(first).prev, slot);
                self.touch(last).next = Some(slot);
                (last, None)
            }
        }
    }

    /// Takes `slot` out of its parent's children.
    #[inline]
    pub(super) fn unlink(&mut self, slot: Slot) {
        let node = self.touch(slot);
        let prev = std::mem::replace(&mut node.prev, slot);
        let next = node.next.take();
        let Some(parent) = node.parent.take() else { return };
        self.dirty.note_lost_child(parent);
        let first = self.first_child(parent).filter(|&first| first != slot);
        match first {
            Some(_) => self.touch(prev).next = next,
            None => self.touch(parent).first_child = next,
        }
        if let Some(after) = next.or(first) {
            self.touch(after).prev = prev;
        }
    }
}
