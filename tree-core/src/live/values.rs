//! Gives the game's nodes the values that the source has changed.

use super::digest::Digest;
use super::merge::Merge;
use super::reload::Reload;
use super::report::Skipped;
use crate::map_ids::MapIds;
use crate::storage::Absence;

impl<T: Merge + MapIds> Reload<'_, '_, T> {
    /// Puts the game's ids into the values of the new source, and of the nodes created from it.
    pub(super) fn translate_ids(&mut self, digest: &Digest<T>) {
        for at in digest.nodes_with_ids() {
            self.new.translate(at);
            let (id, store) = (self.new.nodes[at].id, self.editor.store_mut());
            if self.matching.new[at].old.is_none() && store.id_if_used(id.key) == Some(id) {
                store.value_mut_unnoted(id.key).map_ids(&mut |id| self.new.game_id(id));
            }
        }
    }

    /// Merges each value that the source has changed, also that of a detached node.
    pub(super) fn merge_values(&mut self, digest: &Digest<T>) {
        let store = self.editor.store_mut();
        for at in 0..self.new.len() {
            let found = self.matching.new[at];
            let Some(before) = found.old else { continue };
            if found.has_equal_subtree && digest.without_ids(at).is_none() {
                continue;
            }
            let (id, old, new) =
                (self.new.nodes[at].id, self.old.value(before), self.new.value(at));
            if old.is_same(new) {
                continue;
            }
            if let Err(Absence::Stale) = store.key(id) {
                let describe = || format!("updating {}", self.new.describe(at));
                self.report.skipped.push(Skipped::Update(id), describe);
                continue;
            }
            // It merges into a clone, so that a node that comes out the same counts as unwritten.
            let mut value = store.value(id.key).clone();
            if value.merge(old, new) {
                self.report.conflicts.push(id, || self.new.describe(at));
            }
            if !value.is_same(store.value(id.key)) {
                self.report.updated.push(id, || self.new.describe(at));
                store.replace_value_unnoted(id.key, value);
            }
        }
        // Noted last, so that a panic in a merge shows a renderer nothing.
        self.report.updated().iter().for_each(|id| store.note_write(id.key));
    }
}
