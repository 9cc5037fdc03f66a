//! Gives the tree's nodes the values that the source has changed.

use std::borrow::Cow;

use super::merge::{Merge, Winner};
use super::plan::with_ids;
use super::reload::{Reload, report};
use super::report::Skipped;
use crate::map_ids::MapIds;
use crate::storage::{At, Link, Prints};

impl<T: Merge + MapIds> Reload<'_, '_, T> {
    /// Merges each value that the source has changed, also that of a detached node.
    pub(super) fn merge_values(&mut self) {
        for &at in self.plan.to_merge.iter().chain(&std::mem::take(&mut self.adopted)) {
            self.merge_value(at);
        }
    }

    #[inline]
    fn merge_value(&mut self, at: At) {
        let (plan, id) = (self.plan, self.new_id(at));
        let before = self.matching.new[at].old.expect("only a matched node is merged");
        let in_old_link = |id| Link::game_id(&self.link.ids, id);
        let old = with_ids(&plan.old.content, before, in_old_link);
        let new = with_ids(&plan.new.content, at, |id| Link::game_id(&self.new_ids, id));
        if !self.editor.store().is_kept(id) {
            if !old.is_same(&new) {
                report!(self.skipped, Skipped::Update(id), new[at], "updating");
            }
            return;
        }
        let current = self.editor.store().value(id.key);
        let mut base = Cow::Borrowed(current);
        if matches!(plan.stored.content.prints, Prints::Saved(_)) && !plan.is_unchanged {
            // The node lost in the save what its source did. If it did not get that back too, it
            // would differ from its source from now on, as if the game had changed it.
            let stored = with_ids(&plan.stored.content, before, in_old_link);
            base = Cow::Owned(Winner::Game.merge(current, &stored, &old).0);
        }
        let (value, is_conflict) = self.winner().merge(&*base, &old, &new);
        let is_updated = !value.is_same(&base);
        if is_updated || new.__has_source_fields() || !value.is_same(current) {
            self.editor.store_mut().replace_value_unnoted(id.key, value);
            self.written.push(id);
        }
        if is_conflict {
            report!(self.conflicts, id, new[at]);
        }
        if is_updated {
            report!(self.updated, id, new[at]);
        }
    }
}
