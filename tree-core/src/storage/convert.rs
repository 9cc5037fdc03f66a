//! Operations on the store as a whole: copying it, converting its values, and shrinking it.

use super::column::Column;
use super::dirty::Dirty;
use super::journal::Transactions;
use super::store::Store;
use crate::id::NodeId;

impl<T> Store<T> {
    /// Returns a copy of the tree as it stands, with no transaction open, no record and no history.
    pub(crate) fn snapshot(&self) -> Self
    where
        T: Clone,
    {
        let mut copy = Self {
            addresses: self.addresses.clone(),
            nodes: self.nodes.clone(),
            column: self.column.clone(),
            index: self.index.clone(),
            open: self.open.clone(),
            misplaced: self.misplaced.clone(),
            anonymous_blocks: self.anonymous_blocks.clone(),
            anchors: self.anchors.clone(),
            record: None,
            history: None,
            has_watchers: false,
            dirty: Dirty { written: None, ..self.dirty.clone() },
            len: self.len,
        };
        while !copy.anonymous_blocks.is_empty() {
            copy.close_anonymous();
        }
        while copy.level() > 0 {
            copy.commit();
        }
        copy.open.to_free.extend(self.history.iter().flat_map(|history| history.held_nodes()));
        copy.free_listed();
        copy
    }

    /// Returns the same nodes with other values, and no record or history. No transaction may be open.
    pub(crate) fn map<U>(mut self, mut f: impl FnMut(NodeId, T) -> U) -> Store<U> {
        self.stop_history();
        let Self { addresses, nodes, column, index, misplaced, anchors, len, .. } = self;
        let column: Column<U> = column.map(|key, value| f(addresses.id(key), value));
        Store { addresses, nodes, column, index, misplaced, anchors, len, ..Store::empty() }
    }

    /// No transaction may be open.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.put_parents_first();
        self.misplaced = Some(Vec::new());
        self.column.shrink_to_fit(&mut self.addresses);
        self.addresses.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self.index.shrink_to_fit();
        self.dirty.shrink_to_fit();
        self.open = Transactions::default();
        if let Some(record) = &mut self.record {
            record.pending.shrink_to_fit();
        }
    }
}
