//! Checks one path while the compiler runs.
//!
//! The compiler interprets a `const fn` slowly, and nearly every path is right. So a quick search by
//! hashes looks for one way along the path, and only if it finds none does a full [`Walk`] decide.

use tree_shared::Step;

use super::table::{Source, Table};
use super::walk::Walk;

/// How many entries the quick search visits, and how deep it recurses.
const MAX_VISITS: usize = 500;
const MAX_DEPTH: usize = 32;

/// Checks a path, and returns which name needs a warning: 1 for the last name that can warn, 2 for
/// the one before it, and so on. 4 also stands for any earlier name, and 0 means no warning.
///
/// The path starts at the top of `shape`, and at the entry `start` of the body's `own` table. `hashes` has
/// the hash of each name, or 0 for brackets. `steps` is the same path as [`Step::encode`] writes it.
///
/// # Panics
///
/// If a name is missing where a shape has been asked for. That is how the compile error is raised.
#[must_use]
#[track_caller]
pub const fn check(
    shape: &'static Table,
    own: &'static Table,
    start: usize,
    hashes: &[u64],
    steps: &str,
) -> usize {
    let mut left = MAX_VISITS;
    if leads(shape, 0, false, hashes, 0, &mut left) || leads(own, start, true, hashes, 0, &mut left)
    {
        return 0;
    }
    let (mut walk, mut steps, mut missed) = (Walk::new(), steps, 0);
    walk.add_shape(shape);
    walk.add_own(own, start);
    while let Some((step, rest)) = Step::decode(steps) {
        match step {
            Step::Bracket { is_strict } => walk.bracket(is_strict),
            Step::Unchecked(name) => walk.pass(name),
            Step::Warning(_) if missed > 0 => missed += 1,
            Step::Warning(name) => missed = walk.lacks(name) as usize,
            Step::Error { name, scope, dotted } => walk.require(name, scope, dotted),
        }
        steps = rest;
    }
    if missed > 4 { 4 } else { missed }
}

/// Returns whether the tables have the whole of `path` below this entry. `false` may also mean that
/// the search gave up.
const fn leads(
    table: &Table,
    index: usize,
    is_own: bool,
    path: &[u64],
    depth: usize,
    left: &mut usize,
) -> bool {
    let [hash, ref rest @ ..] = *path else { return true };
    if *left == 0 || depth == MAX_DEPTH {
        return false;
    }
    *left -= 1;
    let entry = &table.entries[index];
    if let Some(child) = if hash == 0 { entry.computed } else { entry.find_hash(hash) } {
        // A name that the body only uses, and does not create, is no proof that the node exists.
        let exists = match table.entries[child].source {
            Source::Mentioned => false,
            Source::Reached => !is_own,
            Source::Created | Source::Declared => true,
        };
        if exists && leads(table, child, is_own, rest, depth + 1, left) {
            return true;
        }
    }
    let (mut mounts, bit) = (entry.mounts, 1 << (hash % 64));
    while let [mount, later @ ..] = mounts {
        if let Some(table) = mount.table
            && table.filter & bit != 0
            && leads(table, 0, false, path, depth + 1, left)
        {
            return true;
        }
        mounts = later;
    }
    false
}
