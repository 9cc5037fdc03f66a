//! Checks one path while the compiler runs.
//!
//! The compiler interprets a `const fn` slowly, and nearly every path is right. So a quick search by
//! hashes looks for one way along the path, and only if it finds none does a full [`Walk`] decide.

use tree_shared::Step;

use super::table::{Source, Table};
use super::text::Text;
use super::walk::Walk;

/// How many entries the quick search visits, and how deep it recurses.
const MAX_VISITS: usize = 500;
const MAX_DEPTH: usize = 32;

/// A name that a path has and the shapes lack.
#[allow(missing_debug_implementations, reason = "only expansions use it")]
pub struct Miss {
    /// Its index in the path.
    at: usize,
    text: Text,
}

impl Miss {
    /// Raises the compile error, if the missing name has this index. An expansion makes one call
    /// for each name, with that name's span, so the compiler underlines the right one.
    #[track_caller]
    pub const fn report_at(&self, at: usize) {
        assert!(self.at != at, "{}", self.text.as_str());
    }
}

/// Returns the first name of a path that is an error.
///
/// The path starts at the top of `shape`, and at the entry `start` of the body's `own` table. `hashes` has
/// the hash of each name, or 0 for brackets. `steps` is the same path as [`Step::encode`] writes it.
#[must_use]
pub const fn check(
    shape: &'static Table,
    own: &'static Table,
    start: usize,
    hashes: &[u64],
    steps: &str,
) -> Option<Miss> {
    let mut left = MAX_VISITS;
    if leads(shape, 0, false, hashes, 0, &mut left) || leads(own, start, true, hashes, 0, &mut left)
    {
        return None;
    }
    let (mut walk, mut steps, mut at) = (Walk::new(), steps, 0);
    walk.add_shape(shape);
    walk.add_own(own, start);
    while let Some((step, rest)) = Step::decode(steps) {
        match step {
            Step::Bracket { is_strict } => walk.bracket(is_strict),
            Step::Checked { name, scope, dotted, is_strict } if walk.lacks(name, is_strict) => {
                return Some(Miss { at, text: walk.explain(name, scope, dotted) });
            }
            Step::Checked { name, is_strict: true, .. } => walk.descend(Some(name)),
            Step::Checked { name, .. } | Step::Unchecked(name) => walk.pass(name),
        }
        (steps, at) = (rest, at + 1);
    }
    None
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
