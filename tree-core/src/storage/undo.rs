//! Keeping committed transactions as steps, and undoing and redoing those.
//!
//! The user's `clone` and `eq` run before anything changes, and `drop` runs once all is in order
//! again. So a panic in any of them leaves the tree and the history right.

use std::collections::VecDeque;

use hashbrown::HashMap;
use scopeguard::ScopeGuard;

use super::history::{Direction, History};
use super::journal::{Journal, Note, partition_from};
use super::nodes::Presence;
use super::step::Step;
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    pub(crate) fn start_history(&mut self, limit: usize)
    where
        T: Clone + PartialEq,
    {
        self.history.get_or_insert_with(|| Box::new(History::new())).limit = limit;
        self.update_watchers();
        self.free_reserved_keys();
        self.trim_history();
    }

    pub(crate) fn stop_history(&mut self) {
        if let Some(history) = self.history.take() {
            self.update_watchers();
            self.release_all(history.into_steps());
        }
    }

    pub(crate) fn labels(&self, direction: Direction) -> impl Iterator<Item = &str> {
        let steps = self.history.iter().flat_map(move |history| history.steps(direction));
        steps.map(|step| step.label.as_str())
    }

    pub(crate) fn open_label(&self) -> Option<&str> {
        Some(&self.history.as_ref()?.open.as_ref()?.label)
    }

    /// Returns `false` if the history is off.
    pub(crate) fn begin_step(&mut self, label: &str) -> bool {
        self.end_step();
        self.history.as_mut().map(|history| history.open_step(label)).is_some()
    }

    pub(crate) fn end_step(&mut self) {
        let Self { history: Some(history), addresses, column, .. } = self else { return };
        let (Some(step), eq) = (&mut history.open, history.eq) else { return };
        let has_changed = |(key, old): &(SlabKey, T)| !eq(old, &column[addresses.row(*key)].value);
        let changed = partition_from(&mut step.journal.values, 0, has_changed);

        let mut step = history.take_open().expect("a step is open");
        if changed == 0 && !self.has_other_structure(&step.journal) {
            return self.release(step);
        }
        let _unchanged = step.take_values_from(changed);
        let history = self.history.as_mut().expect("a step was open");
        history.steps_mut(Direction::Undo).push_front(step);
        self.drop_redo();
        self.trim_history();
    }

    pub(crate) fn cancel_step(&mut self) {
        let Some(step) = self.history.as_ref().and_then(|it| it.open.as_ref()) else { return };
        let removed = self.clones_for_record(self.leaving_with(&step.journal));
        if let Some(mut step) = self.history.as_mut().and_then(|history| history.take_open()) {
            self.exchange_step(&mut step, removed);
            self.release(step);
        }
    }

    /// Undoes or redoes a step. Returns whether there was one.
    pub(crate) fn travel(&mut self, direction: Direction) -> bool {
        self.end_step();
        let Some(step) = self.history.as_ref().and_then(|it| it.steps(direction).front()) else {
            return false;
        };
        let removed = self.clones_for_record(self.leaving_with(&step.journal));
        let mut history = self.history.take().expect("it has a step");
        let mut step = history.steps_mut(direction).pop_front().expect("it has a step");
        self.exchange_step(&mut step, removed);
        history.steps_mut(direction.opposite()).push_front(step);
        self.history = Some(history);
        true
    }

    /// Commits the outermost transaction while the history is on.
    #[inline(never)]
    pub(super) fn commit_with_history(&mut self) {
        let history = self.history.as_ref().expect("the history is on");
        let (is_open, has_latest) =
            (history.open.is_some(), !history.steps(Direction::Undo).is_empty());
        if !is_open && !self.has_other_structure(&self.open.journal) {
            return self.commit_outermost();
        }
        let has_step = is_open || has_latest;
        let removed =
            (has_step && self.record.is_some()).then(|| self.clone_deleted_or_roll_back());
        // A change between steps ends the redo, also if a `drop` panics in the commit.
        let mut store = scopeguard::guard(&mut *self, |store| {
            if !is_open {
                store.drop_redo();
            }
        });
        if has_step { store.commit_to_step(removed) } else { store.commit_outermost() }
    }

    /// Commits the outermost transaction into the [current](History::current) step.
    #[inline]
    fn commit_to_step(&mut self, removed: Option<HashMap<SlabKey, T>>) {
        if !self.open.journal.deleted.is_empty() {
            self.bury_deleted(0);
        }
        self.end();
        if let Some(removed) = removed {
            self.commit_record_with(removed);
        }
        let Self { history, addresses, nodes, open, .. } = self;
        let current = history.as_mut().and_then(|history| history.current(addresses));
        let (step, marks) = current.expect("there is a step");
        step.absorb(marks, open, (addresses, nodes));
        scopeguard::guard(&mut *self, |store| store.open.journal.values.clear()).free_listed();
    }

    fn clone_deleted_or_roll_back(&mut self) -> HashMap<SlabKey, T> {
        let store = scopeguard::guard(self, Self::roll_back);
        let clones = store.clones_for_record(store.open.journal.deleted.iter().copied());
        ScopeGuard::into_inner(store);
        clones
    }

    /// Returns the values that the record is to get for these nodes, since a step keeps the originals.
    fn clones_for_record(&self, keys: impl Iterator<Item = SlabKey>) -> HashMap<SlabKey, T> {
        let (Some(history), Some(_)) = (&self.history, &self.record) else { return HashMap::new() };
        keys.map(|key| (key, (history.clone)(self.value(key)))).collect()
    }

    /// Returns the nodes that an exchange with `journal` would delete.
    fn leaving_with(&self, journal: &Journal<T>) -> impl Iterator<Item = SlabKey> {
        let created = journal.created.iter().filter(|&&id| self.addresses.has(id));
        let absent = journal.links.iter().filter(|(_, saved)| saved.presence == Presence::Gone);
        let keys = created.map(|id| id.key).chain(absent.map(|&(key, _)| key));
        keys.filter(|&key| self.nodes[key].presence != Presence::Gone)
    }

    /// Returns whether the tree differs from `journal` in anything but values.
    fn has_other_structure(&self, journal: &Journal<T>) -> bool {
        journal.links.iter().any(|(key, saved)| !saved.has_links_of(&self.nodes[*key]))
            || journal.created.iter().any(|&id| self.is_kept(id))
            || journal.names.iter().any(|(key, name)| self.name(*key) != name.as_ref())
            || journal.notes.iter().any(|(key, note)| match note {
                Note::Anchor(saved) => self.anchors.get(key) != saved.as_ref(),
                Note::Source(saved) => self.source_link(*key) != saved.as_ref(),
            })
    }

    /// Drops the steps to redo, which no longer fit the tree once it has changed.
    #[inline]
    fn drop_redo(&mut self) {
        if let Some(redo) = self.history.as_mut().and_then(|history| history.take_redo()) {
            self.release_all(redo);
        }
    }

    fn trim_history(&mut self) {
        while let Some(step) = self.history.as_mut().and_then(|history| history.take_excess()) {
            self.release(step);
        }
    }

    /// Frees the nodes that only this step could bring back, and then drops its values.
    fn release(&mut self, mut step: Box<Step<T>>) {
        self.open.to_free.append(&mut step.journal.deleted);
        self.free_listed();
        let spare = step.emptied();
        if let Some(history) = &mut self.history {
            history.spare = spare;
        }
    }

    fn release_all(&mut self, mut steps: VecDeque<Box<Step<T>>>) {
        steps.iter_mut().for_each(|step| self.open.to_free.append(&mut step.journal.deleted));
        self.free_listed();
        drop(steps);
        self.sources.iter_mut().for_each(|sources| sources.sweep());
    }
}
