//! Deletes the nodes that are no longer in the source, and moves or detaches the other nodes below
//! them.
//!
//! In the game's tree, a *removal* is a dropped node with all that is below it, down to the nodes that
//! the source still has. Those are *rescued*: they move to the parent of the removal's top. The game's
//! own nodes in a removal are detached.

use super::reload::Reload;
use super::report::Skipped;
use super::source::TOP;
use crate::editor::Position;
use crate::error::{Error, ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::storage::{Absence, KeySet, Preorder, Store};

/// The live nodes of the two sources, by their keys in the game's tree.
#[derive(Default)]
struct Fates {
    dropped: KeySet,
    kept: KeySet,
}

struct Removal {
    top: NodeId,
    /// The nodes to rescue.
    kept: Vec<NodeId>,
    /// The other nodes whose fate differs from their parent's, parents first.
    to_remove: Vec<NodeId>,
}

impl Fates {
    fn is_under_dropped<T>(&self, store: &Store<T>, key: SlabKey) -> bool {
        store.parent(key).is_some_and(|parent| self.dropped.contains(parent))
    }

    /// Returns the dropped nodes that are in no removal but their own.
    fn tops<T>(&self, store: &Store<T>) -> Vec<SlabKey> {
        let is_first = |key| self.dropped.contains(key) && !self.is_under_dropped(store, key);
        let (mut tops, mut inner): (Vec<_>, _) =
            (self.dropped.iter().filter(|&it| is_first(it)).collect(), KeySet::default());
        for &top in &tops {
            let mut walk = Preorder::below(store, top);
            while let Some(key) = walk.current() {
                let is_inner = is_first(key) && inner.insert(key);
                walk.advance(store, !is_inner && !self.kept.contains(key));
            }
        }
        tops.retain(|&top| !inner.contains(top));
        tops
    }

    fn removal<T>(&self, store: &Store<T>, top: SlabKey) -> Removal {
        let mut removal = Removal { top: store.id(top), kept: Vec::new(), to_remove: Vec::new() };
        let mut walk = Preorder::new(top);
        while let Some(key) = walk.current() {
            if self.kept.contains(key) {
                removal.kept.push(store.id(key));
            } else if self.dropped.contains(key) != self.is_under_dropped(store, key) {
                removal.to_remove.push(store.id(key));
            }
            walk.advance(store, !self.kept.contains(key));
        }
        removal
    }
}

impl<T: Clone> Reload<'_, '_, T> {
    /// Deletes the dropped nodes, and then gives new nodes their real names. If a new node and a
    /// rescued node that is still waiting want the same name, the new node gets it.
    #[track_caller]
    pub(super) fn drop_nodes(&mut self) -> Result<()> {
        let fates = self.fates();
        let mut blocked = Vec::new();
        for top in fates.tops(self.editor.store()) {
            let mut removal = fates.removal(self.editor.store(), top);
            if !removal.kept.is_empty() {
                self.try_real_names();
            }
            removal.kept.retain(|&id| !self.rescue(id, Position::Before(removal.top)));
            if removal.kept.is_empty() {
                self.remove(&removal, &fates)?;
            } else {
                blocked.push(removal);
            }
        }

        // A node whose name is taken is detached. Other removals may be below it, so those go first.
        blocked.sort_by_cached_key(|removal| self.editor.ancestors(removal.top).count());
        let mut waiting = Vec::new();
        for removal in blocked.iter().rev() {
            self.try_real_names();
            let parent = self.editor.parent(removal.top).expect("the top is not the root");
            for &id in removal.kept.iter().rev() {
                waiting.push((id, parent, message::node(self.editor.store(), id.key)));
                self.editor.detach(id)?;
            }
            self.remove(removal, &fates)?;
        }
        self.finish_names()?;
        // Try each blocked rescue again, since the node that had its name may be deleted by now.
        for (id, parent, description) in waiting.into_iter().rev() {
            let is_back = self.editor.restore_at(id, Position::LastIn(parent)).is_ok();
            let list = if is_back { &mut self.report.moved } else { &mut self.report.detached };
            list.push(id, || description);
        }
        if self.editor.store().key(self.new.nodes[TOP].id).is_err() {
            let why = "cannot apply this `Live`: its node is below a node that the source drops, and \
                       cannot move up from there; move it out first";
            return Err(Error::new(ErrorKind::Other, why));
        }
        Ok(())
    }

    fn fates(&mut self) -> Fates {
        let (store, mut fates) = (self.editor.store(), Fates::default());
        for at in (0..self.old.len()).filter(|&at| self.matching.old[at].is_none()) {
            let id = self.old.nodes[at].id;
            match store.key(id) {
                Ok(key) => {
                    fates.dropped.insert(key);
                    self.report.deleted.push(id, || self.old.describe(at));
                }
                Err(Absence::Detached) => {
                    let describe = || format!("deleting {}", self.old.describe(at));
                    self.report.skipped.push(Skipped::Delete(id), describe);
                }
                Err(Absence::Stale) => {}
            }
        }
        if fates.dropped.len() > 0 {
            let keys = (0..self.new.len()).filter_map(|at| store.key(self.new.nodes[at].id).ok());
            keys.for_each(|key| _ = fates.kept.insert(key));
        }
        fates
    }

    /// Returns `false` if a name is taken.
    fn rescue(&mut self, id: NodeId, position: Position) -> bool {
        let is_moved = self.editor.move_to(id, position).is_ok();
        if is_moved {
            self.report.moved.push(id, || message::node(self.editor.store(), id.key));
        }
        is_moved
    }

    #[track_caller]
    fn remove(&mut self, removal: &Removal, fates: &Fates) -> Result<()> {
        for &id in removal.to_remove.iter().filter(|id| !fates.dropped.contains(id.key)) {
            self.report.detached.push(id, || message::node(self.editor.store(), id.key));
        }
        for &id in removal.to_remove.iter().rev() {
            if fates.dropped.contains(id.key) {
                self.editor.delete(id)?;
            } else {
                self.editor.detach(id)?;
            }
        }
        Ok(())
    }
}
