//! Passes that keep derived data up to date, such as world transforms. They note no writes.
//!
//! No transaction may be open during one.

use super::bits::KeySet;
use super::links::Preorder;
use super::store::Store;
use crate::id::SlabKey;

/// Following links costs several times as much for each node as a pass over the column. So an
/// update turns to such a pass once it covers more than one node in this many.
const DENSE_FROM: usize = 4;

impl<T> Store<T> {
    /// Returns whether a pass over the column is the quicker way to reach `count` nodes.
    #[inline]
    pub(crate) fn is_dense(&self, count: usize) -> bool {
        count > self.len / DENSE_FROM
    }

    /// Calls `f(parent, node)` once for each node that is outdated or below one, parents first.
    ///
    /// On return, `updated` holds those nodes. The first call covers the whole tree, and so does
    /// the next call after a panic in `f`.
    #[inline]
    pub(crate) fn update_downwards(
        &mut self,
        updated: &mut KeySet,
        mut f: impl FnMut(Option<&T>, &mut T),
    ) {
        updated.clear();
        let mut outdated = self.dirty.outdated.take().unwrap_or_else(|| {
            let mut only_root = KeySet::default();
            only_root.insert(SlabKey::ROOT);
            only_root
        });
        self.put_parents_first();
        if outdated.contains(SlabKey::ROOT) {
            f(None, self.value_mut_unnoted(SlabKey::ROOT));
            updated.insert(SlabKey::ROOT);
            self.update_by_rows(&outdated, updated, &mut f);
        } else if !self.update_by_links(&outdated, updated, &mut f) {
            self.update_by_rows(&outdated, updated, &mut f);
        }
        outdated.clear();
        self.dirty.outdated = Some(outdated);
    }

    /// Returns `false` if it gave up, because there was too much to update.
    fn update_by_links(
        &mut self,
        outdated: &KeySet,
        updated: &mut KeySet,
        f: &mut impl FnMut(Option<&T>, &mut T),
    ) -> bool {
        if self.is_dense(outdated.len()) {
            return false;
        }
        let is_top = |&key: &SlabKey| {
            self.is_live(key) && self.parent(key).is_none_or(|parent| !outdated.contains(parent))
        };
        for top in self.parents_first(outdated.iter().filter(is_top)) {
            let mut walk = Preorder::new(top);
            while let Some(key) = walk.next(self)
                && updated.insert(key)
            {
                if let Some(parent) = self.parent(key) {
                    let [parent, node] = self.values_mut([parent, key], [false; 2]);
                    f(Some(parent), node);
                }
                if self.is_dense(updated.len()) {
                    return false;
                }
            }
        }
        true
    }

    fn update_by_rows(
        &mut self,
        outdated: &KeySet,
        updated: &mut KeySet,
        f: &mut impl FnMut(Option<&T>, &mut T),
    ) {
        self.prepare_pass();
        let Self { addresses, column, .. } = self;
        column.forwards(|before, row| {
            if let Some(parent) = row.parent
                && (updated.contains(parent) || outdated.contains(row.key))
                && updated.insert(row.key)
            {
                f(Some(before.parent_of(row, parent, addresses)), &mut row.value);
            }
        });
    }

    /// Adds to `nodes` those that have lost a child since the last call.
    pub(crate) fn take_lost_children(&mut self, nodes: &mut KeySet) {
        nodes.insert_all(&self.dirty.lost_child);
        self.dirty.lost_child.clear();
    }

    /// Returns `keys` sorted so that each comes after its ancestors. No row may be misplaced.
    pub(crate) fn parents_first(&self, keys: impl Iterator<Item = SlabKey>) -> Vec<SlabKey> {
        let mut rows: Vec<_> = keys.map(|key| (self.addresses.row(key), key)).collect();
        rows.sort_unstable_by_key(|&(row, _)| row);
        rows.into_iter().map(|(_, key)| key).collect()
    }

    /// Calls `start(node)` for each live node for which `is_wanted` is true, and then `add(node,
    /// child)` for each of its children. All calls for a child come before that child is added to
    /// its parent.
    #[inline]
    pub(crate) fn update_upwards(
        &mut self,
        is_wanted: impl Fn(SlabKey) -> bool,
        mut start: impl FnMut(&mut T),
        mut add: impl FnMut(&mut T, &T),
    ) {
        self.prepare_pass();
        let Self { addresses, column, .. } = self;
        column.forwards(|_, row| {
            if (row.parent.is_some() || row.key == SlabKey::ROOT) && is_wanted(row.key) {
                start(&mut row.value);
            }
        });
        column.backwards(|before, row| {
            if let Some(parent) = row.parent.filter(|&parent| is_wanted(parent)) {
                add(before.parent_of(row, parent, addresses), &row.value);
            }
        });
    }
}
