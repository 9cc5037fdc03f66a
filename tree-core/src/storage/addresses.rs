//! The generation and the row for each slab key.
//!
//! Each key stores the generation of its node. A vacant key stores the generation that its next
//! node will get. It goes up each time the key is freed, and never down, even in a rollback. A key
//! whose generations have run out is retired: it stays in the slab, so it is never handed out
//! again.

use crate::id::{NodeId, SlabKey};

pub(super) type RowIndex = u32;

/// Set in the row of a node that is deleted or detached.
const HIDDEN: u32 = 1 << 31;
const VACANT: u32 = u32::MAX;
const RETIRED: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
struct Address {
    generation: u32,
    /// A row, a row with [`HIDDEN`], [`VACANT`] or [`RETIRED`].
    row: u32,
}

#[derive(Clone, Default)]
pub(super) struct Addresses {
    entries: Vec<Address>,
    /// The generation that a new entry starts at. It is above that of every id of a removed entry.
    first_generation: u32,
}

/// The keys that hold no node. A saved tree lists them, so that stale ids stay stale and new nodes
/// get the ids that they would get in the original.
pub(crate) struct Vacancies {
    /// The ids that the next nodes will get, in order.
    pub(crate) vacant: Vec<NodeId>,
    /// For each key that is out of use for now, the id that its next node will get.
    pub(crate) reserved: Vec<NodeId>,
    /// The keys whose generations have run out.
    pub(crate) retired: Vec<SlabKey>,
    /// The generation that each further key starts at.
    pub(crate) first_generation: u32,
}

impl Vacancies {
    pub(crate) fn len(&self) -> usize {
        self.vacant.len() + self.reserved.len() + self.retired.len()
    }
}

impl Addresses {
    pub(super) fn starting_at(first_generation: u32) -> Self {
        Self { first_generation, ..Self::default() }
    }

    /// Returns a table in which `ids` are still to be given out, beside the vacancies.
    pub(super) fn for_ids(ids: &[NodeId], vacancies: &Vacancies) -> Self {
        let retired = Address { generation: u32::MAX, row: RETIRED };
        let mut entries = vec![retired; ids.len() + vacancies.len()];
        for &NodeId { key, generation } in
            [ids, &vacancies.vacant, &vacancies.reserved].into_iter().flatten()
        {
            entries[key.index()] = Address { generation, row: VACANT };
        }
        Self { entries, first_generation: vacancies.first_generation }
    }

    #[inline]
    pub(super) fn id(&self, key: SlabKey) -> NodeId {
        NodeId { key, generation: self.entries[key.index()].generation }
    }

    #[inline]
    pub(super) fn row(&self, key: SlabKey) -> RowIndex {
        self.entries[key.index()].row & !HIDDEN
    }

    /// Moves the row of a node, live or not.
    #[inline]
    pub(super) fn set_row(&mut self, key: SlabKey, row: RowIndex) {
        let address = &mut self.entries[key.index()];
        address.row = address.row & HIDDEN | row;
    }

    #[inline]
    pub(super) fn is_live(&self, key: SlabKey) -> bool {
        self.entries.get(key.index()).is_some_and(|address| address.row < HIDDEN)
    }

    /// Returns one more than the highest index that may be in use.
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn set_live(&mut self, key: SlabKey, is_live: bool) {
        let row = &mut self.entries[key.index()].row;
        *row = if is_live { *row & !HIDDEN } else { *row | HIDDEN };
    }

    #[inline]
    pub(super) fn has_live(&self, id: NodeId) -> bool {
        self.get(id).is_some_and(|address| address.row < HIDDEN)
    }

    /// Returns whether `id` belongs to a node that has not been freed.
    #[inline]
    pub(super) fn has(&self, id: NodeId) -> bool {
        self.get(id).is_some_and(|address| address.row < RETIRED)
    }

    pub(super) fn has_given_out(&self, id: NodeId) -> bool {
        match self.entries.get(id.key.index()) {
            Some(address) if address.row == VACANT => id.generation < address.generation,
            Some(address) => id.generation <= address.generation,
            None => !id.is_nowhere() && id.generation < self.first_generation,
        }
    }

    #[inline]
    fn get(&self, id: NodeId) -> Option<&Address> {
        self.entries.get(id.key.index()).filter(|address| address.generation == id.generation)
    }

    /// Gives `key`, which is vacant or the first new one, to a live node.
    #[inline]
    pub(super) fn occupy(&mut self, key: SlabKey, row: RowIndex) -> NodeId {
        let generation = if let Some(address) = self.entries.get_mut(key.index()) {
            address.row = row;
            address.generation
        } else {
            self.entries.push(Address { generation: self.first_generation, row });
            self.first_generation
        };
        NodeId { key, generation }
    }

    /// Frees `key`. Returns the row that it had, and whether the key may be used again.
    #[inline]
    pub(super) fn vacate(&mut self, key: SlabKey) -> (RowIndex, bool) {
        let address = &mut self.entries[key.index()];
        let (row, next) = (address.row & !HIDDEN, address.generation.checked_add(1));
        *address = match next {
            Some(generation) => Address { generation, row: VACANT },
            None => Address { generation: u32::MAX, row: RETIRED },
        };
        (row, next.is_some())
    }

    pub(super) fn no_vacancies(&self) -> Vacancies {
        let (vacant, reserved, retired) = Default::default();
        Vacancies { vacant, reserved, retired, first_generation: self.first_generation }
    }

    /// Returns the id that the next node with this key will get, unless its generations have run out.
    pub(super) fn next_id(&self, key: SlabKey) -> Option<NodeId> {
        let Address { generation, row } = self.entries[key.index()];
        Some(NodeId { key, generation: generation.checked_add((row != VACANT).into())? })
    }

    pub(super) fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
    }

    /// Removes the vacant entries at the end. An entry that has used half of its generations stays,
    /// because all new entries would have to start at its generation.
    pub(super) fn shrink_to_fit(&mut self) {
        let may_go = |last: &mut Address| last.row == VACANT && last.generation < u32::MAX / 2;
        while let Some(last) = self.entries.pop_if(may_go) {
            self.first_generation = self.first_generation.max(last.generation);
        }
        self.entries.shrink_to_fit();
    }

    #[cfg(test)]
    pub(super) fn set_generation(&mut self, key: SlabKey, generation: u32) {
        self.entries[key.index()].generation = generation;
    }
}
