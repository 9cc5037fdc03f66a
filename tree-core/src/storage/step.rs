//! One step of the history: a journal that is kept, and that later transactions can add to.

use super::addresses::Addresses;
use super::journal::{Journal, Note, Transactions, partition_from};
use super::mark::{Level, Mark, Part};
use super::nodes::{Nodes, Presence};
use crate::id::SlabKey;

const MAX_SPARE_ENTRIES: usize = 128;

/// It is boxed wherever it is kept, since it changes hands more often than a small edit is worth.
pub(super) struct Step<T> {
    pub(super) label: String,
    pub(super) journal: Journal<T>,
    /// The older nodes that it has moved. Their links alone do not tell them from their neighbours.
    pub(super) moved: Vec<SlabKey>,
    /// How many of the journal's new nodes have been freed.
    freed: usize,
}

/// What one step has saved of each node, as a transaction would note it in the node's own mark.
#[derive(Default)]
pub(super) struct Marks(Vec<Mark>);

impl Marks {
    #[inline]
    pub(super) fn of(&mut self, key: SlabKey) -> &mut Mark {
        if key.index() >= self.0.len() {
            self.grow_to(key);
        }
        &mut self.0[key.index()]
    }

    #[cold]
    fn grow_to(&mut self, key: SlabKey) {
        self.0.resize((key.index() + 1).next_multiple_of(1024), Mark::NONE);
    }

    /// Notes all that `step` has saved.
    pub(super) fn set_for<T>(&mut self, step: &Step<T>) {
        step.for_each_entry(|key, mark| self.of(key).include(mark));
    }

    /// Forgets the notes for `step`, in a time that depends only on its size.
    pub(super) fn clear_for<T>(&mut self, step: &Step<T>) {
        step.for_each_entry(|key, _| *self.of(key) = Mark::NONE);
    }
}

impl<T> Step<T> {
    pub(super) fn new() -> Box<Self> {
        let (label, journal, moved, freed) = Default::default();
        Box::new(Self { label, journal, moved, freed })
    }

    /// Returns the step with nothing in it, unless it is too large to be worth keeping.
    #[inline]
    pub(super) fn emptied(mut self: Box<Self>) -> Option<Box<Self>> {
        let Journal { created, links, values, .. } = &self.journal;
        if created.capacity() + links.capacity() + values.capacity() > MAX_SPARE_ENTRIES {
            return None;
        }
        self.label.clear();
        self.moved.clear();
        self.freed = 0;
        self.journal.clear();
        Some(self)
    }

    /// Removes the saved values from `start` on, and frees their room. A pass may have saved every
    /// value in the tree to change one.
    #[inline]
    pub(super) fn take_values_from(&mut self, start: usize) -> Vec<(SlabKey, T)> {
        let values = &mut self.journal.values;
        if start == values.len() {
            return Vec::new();
        }
        let kept = values.drain(..start).collect();
        std::mem::replace(values, kept)
    }

    /// Passes `f` the key of each entry, and the mark that stands for that entry.
    #[inline]
    fn for_each_entry(&self, mut f: impl FnMut(SlabKey, Mark)) {
        let Journal { created, links, names, values, notes, .. } = &self.journal;
        created.iter().for_each(|id| f(id.key, Level::OUTERMOST.new_node()));
        links.iter().for_each(|it| f(it.0, Level::OUTERMOST.saved_links()));
        names.iter().for_each(|it| f(it.0, Part::Name.into()));
        values.iter().for_each(|it| f(it.0, Part::Value.into()));
        notes.iter().for_each(|it| f(it.0, it.1.part().into()));
        self.moved.iter().for_each(|&key| f(key, Part::Position.into()));
    }

    /// Drops the ids of the new nodes that have been freed.
    pub(super) fn prune(&mut self, addresses: &Addresses) {
        if std::mem::take(&mut self.freed) > 0 {
            self.journal.created.retain(|&id| addresses.has(id));
        }
    }

    /// Takes over the entries of a committed transaction, where it has no older state of its own.
    ///
    /// It runs none of the user's code: it leaves the values that it does not need in `from`, and
    /// lists there the nodes to free, which are those that it has now both created and deleted.
    #[inline]
    pub(super) fn absorb(
        &mut self,
        marks: &mut Marks,
        from: &mut Transactions<T>,
        (addresses, nodes): (&Addresses, &mut Nodes),
    ) {
        const LEVEL: Level = Level::OUTERMOST;
        if self.freed > self.journal.created.len() / 2 {
            self.prune(addresses);
        }
        let (own, Transactions { journal: new, to_free, .. }) = (&mut self.journal, from);
        for &id in new.created.iter().filter(|&&id| addresses.has(id)) {
            (nodes[id.key].mark, *marks.of(id.key)) = (Mark::NONE, LEVEL.new_node());
            own.created.push(id);
        }
        for &(key, saved) in &new.links {
            let (node, mark) = (&mut nodes[key], marks.of(key));
            if !mark.has_links(LEVEL) {
                mark.include(LEVEL.saved_links());
                own.links.push((key, saved));
            }
            if node.mark.contains(Part::Position) && mark.add(Part::Position) {
                self.moved.push(key);
            }
            node.mark = Mark::NONE;
        }
        new.created.clear();
        new.links.clear();
        take_unsaved(&mut new.names, &mut own.names, |_| Part::Name, marks);
        take_unsaved(&mut new.notes, &mut own.notes, Note::part, marks);
        take_unsaved(&mut new.values, &mut own.values, |_| Part::Value, marks);
        new.names.clear();
        new.notes.clear();
        for &key in &new.deleted {
            debug_assert_eq!(nodes[key].presence, Presence::Gone);
            if marks.of(key).is_new_at(LEVEL) {
                *marks.of(key) = Mark::NONE;
                self.freed += 1;
                to_free.push(key);
            } else {
                own.deleted.push(key);
            }
        }
        new.deleted.clear();
    }
}

/// Moves the entries whose `part` is not yet marked as saved.
#[inline]
fn take_unsaved<X>(
    from: &mut Vec<(SlabKey, X)>,
    to: &mut Vec<(SlabKey, X)>,
    part: impl Fn(&X) -> Part,
    marks: &mut Marks,
) {
    if from.is_empty() {
        return;
    }
    match partition_from(from, 0, |entry| marks.of(entry.0).add(part(&entry.1))) {
        all if all == from.len() => to.append(from),
        some => to.extend(from.drain(..some)),
    }
}
