//! The changes to a tree's structure. Each is whole: it either happens or changes nothing.
//!
//! Callers have ruled out the root, cycles and open nodes, and have a transaction open.

use super::Store;
use super::column::Row;
use super::journal::Saved;
use super::links::{Position, Preorder};
use super::nodes::State;
use super::scope::Place;
use crate::id::{NodeId, Slot};
use crate::name::Name;

/// Why the store did not make a change.
pub(crate) enum Refusal {
    Duplicate(Name),
    Full,
}

impl<T> Store<T> {
    #[inline]
    pub(crate) fn create(
        &mut self,
        parent: Place,
        position: Position,
        name: Option<Name>,
        value: T,
    ) -> Result<NodeId, Refusal> {
        let slot = self.nodes.vacant().ok_or(Refusal::Full)?;
        let name = name.map(|name| self.index.insert(parent.scope, name, slot));
        let name = name.transpose().map_err(Refusal::Duplicate)?;
        self.compact_instead_of_growing();
        let row = self.column.insert(Row {
            value,
            parent: self.nodes[parent.slot].row,
            slot,
            scope: parent.scope,
            name,
        });
        let id = self.nodes.insert(slot, row, self.journal.level);
        self.journal.born.push(id);
        self.link(slot, parent.slot, position);
        self.len += 1;
        Ok(id)
    }

    #[inline]
    pub(crate) fn delete(&mut self, slot: Slot) {
        self.unlink(slot);
        self.doom(Preorder::new(slot));
    }

    #[inline]
    pub(crate) fn clear(&mut self, slot: Slot) {
        let walk = Preorder::below(self, slot);
        if walk.current().is_some() {
            self.touch(slot).first_child = None;
            self.doom(walk);
        }
    }

    #[inline]
    pub(crate) fn relink(
        &mut self,
        slot: Slot,
        to: Place,
        position: Position,
    ) -> Result<(), Refusal> {
        if self.scope(slot) != to.scope {
            if let Some(name) = self.clash(slot, to.scope) {
                return Err(Refusal::Duplicate(name.clone()));
            }
            self.rescope(slot, to.scope);
        }
        self.unlink(slot);
        self.link(slot, to.slot, position);
        self.follow_parent(slot);
        Ok(())
    }

    /// Deletes the unlinked nodes that `walk` visits. Those that the innermost transaction created
    /// are freed at once, since no rollback will want them.
    fn doom(&mut self, mut walk: Preorder) {
        while let Some(slot) = walk.next(self) {
            if self.row(slot).name.is_some() {
                self.take_label(slot);
            }
            self.len -= 1;
            let node = &mut self.nodes[slot];
            node.state = State::Doomed;
            if node.has(Saved::BORN, self.journal.level) {
                self.journal.trash.push(slot);
            } else {
                self.journal.doomed.push(slot);
            }
        }
        self.free_newborn_trash();
    }
}
