//! Beginning, committing and rolling back nested transactions.
//!
//! Dropping a value runs the user's code, which may panic. So each operation first puts the
//! structure right and lists the dead nodes as trash, and only then frees them.

use super::Store;
use super::journal::{Journal, Mark, Saved, Savepoint, retain_from};
use super::nodes::{Node, State};
use crate::finally::Finally;
use crate::id::Slot;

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
            born: journal.born.len(),
            doomed: journal.doomed.len(),
            links: journal.links.len(),
            labels: journal.labels.len(),
            steps: self.record.as_ref().map_or(0, |record| record.pending.len()),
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
    fn mark_born(&mut self, start: Savepoint, mark: Mark) {
        let Self { nodes, journal, .. } = self;
        if start.freed > 0 {
            retain_from(&mut journal.born, start.born, |&id| nodes.get(id).is_some());
        }
        journal.born[start.born..].iter().for_each(|id| nodes[id.slot].mark = mark);
    }

    fn commit_outermost(&mut self, start: Savepoint) {
        self.mark_born(start, Mark::NONE);
        let Self { nodes, journal, .. } = self;
        journal.born.clear();
        for (slot, _) in journal.links.drain(..) {
            nodes[slot].mark = Mark::NONE;
        }
        journal.labels.clear();
        self.shelf.commit();
        self.forget_doomed_names();
        if self.record.is_some() {
            self.commit_record();
        } else if !self.journal.doomed.is_empty() {
            self.free_all(|journal| &mut journal.doomed);
        }
        self.compact_if_mostly_holes();
    }

    /// Makes the entries from `start` on look as if the enclosing transaction had made them, and
    /// drops those that it has no use for.
    fn hand_to_outer(&mut self, start: Savepoint) {
        let outer = self.journal.level;
        self.mark_born(start, Mark::new(outer, Saved::Born));
        let Self { nodes, journal, record, .. } = self;
        retain_from(&mut journal.links, start.links, |&(slot, old)| {
            let is_known = old.mark.has(Saved::Links, outer);
            nodes[slot].mark = if is_known { old.mark } else { Mark::new(outer, Saved::Links) };
            !is_known
        });
        retain_from(&mut journal.labels, start.labels, |label| {
            let node = &mut nodes[label.slot];
            let is_known = node.mark.has(Saved::Label, outer);
            if !is_known {
                node.mark = Mark::new(outer, Saved::Label);
            }
            !is_known
        });
        retain_from(&mut journal.doomed, start.doomed, |&slot| {
            let is_newborn = record.is_none() && nodes[slot].mark.has(Saved::Born, outer);
            if is_newborn {
                journal.trash.push(slot);
            }
            !is_newborn
        });
        self.free_newborn_trash();
    }

    pub(crate) fn roll_back(&mut self) {
        let start = self.end();
        if let Some(record) = &mut self.record {
            record.pending.truncate(start.steps);
        }
        if self.journal.level == 0 {
            self.shelf.roll_back();
        }
        for slot in self.journal.doomed.drain(start.doomed..) {
            self.nodes[slot].state = State::Live;
        }
        for at in start.born..self.journal.born.len() {
            let id = self.journal.born[at];
            if self.nodes.get(id).is_some() {
                self.unindex(id.slot);
                self.journal.trash.push(id.slot);
            }
        }
        self.journal.born.truncate(start.born);

        // Two nodes may have swapped names, so all new names go before any old one returns.
        for at in start.labels..self.journal.labels.len() {
            self.unindex(self.journal.labels[at].slot);
        }
        while self.journal.labels.len() > start.labels
            && let Some(label) = self.journal.labels.pop()
        {
            self.set_label(label.slot, label.scope, label.name);
        }

        while self.journal.links.len() > start.links
            && let Some((slot, old)) = self.journal.links.pop()
        {
            let Node { row, is_named, .. } = self.nodes[slot];
            self.nodes[slot] = Node { row, is_named, ..old };
            self.follow_parent(slot);
        }
        self.len = start.len;
        self.free_all(|journal| &mut journal.trash);
        self.compact_if_mostly_holes();
    }

    /// Frees the trash, which the innermost transaction created, and keeps that transaction's list
    /// of new nodes in proportion to those that are left.
    #[inline]
    pub(super) fn free_newborn_trash(&mut self) {
        let count = self.journal.trash.len();
        if count == 0 {
            return;
        }
        let Self { nodes, journal, .. } = self;
        if let Some(innermost) = journal.savepoints.last_mut() {
            if innermost.freed > (journal.born.len() - innermost.born) / 2 {
                innermost.freed = 0;
                retain_from(&mut journal.born, innermost.born, |&id| nodes.get(id).is_some());
            }
            // Counted first, since a `drop` may panic.
            innermost.freed += count;
        }
        self.free_all(|journal| &mut journal.trash);
    }

    /// Frees the nodes in one of the journal's lists. If a value's `drop` panics, the rest are
    /// still freed, as the items of a `Vec` are.
    fn free_all(&mut self, list: impl Fn(&mut Journal) -> &mut Vec<Slot>) {
        // Last first: the slab then hands the slots out again in their old order.
        let free = |store: &mut Self| {
            while let Some(slot) = list(&mut store.journal).pop() {
                let row = store.nodes[slot].row;
                store.nodes.free(slot);
                store.column.remove(row);
            }
        };
        free(&mut Finally::new(self, free));
    }
}
