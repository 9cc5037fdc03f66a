//! Operations on the store as a whole: copying it, converting its values, and shrinking it.

use std::sync::Arc;

use super::column::Column;
use super::dirty::Dirty;
use super::journal::Transactions;
use super::source::{At, Content, Entry, Layout, PerNode, Prints, Source, TOP};
use super::store::Store;
use crate::id::{NodeId, SlabKey};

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
            sources: self.sources.clone(),
            reserved: self.reserved.clone(),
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
        copy.reserve_keys(self.history.iter().flat_map(|history| history.held_nodes()).collect());
        copy
    }

    /// Returns the same nodes with other values, and no record or history. No transaction may be open.
    pub(crate) fn map<U>(mut self, mut f: impl FnMut(NodeId, T) -> U) -> Store<U> {
        self.stop_history();
        let Self {
            addresses,
            nodes,
            column,
            index,
            misplaced,
            anchors,
            sources,
            reserved,
            len,
            ..
        } = self;
        let column: Column<U> = column.map(|key, value| f(addresses.id(key), value));
        let sources = sources.map(|sources| Box::new(sources.map(f)));
        Store {
            addresses,
            nodes,
            column,
            index,
            misplaced,
            anchors,
            sources,
            reserved,
            len,
            ..Store::empty()
        }
    }

    /// Drops nodes that the original's history holds, and keeps their keys out of use.
    fn reserve_keys(&mut self, keys: Vec<SlabKey>) {
        self.sources.iter_mut().for_each(|sources| sources.unlink_all(&keys));
        for key in keys {
            let (row, may_be_reused) = self.addresses.vacate(key);
            self.reserved.extend(may_be_reused.then_some(key));
            self.column.remove(row);
        }
    }

    /// Lets new nodes have the [reserved](Store::reserved) keys.
    pub(super) fn free_reserved_keys(&mut self) {
        std::mem::take(&mut self.reserved).into_iter().for_each(|key| self.nodes.remove(key));
    }

    /// Turns a tree without detached nodes into a source, whose top is the root. Also returns the
    /// number that each key of the tree has got.
    pub(crate) fn into_source(
        self,
        template: Option<String>,
        start: T,
        prints: Prints<T>,
    ) -> (Source<T>, Vec<At>) {
        let (mut nodes, mut numbers) = (Vec::with_capacity(self.len()), Vec::new());
        for (at, (_, key)) in (0..).zip(self.with_depths(SlabKey::ROOT)) {
            numbers.resize(numbers.len().max(key.index() + 1), TOP);
            numbers[key.index()] = at;
            let [parent, owner] = [self.parent(key), self.scope(key).owner()]
                .map(|key| key.map_or(TOP, |key| numbers[key.index()]));
            nodes.push(Entry { parent, owner, end: at + 1, name: self.name(key).cloned() });
        }
        for at in (1..nodes.len()).rev() {
            let Entry { parent, end, .. } = nodes[at];
            nodes[parent as usize].end = end.max(nodes[parent as usize].end);
        }
        let layout = Arc::new(Layout { template, nodes: PerNode(nodes) });
        let values = PerNode(self.column.into_values(|key| numbers[key.index()] as usize));
        let content = Content { start, values, may_hold_ids: PerNode::new(&layout, true), prints };
        (Source { layout, content }, numbers)
    }

    /// No transaction may be open.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.free_reserved_keys();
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
        self.sources.iter_mut().for_each(|sources| sources.shrink_to_fit());
    }
}
