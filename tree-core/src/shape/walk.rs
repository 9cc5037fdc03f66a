//! Follows a path through shapes, in `const fn`s that the compiler runs to check that path.
//!
//! Several tables may describe one node: a prefab, the prefabs that it mounts there, and a variant
//! that adds to it. So a walk holds a set of entries, and a name exists if any of them has it.

use tree_shared::name_hash;

use super::table::{Entry, Move, Source, Table};

/// A walk that would hold more entries than this gives up, and accepts the rest of the path.
const MAX_ENTRIES: usize = 1024;

/// A walk also gives up at a node that has been moved more often than this.
const MAX_MOVES: usize = 8;

/// An entry of a table.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    table: &'static Table,
    index: usize,
    /// Whether the table belongs to the body whose path is being checked. A name that this body
    /// only uses is no proof that the node exists.
    is_own: bool,
}

impl Cursor {
    pub(super) const fn top(table: &'static Table) -> Self {
        Self { table, index: 0, is_own: false }
    }

    pub(super) const fn entry(self) -> &'static Entry {
        &self.table.entries[self.index]
    }

    pub(super) const fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Never 0.
    pub(crate) const fn key(self) -> u64 {
        let index = (2 * self.index + self.is_own as usize) as u64;
        self.table.id.wrapping_add(index.wrapping_mul(0x9E37_79B9_7F4A_7C15)) | 1 << 63
    }

    /// Whether a path may name this node.
    pub(super) const fn exists(self) -> bool {
        self.entry().is_created()
            || (!self.is_own && matches!(self.entry().source, Source::Reached))
    }
}

/// The entries whose moves are being followed. A node may be moved away and back again.
#[derive(Clone, Copy)]
struct Trips {
    keys: [u64; MAX_MOVES],
    len: usize,
}

#[derive(Clone)]
pub(crate) struct Walk {
    cursors: [Option<Cursor>; MAX_ENTRIES],
    len: usize,
    /// The keys of the cursors, as a hash set.
    seen: [u64; 2 * MAX_ENTRIES],
    trips: Trips,
    /// Whether this scope may have names that no table has.
    is_open: bool,
    /// Whether nothing is known from here on.
    is_lost: bool,
}

impl Walk {
    /// Returns a walk that holds no entry yet.
    #[expect(clippy::large_stack_arrays, reason = "a `const fn` has no heap")]
    pub(crate) const fn new() -> Self {
        Self {
            cursors: [None; MAX_ENTRIES],
            len: 0,
            seen: [0; 2 * MAX_ENTRIES],
            trips: Trips { keys: [0; MAX_MOVES], len: 0 },
            is_open: false,
            is_lost: false,
        }
    }

    /// Adds the top of a shape.
    pub(crate) const fn add_shape(&mut self, table: &'static Table) {
        self.add_with_mounts(Cursor::top(table));
    }

    /// Adds an entry of the body whose path is being checked.
    pub(super) const fn add_own(&mut self, table: &'static Table, index: usize) {
        self.add_with_mounts(Cursor { table, index, is_own: true });
    }

    const fn add_with_mounts(&mut self, cursor: Cursor) {
        let first = self.len;
        self.add(cursor);
        self.add_mounts(first);
    }

    const fn add(&mut self, cursor: Cursor) {
        let key = cursor.key();
        let mut at = (key >> 20) as usize % self.seen.len();
        while self.seen[at] != 0 {
            if self.seen[at] == key {
                return;
            }
            at = (at + 1) % self.seen.len();
        }
        if self.len == MAX_ENTRIES {
            self.is_lost = true;
            return;
        }
        self.seen[at] = key;
        self.cursors[self.len] = Some(cursor);
        self.len += 1;
    }

    /// For each entry from `next` on, adds what is mounted on it or moved to it. The added entries
    /// are then treated in the same way.
    const fn add_mounts(&mut self, mut next: usize) {
        while let Some(cursor) = self.cursor(next) {
            let entry = cursor.entry();
            self.is_open |= entry.is_open;
            self.is_lost |= entry.is_broken;
            let mut mounts = entry.mounts;
            while let [mount, rest @ ..] = mounts {
                match mount.table {
                    Some(table) => self.add(Cursor::top(table)),
                    // A declaration says what the prefab beside it builds.
                    None => self.is_open |= !entry.is_declared(),
                }
                mounts = rest;
            }
            let mut moves = entry.moves;
            while let [earlier, rest @ ..] = moves {
                self.add_origin(cursor, earlier);
                moves = rest;
            }
            next += 1;
        }
    }

    /// Adds the entries of the place that the node at `cursor` was moved from.
    const fn add_origin(&mut self, cursor: Cursor, earlier: &Move) {
        let (mut trips, mut at) = (self.trips, 0);
        while at < trips.len {
            if trips.keys[at] == cursor.key() {
                return;
            }
            at += 1;
        }
        if trips.len == MAX_MOVES {
            self.is_lost = true;
            return;
        }
        trips.keys[trips.len] = cursor.key();
        trips.len += 1;
        let mut origin = Self { trips, ..Self::new() };
        origin.add_with_mounts(cursor.at(earlier.start));
        let mut route = earlier.route;
        while let [name, rest @ ..] = route {
            origin.step(*name, true);
            route = rest;
        }
        self.is_open |= origin.is_open;
        self.is_lost |= origin.is_lost;
        at = 0;
        while let Some(cursor) = origin.cursor(at) {
            self.add(cursor);
            at += 1;
        }
    }

    pub(crate) const fn cursor(&self, at: usize) -> Option<Cursor> {
        if at < self.len { self.cursors[at] } else { None }
    }

    /// Goes to the child of this name as the shapes describe it, or to the computed ones for `None`.
    pub(crate) const fn descend(&mut self, name: Option<&str>) {
        self.step(name, false);
    }

    /// If a body opens a node by a computed name without creating it, that node may have any name.
    /// So what the body adds below it also counts for each constant name in the scope.
    ///
    /// `is_wary` allows for all else that the child may be, where no shape has been asked for: a
    /// node that was created with a computed name, an older node, or one that the prefab inside a
    /// `#[shape]` has added to.
    const fn step(&mut self, name: Option<&str>, is_wary: bool) {
        let (parents, count) = (self.cursors, self.len);
        *self =
            Self { trips: self.trips, is_lost: self.is_lost, is_open: self.is_open, ..Self::new() };
        let (mut at, mut source) = (0, Source::Mentioned);
        let hash = if let Some(name) = name { name_hash(name) } else { 0 };
        while at < count
            && let Some(parent) = parents[at]
        {
            if let Some(index) = parent.entry().find_hash(hash) {
                let child = parent.at(index);
                if child.entry().source as u8 > source as u8 {
                    source = child.entry().source;
                }
                self.add(child);
            } else {
                self.is_open |= is_wary && parent.index == 0 && parent.entry().is_declared();
            }
            at += 1;
        }
        self.is_open |= is_wary && matches!(source, Source::Mentioned | Source::Reached);
        let may_be_computed = name.is_none() || (is_wary && !matches!(source, Source::Declared));
        at = 0;
        while at < count
            && let Some(parent) = parents[at]
        {
            if let Some(index) = parent.entry().computed
                && (may_be_computed || matches!(parent.at(index).entry().source, Source::Reached))
            {
                self.add(parent.at(index));
            }
            at += 1;
        }
        self.add_mounts(0);
    }

    /// Returns whether a path may name this child.
    pub(super) const fn has(&self, name: &str) -> bool {
        let (mut at, hash) = (0, name_hash(name));
        while let Some(cursor) = self.cursor(at) {
            if let Some(index) = cursor.entry().find_hash(hash)
                && cursor.at(index).exists()
            {
                return true;
            }
            at += 1;
        }
        false
    }

    /// Sums up what there is in this scope.
    pub(crate) const fn census(&self) -> Census {
        self.census_with(true)
    }

    /// Without `is_own_counted`, the body that is being checked counts only for what it declares.
    const fn census_with(&self, is_own_counted: bool) -> Census {
        let mut census = Census { has_named: false, has_computed: false, is_declared: false };
        let mut at = 0;
        while let Some(cursor) = self.cursor(at) {
            let (mut names, is_counted) = (cursor.entry().names, is_own_counted || !cursor.is_own);
            while let [(_, _, index), rest @ ..] = names
                && is_counted
                && !census.has_named
            {
                census.has_named = !matches!(cursor.at(*index).entry().source, Source::Mentioned);
                names = rest;
            }
            if let Some(index) = cursor.entry().computed {
                census.has_computed |= is_counted && cursor.at(index).entry().is_created();
                census.is_declared |= cursor.at(index).entry().is_declared();
            }
            at += 1;
        }
        census
    }

    /// Returns whether the tables have every name that this scope can have.
    pub(crate) const fn is_complete(&self) -> bool {
        !self.is_lost && !self.is_open
    }

    /// Returns whether it is an error for a path to name this child. Where no shape has been asked
    /// for, it is one only if nothing can have made the child.
    pub(super) const fn lacks(&self, name: &str, is_shape_asked_for: bool) -> bool {
        !self.is_lost
            && !self.has(name)
            && (is_shape_asked_for || (self.is_complete() && !self.census().has_computed))
    }

    /// Follows a name where no shape has been asked for.
    pub(super) const fn pass(&mut self, name: &str) {
        self.is_lost |= !self.has(name);
        self.step(Some(name), true);
    }

    /// Follows a name in brackets. That stops the checking, unless all the names here are computed.
    pub(super) const fn bracket(&mut self, is_shape_asked_for: bool) {
        let census = self.census_with(!is_shape_asked_for);
        self.is_lost |= !census.is_declared && (census.has_named || !census.has_computed);
        self.is_open |= self.census().has_named;
        self.descend(None);
    }
}

/// What there is in a scope.
pub(crate) struct Census {
    /// Whether a table creates a constant name here, or adds to one.
    has_named: bool,
    /// Whether a table creates computed names here.
    pub(crate) has_computed: bool,
    /// Whether the computed names have a declared shape.
    is_declared: bool,
}
