//! Passes that keep derived data up to date, such as world transforms. They note no writes.
//!
//! No transaction may be open during one that covers older nodes.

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

    /// Calls `f(parent, node, is_outdated)` for each node that is outdated, and for each child of a node
    /// for which `f` has returned `true`. Parents come first.
    ///
    /// On return, `updated` holds the nodes for which it returned `true`. The first call covers the whole
    /// tree, and so does the next call after a panic in `f`. Returns whether this one has.
    #[inline]
    pub(crate) fn update_downwards(
        &mut self,
        updated: &mut KeySet,
        mut f: impl FnMut(Option<&T>, &mut T, bool) -> bool,
    ) -> bool {
        updated.clear();
        let outdated = self.dirty.outdated.take();
        self.put_parents_first();
        match &outdated {
            Some(outdated) if self.update_by_links(outdated, updated, &mut f) => {}
            Some(outdated) => self.update_by_rows(|key| outdated.contains(key), updated, &mut f),
            None => self.update_by_rows(|_| true, updated, &mut f),
        }
        let is_whole = outdated.is_none();
        let mut emptied = outdated.unwrap_or_default();
        emptied.clear();
        self.dirty.outdated = Some(emptied);
        is_whole
    }

    /// Returns `false` if it gave up, because there was too much to update.
    fn update_by_links(
        &mut self,
        outdated: &KeySet,
        updated: &mut KeySet,
        f: &mut impl FnMut(Option<&T>, &mut T, bool) -> bool,
    ) -> bool {
        if self.is_dense(outdated.len()) {
            return false;
        }
        let is_top = |&key: &SlabKey| {
            self.is_live(key) && self.parent(key).is_none_or(|parent| !outdated.contains(parent))
        };
        let mut visits = 0;
        for top in self.parents_first(outdated.iter().filter(is_top)) {
            let mut walk = Preorder::new(top);
            while let Some(key) = walk.current().filter(|&key| !updated.contains(key)) {
                let has_changed = match self.parent(key) {
                    Some(parent) => {
                        let [parent, node] = self.values_mut([parent, key], [false; 2]);
                        f(Some(parent), node, outdated.contains(key))
                    }
                    None => f(None, self.value_mut_unnoted(key), true),
                };
                walk.advance(self, has_changed && updated.insert(key));
                visits += 1;
                if self.is_dense(visits) {
                    return false;
                }
            }
        }
        true
    }

    fn update_by_rows(
        &mut self,
        is_outdated: impl Fn(SlabKey) -> bool,
        updated: &mut KeySet,
        f: &mut impl FnMut(Option<&T>, &mut T, bool) -> bool,
    ) {
        self.prepare_pass();
        if is_outdated(SlabKey::ROOT) && f(None, self.value_mut_unnoted(SlabKey::ROOT), true) {
            updated.insert(SlabKey::ROOT);
        }
        let Self { addresses, column, .. } = self;
        column.forwards(|before, row| {
            let (Some(parent), key) = (row.parent, row.key) else { return };
            let is_outdated = is_outdated(key);
            if (is_outdated || updated.contains(parent))
                && f(Some(before.parent_of(row, parent, addresses)), &mut row.value, is_outdated)
            {
                updated.insert(key);
            }
        });
    }

    /// Calls `f(parent, node)` for each live node that the innermost transaction has created, parents
    /// first.
    #[inline]
    pub(crate) fn update_new_nodes(&mut self, mut f: impl FnMut(&T, &mut T)) {
        let Some(start) = self.open.savepoints.last().map(|it| it.created) else { return };
        let is_new = |store: &Self, key| store.nodes[key].mark.is_new_at(store.open.level);
        for at in start..self.open.journal.created.len() {
            let Ok(top) = self.key(self.open.journal.created[at]) else { continue };
            if self.parent(top).is_some_and(|parent| is_new(self, parent)) {
                continue;
            }
            let mut walk = Preorder::new(top);
            while let Some(key) = walk.current() {
                let parent = self.parent(key).filter(|_| is_new(self, key));
                if let Some(parent) = parent {
                    let [parent, node] = self.values_mut([parent, key], [false; 2]);
                    f(parent, node);
                }
                walk.advance(self, parent.is_some());
            }
        }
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
