//! Deletes the nodes that the source has dropped, and first *rescues* every other node below them.

use super::merge::Merge;
use super::reload::{Reload, report};
use super::report::Skipped;
use crate::editor::Position;
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::{Name, free_name_like};
use crate::storage::{Preorder, Scope};

impl<T: Merge> Reload<'_, '_, T> {
    #[track_caller]
    pub(super) fn drop_nodes(&mut self) -> Result<()> {
        let (old, is_held) = (&self.plan.old.layout, self.held_by_game());
        let (mut doomed, mut tops) = (hashbrown::HashSet::new(), Vec::new());
        for at in 1..old.len() {
            let id = self.old_id(at);
            if self.matching.old[at].is_some() || !self.editor.store().is_kept(id) {
            } else if is_held[at] {
                report!(self.skipped, Skipped::Delete(id), old[at], "deleting");
            } else {
                // It is still under its parent of the old source, which comes before it.
                if !doomed.contains(&self.old_id(old.nodes[at].parent).key) {
                    tops.push(id);
                }
                doomed.insert(id.key);
                report!(self.deleted, id, old[at]);
            }
        }

        // Subtrees with nothing to rescue go first, so that their names are free for the others.
        let mut blocked = Vec::new();
        for top in tops {
            let survivors = self.survivors_below(top.key, |key| doomed.contains(&key));
            if survivors.is_empty() {
                self.editor.delete(top)?;
            } else {
                blocked.push((top, survivors));
            }
        }
        let (mut renamed, mut rescued) = (Vec::new(), Vec::new());
        for (top, survivors) in blocked {
            let scope = self.editor.store().scope(top.key);
            for id in survivors {
                self.free_names(id.key, scope, &mut renamed)?;
                self.rescued.add(self.editor, id);
                self.editor.move_to(id, Position::Before(top))?;
                rescued.push(id);
            }
            self.editor.delete(top)?;
        }
        // The node that had the name may have been deleted since.
        renamed.retain(|(id, name)| self.editor.rename(*id, name).is_err());
        let describe = |id: NodeId| message::node(self.editor.store(), id.key);
        rescued.into_iter().for_each(|id| self.report.moved.push(id, || describe(id)));
        renamed.into_iter().for_each(|(id, _)| self.report.renamed.push(id, || describe(id)));
        Ok(())
    }

    /// Returns the nodes that are not doomed, and have only doomed ancestors up to `top`.
    fn survivors_below(&self, top: SlabKey, is_doomed: impl Fn(SlabKey) -> bool) -> Vec<NodeId> {
        let (store, mut survivors) = (self.editor.store(), Vec::new());
        let mut walk = Preorder::below(store, top);
        while let Some(key) = walk.current() {
            survivors.extend((!is_doomed(key)).then(|| store.id(key)));
            walk.advance(store, is_doomed(key));
        }
        survivors
    }

    /// Renames each node that `top` would bring into `scope` under a name that is taken there, and
    /// adds it to `renamed` with its old name.
    #[track_caller]
    fn free_names(
        &mut self,
        top: SlabKey,
        scope: Scope,
        renamed: &mut Vec<(NodeId, Name)>,
    ) -> Result<()> {
        let (store, start) = (self.editor.store(), renamed.len());
        let own_scope = store.scope(top);
        let names = store.region(top).filter_map(|key| Some((store.id(key), store.name(key)?)));
        let clashes =
            names.filter(|(_, name)| scope != own_scope && !store.is_free(scope, name.as_str()));
        renamed.extend(clashes.map(|(id, name)| (id, name.clone())));
        for (id, name) in &renamed[start..] {
            let store = self.editor.store();
            let is_free = |name: &str| store.is_free(scope, name) && store.is_free(own_scope, name);
            self.editor.rename(*id, free_name_like(name.as_str(), is_free))?;
        }
        Ok(())
    }
}
