//! The store, which holds the parts together, and how an id leads to a node in it.

use std::collections::BTreeMap;

use super::addresses::{Addresses, Vacancies};
use super::bits::KeySet;
use super::column::{Column, Row};
use super::dirty::Dirty;
use super::history::History;
use super::index::NameIndex;
use super::journal::{Anchor, Transactions};
use super::nodes::{Node, Nodes, Presence};
use super::record::Record;
use super::scope::AnonymousBlock;
use super::sources::Sources;
use crate::id::{NodeId, SlabKey};

pub(crate) struct Store<T> {
    pub(super) addresses: Addresses,
    pub(super) nodes: Nodes,
    pub(super) column: Column<T>,
    pub(super) index: NameIndex,
    pub(super) open: Transactions<T>,
    /// The nodes whose row may come before their parent's row. `None` means that any node's may.
    pub(super) misplaced: Option<Vec<NodeId>>,
    /// The open `anonymous` blocks, outermost first.
    pub(super) anonymous_blocks: Vec<AnonymousBlock>,
    /// Where each detached subtree was, by its top.
    pub(super) anchors: BTreeMap<SlabKey, Anchor>,
    /// `None` until a node gets a link.
    pub(super) sources: Option<Box<Sources<T>>>,
    /// In a copy of a tree, the keys of the deleted nodes that the original's history holds. They
    /// stay out of use, so that both trees give their next nodes the same ids.
    pub(super) reserved: Vec<SlabKey>,
    pub(super) record: Option<Box<Record<T>>>,
    pub(super) history: Option<Box<History<T>>>,
    /// Whether writes are listed or the history is on. It spares each write a test of both.
    pub(super) has_watchers: bool,
    pub(super) dirty: Dirty,
    /// How many nodes are live: neither deleted nor detached.
    pub(super) len: usize,
}

/// Why an id leads to no node.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Stale,
    Detached,
}

impl<T> Store<T> {
    /// Returns a store without even a root.
    pub(crate) fn empty() -> Self {
        Self {
            addresses: Addresses::default(),
            nodes: Nodes::default(),
            column: Column::default(),
            index: NameIndex::default(),
            open: Transactions::default(),
            misplaced: Some(Vec::new()),
            anonymous_blocks: Vec::new(),
            anchors: BTreeMap::new(),
            sources: None,
            reserved: Vec::new(),
            record: None,
            history: None,
            has_watchers: false,
            dirty: Dirty::default(),
            len: 0,
        }
    }

    pub(crate) fn with_root(value: T) -> Self {
        Self::empty().add_root(value)
    }

    /// Like [`Self::with_root`], and each key starts at this generation, not at 0.
    pub(crate) fn with_generation(generation: u32, root: T) -> Self {
        Self { addresses: Addresses::starting_at(generation), ..Self::empty() }.add_root(root)
    }

    /// Returns a store whose root and next nodes get `ids`, in order. The ids and the vacancies
    /// together must use each key from 0 up exactly once, and the root's key must come first.
    pub(crate) fn with_ids(ids: &[NodeId], vacancies: &Vacancies, root: T) -> Self {
        let to_come = ids.iter().chain(&vacancies.vacant).copied();
        let nodes = Nodes::for_keys(ids.len() + vacancies.len(), to_come.map(|id| id.key));
        let reserved = vacancies.reserved.iter().map(|id| id.key).collect();
        let addresses = Addresses::for_ids(ids, vacancies);
        Self { addresses, nodes, reserved, ..Self::empty() }.add_root(root)
    }

    fn add_root(mut self, value: T) -> Self {
        let row = self.column.reserve(0, || None);
        self.column.fill(row, Row { value, key: SlabKey::ROOT, parent: None, parent_at: 0 });
        self.nodes.insert(Node::ROOT);
        self.addresses.occupy(SlabKey::ROOT, row);
        self.len = 1;
        self
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        let count = count.min(SlabKey::LIMIT - self.len);
        self.column.make_room_for(count);
        self.nodes.reserve(count);
        self.addresses.reserve((self.len + count).saturating_sub(self.addresses.len()));
    }

    /// Returns the keys that hold neither a live nor a detached node.
    pub(crate) fn vacancies(&self) -> Vacancies {
        let (mut free, end) = (KeySet::default(), self.addresses.len());
        let mut vacancies = self.addresses.no_vacancies();
        for key in self.nodes.vacant_keys().take_while(|key| key.index() < end) {
            free.insert(key);
            vacancies.vacant.push(self.id(key));
        }
        let others = (0..end).map(SlabKey::new).filter(|&key| !free.contains(key));
        for key in others.filter(|&key| !self.is_kept(self.id(key))) {
            match self.addresses.next_id(key) {
                Some(id) => vacancies.reserved.push(id),
                None => vacancies.retired.push(key),
            }
        }
        vacancies
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn id(&self, key: SlabKey) -> NodeId {
        self.addresses.id(key)
    }

    /// Returns one more than the highest key that may be in use.
    #[cfg(feature = "glam")]
    pub(crate) fn key_count(&self) -> usize {
        self.addresses.len()
    }

    /// Returns whether `key` has a live node. Any key may be passed.
    #[inline]
    pub(crate) fn is_live(&self, key: SlabKey) -> bool {
        self.addresses.is_live(key)
    }

    #[inline]
    pub(crate) fn has_live(&self, id: NodeId) -> bool {
        self.addresses.has_live(id)
    }

    /// Returns the key of the live node with this id.
    #[inline]
    pub(crate) fn key(&self, id: NodeId) -> Result<SlabKey, Absence> {
        if self.addresses.has_live(id) {
            Ok(id.key)
        } else if self.addresses.has(id) && self.nodes[id.key].presence == Presence::Detached {
            Err(Absence::Detached)
        } else {
            Err(Absence::Stale)
        }
    }

    /// Returns whether `id` belongs to a node that is live or detached.
    pub(crate) fn is_kept(&self, id: NodeId) -> bool {
        !matches!(self.key(id), Err(Absence::Stale))
    }

    /// Returns whether `id` was given to a node of this store, which may be gone by now.
    pub(crate) fn has_given_out(&self, id: NodeId) -> bool {
        self.addresses.has_given_out(id)
    }

    pub(super) fn update_watchers(&mut self) {
        self.has_watchers = self.dirty.written.is_some() || self.history.is_some();
    }

    #[inline]
    pub(super) fn row(&self, key: SlabKey) -> &Row<T> {
        &self.column[self.addresses.row(key)]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, key: SlabKey) -> &mut Row<T> {
        &mut self.column[self.addresses.row(key)]
    }

    /// Returns the node's links for writing, after saving them in the journal if needed. Every
    /// change to a link goes through here.
    #[inline]
    pub(super) fn touch(&mut self, key: SlabKey) -> &mut Node {
        let node = &mut self.nodes[key];
        self.open.save_links(key, node);
        node
    }

    /// Frees the key of a node, and returns its row for the caller to empty.
    #[inline]
    pub(super) fn vacate(addresses: &mut Addresses, nodes: &mut Nodes, key: SlabKey) -> u32 {
        let (row, may_be_reused) = addresses.vacate(key);
        if may_be_reused {
            nodes.remove(key);
        }
        row
    }
}
