//! A shape as plain data, which the macros write into a `static`.
//!
//! A *time* orders what one prefab's body does. Times count from 1, and 0 is never.

/// The nodes that one prefab, model, `#[shape]` or `scene!` speaks of. The first is its top.
pub struct Table {
    /// Tells it from other tables, since a `const fn` cannot compare addresses.
    pub id: u64,
    pub entries: &'static [Entry],
}

/// What one table says of one node.
pub struct Entry {
    pub source: Source,
    /// The constant names in its scope, each with its entry, in the order of their bytes.
    pub names: &'static [(&'static str, usize)],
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
    pub const EMPTY: Self = Self { id: 0, entries: &[Entry::EMPTY] };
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
        let (mut low, mut high) = (0, self.names.len());
        while low < high {
            let middle = usize::midpoint(low, high);
            let (mut a, mut b) = (name.as_bytes(), self.names[middle].0.as_bytes());
            while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
                && *x == *y
            {
                (a, b) = (a_rest, b_rest);
            }
            match (a, b) {
                ([], []) => return Some(self.names[middle].1),
                ([x, ..], [y, ..]) if *x > *y => low = middle + 1,
                ([_, ..], []) => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }
}

/// Returns a table's id, from its module and a hash of the macro's input.
pub const fn table_id(module: &str, mut hash: u64) -> u64 {
    let mut rest = module.as_bytes();
    while let [byte, later @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u64).wrapping_mul(0x0100_0000_01B3), later);
    }
    hash
}
