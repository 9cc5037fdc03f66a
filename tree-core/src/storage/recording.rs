//! Keeping the record of changes, while it is on.
//!
//! Each change to the structure adds a pending event, and a rollback removes its transaction's
//! events. While there is a record, no deleted node is freed before the outermost commit. That
//! commit can therefore move each deleted value into its `Removed` event.

use hashbrown::HashMap;

use super::links::Preorder;
use super::record::{Change, Record};
use super::store::Store;
use crate::id::{NodeId, SlabKey};

#[derive(Clone, Copy)]
pub(super) enum Event {
    Created,
    Moved,
    Renamed,
    Detached,
    Restored,
    Removed,
}

impl<T> Store<T> {
    /// Starts a record that begins with a `Created` for every existing node.
    pub(crate) fn start_recording(&mut self) {
        if self.record.is_none() {
            self.record = Some(Box::new(Record { pending: Vec::new(), committed: Vec::new() }));
            self.list_writes();
            self.note_all(Event::Created, Preorder::below(self, SlabKey::ROOT));
            self.commit_record();
        }
    }

    fn list_writes(&mut self) {
        self.dirty.written.get_or_insert_default();
        self.update_watchers();
    }

    pub(crate) fn stop_recording(&mut self) {
        // Dropped last, since it may hold values.
        let _record = self.record.take();
        self.dirty.written = None;
        self.update_watchers();
    }

    pub(crate) fn take_changes(&mut self) -> Vec<Change<T>> {
        self.start_recording();
        self.record.as_mut().map(|record| std::mem::take(&mut record.committed)).unwrap_or_default()
    }

    /// Returns the live nodes that were lent for writing since the last call.
    pub(crate) fn take_written(&mut self) -> Vec<NodeId> {
        // It starts no record of changes, which would grow for ever if nobody drained it.
        self.list_writes();
        let Self { addresses, dirty, .. } = self;
        let Some(written) = &mut dirty.written else { return Vec::new() };
        let live = written.iter().filter(|&key| addresses.is_live(key));
        let ids = live.map(|key| addresses.id(key)).collect();
        written.clear();
        ids
    }

    /// Notes what has just happened to `key`.
    #[inline]
    pub(super) fn note(&mut self, event: Event, key: SlabKey) {
        if self.record.is_some() {
            self.push_event(event, key);
        }
    }

    /// Notes an event for each node of `walk`. Children come first if the nodes leave the tree, and
    /// parents otherwise.
    #[inline]
    pub(super) fn note_all(&mut self, event: Event, mut walk: Preorder) {
        let Some(start) = self.record.as_ref().map(|record| record.pending.len()) else { return };
        while let Some(key) = walk.next(self) {
            self.push_event(event, key);
        }
        if let (Some(record), Event::Detached | Event::Removed) = (&mut self.record, event) {
            record.pending[start..].reverse();
        }
    }

    #[cold]
    fn push_event(&mut self, event: Event, key: SlabKey) {
        if let (Event::Created, Some(written)) = (event, &mut self.dirty.written) {
            // Any write that is noted for this key was to an earlier node.
            written.remove(key);
        }
        let id = self.id(key);
        let parent = self.id(self.parent(key).unwrap_or(SlabKey::ROOT));
        let after = self.prev_sibling(key).map(|prev| self.id(prev));
        // Whatever is made while an `anonymous` block is open loses its name before the commit.
        let name = || {
            self.name(key)
                .filter(|_| self.anonymous_blocks.is_empty())
                .map(|name| name.as_str().to_owned())
        };
        let change = match event {
            Event::Created => Change::Created { id, parent, after, name: name() },
            Event::Moved => Change::Moved { id, parent, after },
            Event::Renamed => Change::Renamed { id, name: name() },
            Event::Detached => Change::Detached { id },
            Event::Restored => Change::Restored { id, parent, after, name: name() },
            Event::Removed => Change::Removed { id, value: () },
        };
        if let Some(record) = &mut self.record {
            record.pending.push(change);
        }
    }

    /// Commits the pending events. It frees each deleted node, and moves its value into its
    /// `Removed` event.
    #[cold]
    pub(super) fn commit_record(&mut self) {
        let Self { record: Some(record), addresses, nodes, column, open, sources, .. } = self
        else {
            return;
        };
        sources.iter_mut().for_each(|sources| sources.unlink_all(&open.journal.deleted));
        open.journal.deleted.clear();
        record.commit(|id| column.take(Self::vacate(addresses, nodes, id.key)).value);
    }

    /// Commits the pending events, and frees no node. `removed` has a value for each `Removed` event.
    #[cold]
    pub(super) fn commit_record_with(&mut self, mut removed: HashMap<SlabKey, T>) {
        if let Some(record) = &mut self.record {
            record.commit(|id| removed.remove(&id.key).expect("each has a value"));
        }
    }
}
