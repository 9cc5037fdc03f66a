//! What a tree keeps between its spatial updates. The module `spatial` does the work.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::id::NodeId;
use crate::storage::{KeySet, Store};

#[derive(Clone, Default)]
pub(crate) struct SpatialState {
    /// The nodes whose world transform was recomputed since `update_spatial` last ended.
    pub(crate) recomputed: KeySet,
    pub(crate) moved: Moved,
    /// Whether all subtree bounds are right, apart from the changes that have been noted.
    pub(crate) has_bounds: bool,
    /// For some nodes with many children, how far those children reach.
    pub(crate) extents: BTreeMap<NodeId, Extent>,
    /// A set that is kept only to reuse its memory.
    pub(crate) scratch: KeySet,
}

impl SpatialState {
    pub(crate) fn shrink_to_fit<T>(&mut self, store: &Store<T>) {
        self.recomputed.shrink_to_fit();
        self.moved.shrink_to_fit(store);
        self.extents.clear();
        self.scratch = KeySet::default();
    }
}

/// The list that `Tree::moved` returns.
#[derive(Default)]
pub(crate) struct Moved {
    keys: KeySet,
    /// By key, the generation of the node that was listed. A new node may have the key by now.
    generations: Vec<u32>,
    is_read: AtomicBool,
}

impl Moved {
    /// Adds the nodes of an update, after starting a new list if the old one has been read.
    pub(crate) fn add<T>(&mut self, keys: &KeySet, store: &Store<T>) {
        if std::mem::take(self.is_read.get_mut()) {
            self.keys.clear();
        }
        self.keys.insert_all(keys);
        self.generations.resize(self.generations.len().max(store.key_count()), 0);
        keys.iter().for_each(|key| self.generations[key.index()] = store.id(key).generation);
    }

    pub(crate) fn read(&self) -> impl Iterator<Item = NodeId> {
        self.is_read.store(true, Relaxed);
        self.keys.iter().map(|key| NodeId { key, generation: self.generations[key.index()] })
    }

    fn shrink_to_fit<T>(&mut self, store: &Store<T>) {
        let (listed, mut end) = (std::mem::take(&mut self.keys), 0);
        for key in listed.iter().filter(|&key| store.is_live(key)) {
            self.keys.insert(key);
            end = key.index() + 1;
        }
        self.generations.truncate(end);
        self.generations.shrink_to_fit();
    }
}

impl Clone for Moved {
    fn clone(&self) -> Self {
        let is_read = self.is_read.load(Relaxed).into();
        Self { keys: self.keys.clone(), generations: self.generations.clone(), is_read }
    }
}

/// For each of the six sides of a box: how far the children reach, and the child that reaches that
/// far. While those six children do not move inwards, the other children need not be read.
pub(crate) type Extent = [(f32, Option<NodeId>); 6];
