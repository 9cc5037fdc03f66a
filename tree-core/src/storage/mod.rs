//! The storage behind a tree. Nothing outside this module touches links or the name index.
//!
//! A node is spread over three places, so that each kind of work reads only what it needs:
//!
//! - [`nodes`]: its links, in a slab. A node keeps its slot for life, so ids point here.
//! - [`column`]: its value, in a dense column with parents first. Rows move.
//! - [`index`]: its name, if it has one, in one hash table for all scopes.
//!
//! Every change happens inside a transaction, which the [`journal`] can undo. Each file states its
//! own invariants, and [`verify`] checks them all.

mod column;
mod holes;
mod index;
mod journal;
mod links;
mod nodes;
mod order;
mod scope;
mod structure;
mod transaction;
mod verify;

pub(crate) use links::{Position, Preorder};
pub(crate) use scope::{Place, Scope};
pub(crate) use structure::Refusal;

use self::column::{Column, NO_PARENT, Row};
use self::index::NameIndex;
use self::journal::Journal;
use self::nodes::{Nodes, State};
use self::order::Misplaced;
use self::scope::Fence;
use crate::id::{NodeId, Slot};

#[derive(Clone)]
pub(crate) struct Store<T> {
    nodes: Nodes,
    column: Column<T>,
    index: NameIndex,
    journal: Journal,
    misplaced: Misplaced,
    /// The open `anonymous` blocks, outermost first.
    fences: Vec<Fence>,
    /// How many nodes are [`State::Live`].
    len: usize,
}

/// Why an id leads to no node.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Stale,
}

impl<T> Store<T> {
    /// A store without even a root.
    pub(crate) fn hollow() -> Self {
        Self {
            nodes: Nodes::default(),
            column: Column::default(),
            index: NameIndex::default(),
            journal: Journal::default(),
            misplaced: Misplaced::default(),
            fences: Vec::new(),
            len: 0,
        }
    }

    pub(crate) fn with_root(value: T) -> Self {
        let mut store = Self::hollow();
        let row = store.column.push(Row {
            value,
            parent: NO_PARENT,
            slot: Slot::ROOT,
            scope: Scope::ROOT,
            name: None,
        });
        store.nodes.insert(Slot::ROOT, row, 0);
        store.len = 1;
        store
    }

    /// A copy of the tree as it stands, with no transaction open.
    pub(crate) fn snapshot(&self) -> Self
    where
        T: Clone,
    {
        let mut copy = self.clone();
        while !copy.fences.is_empty() {
            copy.close_fence();
        }
        while copy.level() > 0 {
            copy.commit();
        }
        copy
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn id(&self, slot: Slot) -> NodeId {
        self.nodes.id(slot)
    }

    /// The slot of the live node with this id.
    #[inline]
    pub(crate) fn slot(&self, id: NodeId) -> Result<Slot, Absence> {
        match self.nodes.get(id).map(|node| node.state) {
            Some(State::Live) => Ok(id.slot),
            _ => Err(Absence::Stale),
        }
    }

    #[inline]
    pub(crate) fn value(&self, slot: Slot) -> &T {
        &self.row(slot).value
    }

    #[inline]
    pub(crate) fn value_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.row_mut(slot).value
    }

    /// The values of several nodes at once, or `None` if a node is listed twice.
    #[inline]
    pub(crate) fn values_mut<const N: usize>(&mut self, slots: [Slot; N]) -> Option<[&mut T; N]> {
        self.column.values_mut(slots.map(|slot| self.nodes[slot].row))
    }

    #[inline]
    fn row(&self, slot: Slot) -> &Row<T> {
        &self.column[self.nodes[slot].row]
    }

    #[inline]
    fn row_mut(&mut self, slot: Slot) -> &mut Row<T> {
        &mut self.column[self.nodes[slot].row]
    }
}
