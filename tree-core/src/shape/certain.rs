//! What every successful mount of a prefab does to a path, as far as its table shows.
//!
//! A path is the hashes of its names, with 0 for a computed one. These searches ignore the order of
//! a prefab's verbs. Where that matters, or where they give up, they answer "not certain".

use super::table::Table;

/// How deep a search recurses. A prefab may mount itself.
pub(super) const MAX_DEPTH: usize = 32;

/// How much work a check may still do. The compiler refuses a constant that runs for too long.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) const FULL: Self = Self(10_000);

    /// Pays for one step, and returns whether it could.
    pub(super) const fn pay(&mut self) -> bool {
        if self.0 == 0 {
            return false;
        }
        self.0 -= 1;
        true
    }
}

/// Returns whether there is a node at `path` after every successful mount.
pub(super) const fn leaves(table: &Table, path: &[u64], budget: &mut Budget) -> bool {
    let [hash, ref rest @ ..] = *path else { return false };
    if table.filter & (1 << (hash % 64)) == 0 {
        return false;
    }
    if !table.is_declared() {
        return creates(table, 0, path, 0, budget) && !may_remove(table, path, budget);
    }
    // The function of a `#[shape]` checks its names last, whatever was removed before.
    let Some(field) = table.entries[0].find_hash(hash) else { return false };
    let field = &table.entries[field];
    match field.mounts {
        _ if field.required == 0 => false,
        _ if rest.is_empty() => true,
        [mount] if rest.len() < MAX_DEPTH => match mount.table {
            Some(shape) => leaves(shape, rest, budget),
            None => false,
        },
        _ => false,
    }
}

/// Returns whether a mount may delete or move the node at `path`, or one above it.
pub(super) const fn may_remove(table: &Table, path: &[u64], budget: &mut Budget) -> bool {
    removes(table, 0, path, 0, budget)
}

const fn creates(
    table: &Table,
    index: usize,
    path: &[u64],
    depth: usize,
    budget: &mut Budget,
) -> bool {
    let [hash, ref rest @ ..] = *path else { return table.entries[index].required > 0 };
    if depth == MAX_DEPTH || !budget.pay() {
        return false;
    }
    let entry = &table.entries[index];
    if let Some(child) = entry.find_hash(hash)
        && creates(table, child, rest, depth + 1, budget)
    {
        return true;
    }
    let mut mounts = entry.mounts;
    while let [mount, later @ ..] = mounts {
        if mount.is_certain
            && let Some(table) = mount.table
            && table.filter & (1 << (hash % 64)) != 0
            && creates(table, 0, path, depth + 1, budget)
        {
            return true;
        }
        mounts = later;
    }
    false
}

const fn removes(
    table: &Table,
    index: usize,
    path: &[u64],
    depth: usize,
    budget: &mut Budget,
) -> bool {
    let entry = &table.entries[index];
    if entry.removed > 0 {
        return true;
    }
    let [hash, ref rest @ ..] = *path else { return false };
    let is_unknown = hash == 0 || entry.is_open || entry.is_broken || table.is_declared();
    if is_unknown || entry.cleared > 0 || depth == MAX_DEPTH || !budget.pay() {
        return true;
    }
    if let Some(child) = entry.find_hash(hash)
        && removes(table, child, rest, depth + 1, budget)
    {
        return true;
    }
    if let Some(child) = entry.computed
        && removes(table, child, rest, depth + 1, budget)
    {
        return true;
    }
    let mut mounts = entry.mounts;
    while let [mount, later @ ..] = mounts {
        match mount.table {
            Some(table) if !removes(table, 0, path, depth + 1, budget) => mounts = later,
            _ => return true,
        }
    }
    false
}
