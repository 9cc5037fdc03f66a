//! The storage behind a tree. Nothing outside this module touches links or the name index.
//!
//! A node is spread over three places, so that each kind of work reads only what it needs:
//!
//! - [`nodes`]: its links, in a slab. A node keeps its slot for life, so ids point here.
//! - [`column`]: its value, in a dense column with parents first. Rows move.
//! - [`index`]: its name, if it has one, in one hash table for all scopes.
//!
//! Every change happens inside a transaction, which the [`journal`] can undo and the
//! [`record`] can report. Each file states its own invariants, and [`verify`] checks them all.

mod column;
mod delete;
mod holes;
mod index;
mod journal;
#[cfg(test)]
mod layout_tests;
mod links;
mod nodes;
mod order;
mod record;
mod scope;
mod shelf;
mod structure;
mod transaction;
#[cfg(feature = "serde")]
mod vacancies;
mod verify;

pub(crate) use links::{Among, Preorder};
pub use record::Change;
pub(crate) use scope::{Place, Scope};
pub(crate) use shelf::Anchor;
pub(crate) use structure::Refusal;
#[cfg(feature = "serde")]
pub(crate) use vacancies::Vacancies;

use self::column::{Column, NO_PARENT, Row};
use self::index::NameIndex;
use self::journal::Journal;
use self::nodes::{Node, Nodes, State};
use self::order::Misplaced;
use self::record::Record;
use self::scope::Fence;
use self::shelf::Shelf;
use crate::id::{NodeId, Slot};

pub(crate) struct Store<T> {
    nodes: Nodes,
    column: Column<T>,
    index: NameIndex,
    journal: Journal,
    misplaced: Misplaced,
    /// The open `anonymous` blocks, outermost first.
    fences: Vec<Fence>,
    shelf: Shelf,
    record: Option<Box<Record<T>>>,
    /// How many nodes are [`State::Live`].
    len: usize,
}

/// Why an id leads to no node.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Stale,
    Detached,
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
            shelf: Shelf::default(),
            record: None,
            len: 0,
        }
    }

    pub(crate) fn with_root(value: T) -> Self {
        Self::planted(Nodes::default(), value)
    }

    /// A store with only a root. `nodes` must be empty, and hand out the root's slot first.
    fn planted(nodes: Nodes, value: T) -> Self {
        let mut store = Self { nodes, ..Self::hollow() };
        let row = store.column.reserve(NO_PARENT);
        store.column.fill(
            row,
            Row { value, parent: NO_PARENT, slot: Slot::ROOT, scope: Scope::ROOT, name: None },
        );
        store.nodes.insert(Slot::ROOT, Node::unlinked(Slot::ROOT, row));
        store.len = 1;
        store
    }

    /// A copy of the tree as it stands, with no transaction open and no record.
    pub(crate) fn snapshot(&self) -> Self
    where
        T: Clone,
    {
        let mut copy = Self {
            nodes: self.nodes.clone(),
            column: self.column.clone(),
            index: self.index.clone(),
            journal: self.journal.clone(),
            misplaced: self.misplaced.clone(),
            fences: self.fences.clone(),
            shelf: self.shelf.clone(),
            record: None,
            len: self.len,
        };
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
            Some(State::Detached) => Err(Absence::Detached),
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

    /// Every live node, in the order of the column.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        let (nodes, all_are_live) = (&self.nodes, self.column.filled() == self.len);
        let rows = self.column.iter();
        rows.filter(move |row| all_are_live || nodes[row.slot].state == State::Live)
            .map(|row| (nodes.id(row.slot), &row.value))
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        let (nodes, all_are_live) = (&self.nodes, self.column.filled() == self.len);
        let rows = self.column.iter_mut();
        rows.filter(move |row| all_are_live || nodes[row.slot].state == State::Live)
            .map(|row| (nodes.id(row.slot), &mut row.value))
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
