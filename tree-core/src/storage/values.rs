//! Lending values. Every method that writes notes the write, unless its name ends in `unnoted`.

use super::mark::{Level, Part};
use super::store::Store;
use crate::id::{NodeId, SlabKey};

impl<T> Store<T> {
    #[inline]
    pub(crate) fn value(&self, key: SlabKey) -> &T {
        &self.row(key).value
    }

    /// Lends a value for writing. Inside a transaction, the node must be new or its value
    /// [saved](Self::save_value). Outside one, the open step saves the value.
    #[inline]
    pub(crate) fn value_mut(&mut self, key: SlabKey) -> &mut T {
        self.note_write(key);
        self.value_mut_unnoted(key)
    }

    /// Lets the innermost transaction put the value back as it is now, unless it already can put
    /// back an older one.
    #[inline]
    pub(crate) fn save_value(&mut self, key: SlabKey)
    where
        T: Clone,
    {
        if !self.nodes[key].mark.has(Part::Value, self.open.level) {
            self.keep_old_value(key, self.value(key).clone());
        }
    }

    /// Lends a value for a write that a rollback takes back.
    #[inline]
    pub(crate) fn saved_value_mut(&mut self, key: SlabKey) -> &mut T
    where
        T: Clone,
    {
        self.save_value(key);
        self.value_mut(key)
    }

    /// Writes a whole value in a transaction. The old one moves into the journal, with no clone.
    pub(crate) fn replace_value_unnoted(&mut self, key: SlabKey, value: T) {
        let old = std::mem::replace(self.value_mut_unnoted(key), value);
        self.keep_old_value(key, old);
    }

    /// Notes that the value of `key` is about to be written.
    #[inline]
    pub(crate) fn note_write(&mut self, key: SlabKey) {
        self.dirty.note_outdated(key);
        if self.has_watchers {
            self.tell_watchers(key);
        }
    }

    #[inline(always)]
    fn tell_watchers(&mut self, key: SlabKey) {
        let Self { history, open, addresses, column, dirty, .. } = self;
        if let Some(history) = history
            && open.level == Level::NONE
        {
            history.save_value(key, || &column[addresses.row(key)].value);
        }
        dirty.note_written(key);
    }

    fn keep_old_value(&mut self, key: SlabKey, old: T) {
        if self.open.must_save(Part::Value, key, &mut self.nodes[key]) {
            self.open.journal.values.push((key, old));
        }
    }

    /// Returns a `&mut` without noting a write. Use it only to update derived data, to finish a new
    /// node, or to read through an accessor that takes a `&mut`.
    #[inline]
    pub(crate) fn value_mut_unnoted(&mut self, key: SlabKey) -> &mut T {
        &mut self.row_mut(key).value
    }

    /// Returns the values of several nodes, and notes those whose `is_written` is true. No node
    /// may be listed twice.
    #[inline]
    pub(crate) fn values_mut<const N: usize>(
        &mut self,
        keys: [SlabKey; N],
        is_written: [bool; N],
    ) -> [&mut T; N] {
        (0..N).filter(|&at| is_written[at]).for_each(|at| self.note_write(keys[at]));
        self.column.values_mut(keys.map(|key| self.addresses.row(key)))
    }

    /// Returns every live node, in the order of the column.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (NodeId, &T)> {
        let (addresses, all_are_live) = (&self.addresses, self.column.filled() == self.len);
        let rows = self.column.iter();
        rows.filter(move |row| all_are_live || addresses.is_live(row.key))
            .map(|row| (addresses.id(row.key), &row.value))
    }

    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut T)> {
        let Self { addresses, column, dirty, history, has_watchers, len, .. } = self;
        let (addresses, all_are_live) = (&*addresses, column.filled() == *len);
        dirty.outdated = None;
        let mut watchers = has_watchers.then_some((dirty, history));
        let rows = column.iter_mut().filter(move |row| all_are_live || addresses.is_live(row.key));
        rows.map(move |row| {
            if let Some((dirty, history)) = &mut watchers {
                history.iter_mut().for_each(|it| it.save_value(row.key, || &row.value));
                dirty.note_written(row.key);
            }
            (addresses.id(row.key), &mut row.value)
        })
    }

    /// Passes `f` each value with its parent's, parents first.
    #[inline]
    pub(crate) fn propagate(&mut self, mut f: impl FnMut(&T, &mut T)) {
        self.prepare_pass();
        self.dirty.outdated = None;
        if self.has_watchers {
            for key in (1..self.addresses.len()).map(SlabKey::new) {
                if self.is_live(key) {
                    self.note_write(key);
                }
            }
        }
        let Self { addresses, column, .. } = self;
        column.forwards(|before, row| {
            if let Some(parent) = row.parent {
                f(before.parent_of(row, parent, addresses), &mut row.value);
            }
        });
    }
}
