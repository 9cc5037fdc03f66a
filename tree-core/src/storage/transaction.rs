//! Beginning, committing and rolling back nested transactions.
//!
//! Dropping a value runs the user's code, which may panic. So each operation first puts the
//! structure right and lists the nodes to free, and only then frees them.

use super::column::Cause;
use super::journal::{Journal, Savepoint, retain_from};
use super::nodes::{Mark, Node, Saved};
use super::store::Store;
use crate::finally::Finally;
use crate::id::SlabKey;

impl<T> Store<T> {
    /// How many transactions are open.
    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.journal.savepoints.len()
    }

    #[inline]
    pub(crate) fn begin(&mut self) {
        let journal = &mut self.journal;
        journal.level += 1;
        journal.savepoints.push(Savepoint {
            created: journal.created.len(),
            deleted: journal.deleted.len(),
            links: journal.links.len(),
            names: journal.names.len(),
            changes: self.record.as_ref().map_or(0, |record| record.pending.len()),
            len: self.len,
            freed: 0,
        });
    }

    #[inline]
    fn end(&mut self) -> Savepoint {
        self.journal.level -= 1;
        self.journal.savepoints.pop().expect("a transaction is open")
    }

    pub(crate) fn commit(&mut self) {
        let start = self.end();
        if self.journal.level == 0 {
            self.commit_outermost(start);
        } else {
            self.hand_to_outer(start);
        }
    }

    /// Marks the nodes that the transaction created and did not free.
    #[inline]
    fn mark_created(&mut self, start: Savepoint, mark: Mark) {
        let Self { addresses, nodes, journal, .. } = self;
        if start.freed > 0 {
            retain_from(&mut journal.created, start.created, |&id| addresses.has(id));
        }
        journal.created[start.created..].iter().for_each(|id| nodes[id.key].mark = mark);
    }

    fn commit_outermost(&mut self, start: Savepoint) {
        self.mark_created(start, Mark::NONE);
        let Self { nodes, journal, .. } = self;
        journal.created.clear();
        for (key, _) in journal.links.drain(..) {
            nodes[key].mark = Mark::NONE;
        }
        journal.names.clear();
        self.detached.commit();
        self.forget_deleted_names();
        if self.record.is_some() {
            let count = self.journal.deleted.len();
            self.commit_record();
            self.compact_for(Cause::NewHoles(count));
        } else if !self.journal.deleted.is_empty() {
            self.free_all(|journal| &mut journal.deleted);
        }
    }

    /// Moves the journal's entries from `start` on to the enclosing transaction, and drops those
    /// that it does not need.
    fn hand_to_outer(&mut self, start: Savepoint) {
        let outer = self.journal.level;
        self.mark_created(start, Mark::new(outer, Saved::Created));
        let Self { nodes, journal, record, .. } = self;
        retain_from(&mut journal.links, start.links, |&(key, old)| {
            let is_known = old.mark.has(Saved::Links, outer);
            nodes[key].mark = if is_known { old.mark } else { Mark::new(outer, Saved::Links) };
            !is_known
        });
        retain_from(&mut journal.names, start.names, |&(key, _)| {
            let node = &mut nodes[key];
            let is_known = node.mark.has(Saved::Name, outer);
            if !is_known {
                node.mark = Mark::new(outer, Saved::Name);
            }
            !is_known
        });
        retain_from(&mut journal.deleted, start.deleted, |&key| {
            let is_new = record.is_none() && nodes[key].mark.has(Saved::Created, outer);
            if is_new {
                journal.to_free.push(key);
            }
            !is_new
        });
        self.free_created();
    }

    pub(crate) fn roll_back(&mut self) {
        let start = self.end();
        if let Some(record) = &mut self.record {
            record.pending.truncate(start.changes);
        }
        if self.journal.level == 0 {
            self.detached.roll_back();
        }
        for key in self.journal.deleted.drain(start.deleted..) {
            self.addresses.set_live(key, true);
        }
        for at in start.created..self.journal.created.len() {
            let id = self.journal.created[at];
            if self.addresses.has(id) {
                self.unindex(id.key);
                self.journal.to_free.push(id.key);
            }
        }
        self.journal.created.truncate(start.created);

        // Two nodes may have swapped names, so all new names are removed before any old name is
        // restored.
        for at in start.names..self.journal.names.len() {
            self.unindex(self.journal.names[at].0);
        }
        while self.journal.links.len() > start.links
            && let Some((key, old)) = self.journal.links.pop()
        {
            self.nodes[key] = Node { is_named: self.nodes[key].is_named, ..old };
            self.addresses.set_live(key, !old.is_detached);
            self.follow_parent(key);
        }
        while self.journal.names.len() > start.names
            && let Some((key, name)) = self.journal.names.pop()
        {
            self.give_name(key, name);
        }
        self.len = start.len;
        self.free_all(|journal| &mut journal.to_free);
    }

    /// Frees the listed nodes, which the innermost transaction created. It also prunes that
    /// transaction's list of new nodes once much of the list has been freed.
    #[inline]
    pub(super) fn free_created(&mut self) {
        let count = self.journal.to_free.len();
        if count == 0 {
            return;
        }
        let Self { addresses, journal, .. } = self;
        if let Some(innermost) = journal.savepoints.last_mut() {
            if innermost.freed > (journal.created.len() - innermost.created) / 2 {
                innermost.freed = 0;
                retain_from(&mut journal.created, innermost.created, |&id| addresses.has(id));
            }
            // Counted first, since a `drop` may panic.
            innermost.freed += count;
        }
        self.free_all(|journal| &mut journal.to_free);
    }

    /// Frees the nodes in one of the journal's lists. If a value's `drop` panics, the rest are
    /// still freed, as the items of a `Vec` are.
    fn free_all(&mut self, list: impl Fn(&mut Journal) -> &mut Vec<SlabKey>) {
        // Freeing in reverse order makes the slab hand the keys out again in their old order.
        let free = |store: &mut Self| {
            while let Some(key) = list(&mut store.journal).pop() {
                let row = Self::vacate(&mut store.addresses, &mut store.nodes, key);
                store.column.remove(row);
            }
        };
        let count = list(&mut self.journal).len();
        free(&mut Finally::new(self, free));
        self.compact_for(Cause::NewHoles(count));
    }
}
