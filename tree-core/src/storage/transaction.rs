//! Beginning, committing and rolling back nested transactions.
//!
//! Dropping a value runs the user's code, which may panic. So each operation first puts the
//! structure right and lists the nodes to free, and only then frees them and drops old values.

use super::column::Cause;
use super::journal::{Savepoint, Transactions, partition_from, retain_from};
use super::mark::{Level, Mark, Part};
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    /// How many transactions are open.
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.open.savepoints.len()
    }

    #[inline]
    pub(crate) fn begin(&mut self) {
        let Transactions { level, savepoints, journal, .. } = &mut self.open;
        *level = level.inner();
        savepoints.push(Savepoint {
            created: journal.created.len(),
            deleted: journal.deleted.len(),
            links: journal.links.len(),
            names: journal.names.len(),
            values: journal.values.len(),
            notes: journal.notes.len(),
            changes: self.record.as_ref().map_or(0, |record| record.pending.len()),
            freed: 0,
        });
    }

    #[inline]
    pub(super) fn end(&mut self) -> Savepoint {
        self.open.level = self.open.level.outer();
        self.open.savepoints.pop().expect("a transaction is open")
    }

    #[inline]
    pub(crate) fn commit(&mut self) {
        if self.open.level != Level::OUTERMOST {
            self.hand_to_outer();
        } else if self.history.is_some() {
            self.commit_with_history();
        } else {
            self.commit_outermost();
        }
    }

    /// Marks the nodes that the transaction created and did not free.
    #[inline]
    fn mark_created(&mut self, start: Savepoint, mark: Mark) {
        let Self { addresses, nodes, open: Transactions { journal, .. }, .. } = self;
        if start.freed > 0 {
            retain_from(&mut journal.created, start.created, |&id| addresses.has(id));
        }
        journal.created[start.created..].iter().for_each(|id| nodes[id.key].mark = mark);
    }

    /// Commits the outermost transaction, and keeps nothing of its journal.
    pub(super) fn commit_outermost(&mut self) {
        let start = self.end();
        self.mark_created(start, Mark::NONE);
        let Self { nodes, open: Transactions { journal, .. }, .. } = self;
        journal.links.iter().for_each(|&(key, _)| nodes[key].mark = Mark::NONE);
        journal.created.clear();
        journal.links.clear();
        journal.names.clear();
        journal.notes.clear();
        let mut store = scopeguard::guard(&mut *self, |store| store.open.journal.values.clear());
        let count = store.open.journal.deleted.len();
        if count > 0 {
            store.forget_deleted_names();
        }
        if store.record.is_some() {
            store.commit_record();
            store.compact_for(Cause::NewHoles(count));
        } else if count > 0 {
            store.free_all(|open| &mut open.journal.deleted);
        }
    }

    /// Moves the innermost transaction's entries to the enclosing one, and drops those
    /// that it does not need.
    fn hand_to_outer(&mut self) {
        let start = self.end();
        let outer = self.open.level;
        self.mark_created(start, outer.new_node());
        let Self { nodes, open: Transactions { journal, to_free, .. }, record, .. } = self;
        retain_from(&mut journal.links, start.links, |&(key, old)| {
            let is_known = old.mark.has_links(outer);
            let (node, mark) =
                (&mut nodes[key], if is_known { old.mark } else { outer.saved_links() });
            node.mark = mark.with_part_of(node.mark, Part::Position);
            !is_known
        });
        retain_from(&mut journal.names, start.names, |it| nodes[it.0].mark.add(Part::Name));
        retain_from(&mut journal.notes, start.notes, |it| nodes[it.0].mark.add(it.1.part()));
        let values = partition_from(&mut journal.values, start.values, |it| {
            nodes[it.0].mark.add(Part::Value)
        });
        retain_from(&mut journal.deleted, start.deleted, |&key| {
            let is_new = record.is_none() && nodes[key].mark.is_new_at(outer);
            to_free.extend(is_new.then_some(key));
            !is_new
        });
        scopeguard::guard(&mut *self, |store| store.open.journal.values.truncate(values))
            .free_listed();
    }

    pub(crate) fn roll_back(&mut self) {
        self.bury_deleted(self.open.savepoints.last().expect("a transaction is open").deleted);
        let start = self.end();
        if let Some(record) = &mut self.record {
            record.pending.truncate(start.changes);
        }
        let mut undone = self.open.journal.split_off(start);
        self.exchange(&mut undone);
        self.open.to_free.append(&mut undone.deleted);
        self.free_all(|open| &mut open.to_free);
    }

    /// Frees the listed nodes. If a transaction is open, it has created them, and its list of new
    /// nodes is pruned once much of it has been freed.
    #[inline(always)]
    pub(super) fn free_listed(&mut self) {
        if !self.open.to_free.is_empty() {
            self.prune_and_free();
        }
    }

    fn prune_and_free(&mut self) {
        let count = self.open.to_free.len();
        let Self { addresses, open: Transactions { savepoints, journal, .. }, .. } = self;
        if let Some(innermost) = savepoints.last_mut() {
            if innermost.freed > (journal.created.len() - innermost.created) / 2 {
                innermost.freed = 0;
                retain_from(&mut journal.created, innermost.created, |&id| addresses.has(id));
            }
            // Counted first, since a `drop` may panic.
            innermost.freed += count;
        }
        self.free_all(|open| &mut open.to_free);
    }

    /// Frees the nodes in one of the lists. If a value's `drop` panics, the rest are still freed,
    /// as the items of a `Vec` are.
    fn free_all(&mut self, list: impl Fn(&mut Transactions<T>) -> &mut Vec<SlabKey>) {
        // Freeing in reverse order makes the slab hand the keys out again in their old order.
        let free = |store: &mut Self| {
            while let Some(key) = list(&mut store.open).pop() {
                let row = Self::vacate(&mut store.addresses, &mut store.nodes, key);
                store.column.remove(row);
            }
        };
        let count = list(&mut self.open).len();
        if let Some(sources) = &mut self.sources {
            sources.unlink_all(list(&mut self.open));
        }
        free(&mut scopeguard::guard(&mut *self, free));
        self.compact_for(Cause::NewHoles(count));
        if let Some(sources) = &mut self.sources {
            sources.tidy();
        }
    }
}
