//! The slab of links, and the stamps that keep ids from aliasing.
//!
//! A slot's stamp belongs to the node in it or, while it is vacant, to the next one. It goes up
//! each time the slot is freed, and never down, even in a rollback. A slot whose stamp has run out
//! is retired: it stays in the slab, so it is never handed out again.

use std::ops::{Index, IndexMut};

use slab::Slab;

use super::column::RowIndex;
use super::journal::Mark;
use crate::id::{NodeId, Slot};

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) parent: Option<Slot>,
    pub(super) first_child: Option<Slot>,
    pub(super) next: Option<Slot>,
    /// The sibling before this one. The first sibling points at the last, which saves a link.
    pub(super) prev: Slot,
    pub(super) row: RowIndex,
    pub(super) state: State,
    /// Whether its row has a name, so that a walk need not read the row to know.
    pub(super) is_named: bool,
    pub(super) mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Live,
    /// Deleted, but kept in case a transaction rolls back.
    Doomed,
    /// On the [shelf](super::shelf).
    Detached,
    Retired,
}

#[derive(Clone, Default)]
pub(super) struct Nodes {
    slab: Slab<Node>,
    stamps: Vec<u32>,
}

impl Nodes {
    /// The slot that the next node will get, or `None` if the tree is full.
    #[inline]
    pub(super) fn vacant(&self) -> Option<Slot> {
        let key = self.slab.vacant_key();
        (key < Slot::LIMIT).then(|| Slot::new(key))
    }

    /// Puts an unlinked node into `slot`, which [`Self::vacant`] gave.
    #[inline]
    pub(super) fn insert(&mut self, slot: Slot, node: Node) -> NodeId {
        let key = self.slab.insert(node);
        debug_assert_eq!(key, slot.index());
        if key == self.stamps.len() {
            self.stamps.push(0);
        }
        self.id(slot)
    }

    #[inline]
    pub(super) fn free(&mut self, slot: Slot) {
        let stamp = &mut self.stamps[slot.index()];
        if let Some(next) = stamp.checked_add(1) {
            *stamp = next;
            self.slab.remove(slot.index());
        } else {
            self[slot].state = State::Retired;
        }
    }

    #[inline]
    pub(super) fn id(&self, slot: Slot) -> NodeId {
        NodeId { slot, stamp: self.stamps[slot.index()] }
    }

    /// The node with this id, unless it has been freed.
    #[inline]
    pub(super) fn get(&self, id: NodeId) -> Option<&Node> {
        let node = self.slab.get(id.slot.index())?;
        (self.stamps[id.slot.index()] == id.stamp && node.state != State::Retired).then_some(node)
    }

    /// Every node that has not been freed.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Slot, &Node)> {
        let nodes = self.slab.iter().map(|(key, node)| (Slot::new(key), node));
        nodes.filter(|(_, node)| node.state != State::Retired)
    }
}

#[cfg(feature = "serde")]
impl Nodes {
    /// An empty slab that hands out `ids` in order, and never a `retired` slot.
    pub(super) fn dealing(
        ids: impl DoubleEndedIterator<Item = NodeId> + Clone,
        retired: &[Slot],
    ) -> Self {
        let len = ids.clone().count() + retired.len();
        let filler = Node { state: State::Retired, ..Node::unlinked(Slot::ROOT, 0) };
        let slab = (0..len).map(|key| (key, filler)).collect();
        let mut nodes = Self { slab, stamps: vec![u32::MAX; len] };
        // A slab reuses the slot that was freed last.
        for id in ids.rev() {
            nodes.stamps[id.slot.index()] = id.stamp;
            nodes.slab.remove(id.slot.index());
        }
        nodes
    }

    /// Each slot with its stamp.
    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> {
        (0..self.stamps.len()).map(|index| self.id(Slot::new(index)))
    }

    pub(super) fn is_occupied(&self, slot: Slot) -> bool {
        self.slab.contains(slot.index())
    }
}

impl Node {
    #[inline]
    pub(super) fn unlinked(slot: Slot, row: RowIndex) -> Self {
        Self {
            parent: None,
            first_child: None,
            next: None,
            prev: slot,
            row,
            state: State::Live,
            is_named: false,
            mark: Mark::NONE,
        }
    }
}

impl Index<Slot> for Nodes {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.slab[slot.index()]
    }
}

impl IndexMut<Slot> for Nodes {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.slab[slot.index()]
    }
}

#[cfg(test)]
mod tests {
    use crate::Tree;

    #[test]
    fn a_full_tree_refuses_a_node_until_one_is_freed() {
        let mut tree = Tree::<u8>::new();
        let last = tree.build(|b| (1..1000).try_fold(None, |_, _| b.create(1).map(Some))).unwrap();
        let error = tree.build(|b| b.create_named("extra", 2)).unwrap_err();
        assert!(error.to_string().ends_with("a tree holds at most 1000 nodes"));
        tree.build(|b| b.delete(last.unwrap())).unwrap();
        tree.build(|b| b.create_named("extra", 2)).unwrap();
        tree.builder.store.verify();
    }

    #[test]
    fn a_slot_whose_stamp_runs_out_is_never_used_again() {
        let mut tree = Tree::<u8>::new();
        let spawn_and_delete = |tree: &mut Tree<u8>| {
            let id = tree.build(|b| b.create(1)).unwrap();
            assert_eq!(tree.get(id), Some(&1));
            tree.build(|b| b.delete(id)).unwrap();
            id
        };
        let first = spawn_and_delete(&mut tree);
        tree.builder.store.nodes.stamps[first.slot.index()] = u32::MAX - 1;
        let [late, last, after] = [(); 3].map(|()| spawn_and_delete(&mut tree));
        assert_eq!([late.slot, last.slot], [first.slot; 2]);
        assert_ne!(after.slot, first.slot);

        tree.build(|b| b.create(2)).unwrap();
        for id in [first, late, last, after] {
            assert_eq!(tree.get(id), None);
        }
        assert_eq!(tree.len(), 2);
        tree.builder.store.verify();
    }
}
