//! A shape as plain data, which the macros write into a `static`.
//!
//! A *time* is the position of a verb in one prefab's body. Times count from 1, and 0 means never.

use tree_shared::name_hash;

/// The nodes that one prefab, model, `#[shape]` or `scene!` mentions. The first entry is its top
/// node.
pub struct Table {
    /// Identifies the table, because a `const fn` cannot compare addresses.
    pub id: u64,
    /// A filter for the names in the top scope. A name can be there only if the bit `hash % 64` is
    /// set.
    pub filter: u64,
    pub entries: &'static [Entry],
}

/// What one table says of one node.
pub struct Entry {
    pub source: Source,
    /// Where the name is written that creates or declares it, as `file:line:column`. It may be empty.
    pub origin: &'static str,
    /// The constant names in its scope, as hash, name and entry. They are sorted by hash.
    pub names: &'static [(u64, &'static str, usize)],
    /// The entry that stands for every computed name in its scope.
    pub computed: Option<usize>,
    pub mounts: &'static [Mount],
    /// The paths that the node was moved from. It brings along the names that were below it there.
    pub moves: &'static [Move],
    /// Whether names may arrive here or below in a way that the table does not show.
    pub is_open: bool,
    /// Whether the macro has reported an error here. No path below is then checked.
    pub is_broken: bool,
    /// When the node is created, if every run creates it and leaves it in place.
    pub required: u32,
    /// The time of the last verb that may delete the node or move it away.
    pub removed: u32,
    /// The time of the last verb that may remove any of the node's children.
    pub cleared: u32,
}

/// The variant that says the most comes last.
#[derive(Clone, Copy)]
pub enum Source {
    /// The body adds nothing that has a known name, here or below.
    Mentioned,
    /// The body adds something below the node, but does not create the node itself.
    Reached,
    Created,
    /// A shape that was declared with `as`, or in a `#[shape]`. It lists all that scene code may
    /// expect there.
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

    /// Returns whether this is a `#[shape]`. Its function mounts a prefab that no table describes.
    pub(super) const fn is_declared(&self) -> bool {
        self.entries[0].is_declared()
    }
}

impl Entry {
    pub const EMPTY: Self = Self {
        source: Source::Mentioned,
        origin: "",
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

    pub(super) const fn is_declared(&self) -> bool {
        matches!(self.source, Source::Declared)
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
