//! A shape as plain data, which the macros write into a `static`.
//!
//! A *time* orders what one prefab's body does. Times count from 1, and 0 is never.

use tree_shared::name_hash;

/// The nodes that one prefab, model, `#[shape]` or `scene!` speaks of. The first is its top.
pub struct Table {
    /// Tells it from other tables, since a `const fn` cannot compare addresses.
    pub id: u64,
    /// A name can be at its top only if this has the bit `hash % 64`.
    pub filter: u64,
    pub entries: &'static [Entry],
}

/// What one table says of one node.
pub struct Entry {
    pub source: Source,
    /// The constant names in its scope, each after its hash and before its entry, in the order of the hashes.
    pub names: &'static [(u64, &'static str, usize)],
    /// The entry that stands for every computed name in its scope.
    pub computed: Option<usize>,
    pub mounts: &'static [Mount],
    /// The places that the node was moved from, whose names it brings along.
    pub moves: &'static [Move],
    /// Whether names may arrive here or below in a way that the table does not show.
    pub is_open: bool,
    /// Whether the macro has reported an error, so that nothing is known from here on.
    pub is_broken: bool,
    /// When the node is created, if every run creates it and leaves it in place.
    pub required: u32,
    /// When it may last be deleted or moved away.
    pub removed: u32,
    /// When it may last lose any of its children.
    pub cleared: u32,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// The body only removes something here or below.
    Mentioned,
    /// The body adds something below the node, which something else must make.
    Reached,
    Created,
    /// With `as`, or in a `#[shape]`. This says all that scene code may expect there.
    Declared,
}

pub struct Mount {
    /// `None` if what is mounted has no shape.
    pub table: Option<&'static Table>,
    pub time: u32,
    /// Whether every run mounts it and leaves the node in place.
    pub is_certain: bool,
}

pub struct Move {
    /// The entry that the route starts at.
    pub start: usize,
    /// `None` is a computed name.
    pub route: &'static [Option<&'static str>],
}

impl Table {
    pub const EMPTY: Self = Self { id: 0, filter: 0, entries: &[Entry::EMPTY] };
}

impl Entry {
    pub const EMPTY: Self = Self {
        source: Source::Mentioned,
        names: &[],
        computed: None,
        mounts: &[],
        moves: &[],
        is_open: false,
        is_broken: false,
        required: 0,
        removed: 0,
        cleared: 0,
    };

    pub(super) const fn is_created(&self) -> bool {
        matches!(self.source, Source::Created | Source::Declared)
    }

    /// Returns the entry of a constant name in this one's scope.
    pub(super) const fn find(&self, name: &str) -> Option<usize> {
        self.find_hash(name_hash(name))
    }

    #[expect(clippy::manual_midpoint, reason = "a call is slow in a constant")]
    pub(super) const fn find_hash(&self, hash: u64) -> Option<usize> {
        let (mut low, mut high) = (0, self.names.len());
        while low < high {
            let middle = (low + high) / 2;
            match self.names[middle] {
                (other, _, index) if other == hash => return Some(index),
                (other, ..) if other < hash => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }
}

/// Returns a table's id, from its module and a hash of the macro's input.
#[must_use]
pub const fn table_id(module: &str, hash: u64) -> u64 {
    name_hash(module) ^ hash
}
