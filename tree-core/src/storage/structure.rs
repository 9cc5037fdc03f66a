//! The changes to a tree's structure. Each is whole: it either happens or changes nothing.
//!
//! Callers have ruled out the root, cycles and open nodes, and have a transaction open.

use super::Store;
use super::column::Row;
use super::journal::Saved;
use super::links::{Among, Preorder};
use super::nodes::State;
use super::record::Step;
use super::scope::{Place, Scope};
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
        among: Among,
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
        self.link(slot, parent.slot, among);
        self.len += 1;
        self.note(Step::Created, slot);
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
    pub(crate) fn relink(&mut self, slot: Slot, to: Place, among: Among) -> Result<(), Refusal> {
        self.enter_scope(slot, to.scope)?;
        self.unlink(slot);
        self.link(slot, to.slot, among);
        self.follow_parent(slot);
        self.note(Step::Moved, slot);
        Ok(())
    }

    /// Puts the region of `top` into `scope`, unless a name would clash.
    #[inline]
    pub(super) fn enter_scope(&mut self, top: Slot, scope: Scope) -> Result<(), Refusal> {
        if self.scope(top) != scope {
            if let Some(name) = self.clash(top, scope, top) {
                return Err(Refusal::Duplicate(name.clone()));
            }
            self.rescope(top, scope);
        }
        Ok(())
    }

    /// Gives `slot` another name or none. If it gains or loses a scope, its children's regions follow.
    pub(crate) fn rename(&mut self, slot: Slot, name: Option<Name>) -> Result<(), Refusal> {
        if self.name(slot) == name.as_ref() {
            return Ok(());
        }
        let (outer, before) = (self.scope(slot), self.place(slot).scope);
        let clash = match &name {
            // A name below an anonymous node is about to leave for the new scope.
            Some(name) => {
                self.find(outer, name.key()).filter(|&it| !self.is_within(it, slot)).and(Some(name))
            }
            None => self.children(slot).find_map(|child| self.clash(child, outer, slot)),
        };
        if let Some(name) = clash {
            return Err(Refusal::Duplicate(name.clone()));
        }
        self.take_label(slot);
        let after = if name.is_some() { Scope::of(slot) } else { outer };
        let mut child = self.first_child(slot).filter(|_| after != before);
        while let Some(top) = child {
            self.rescope(top, after);
            child = self.next_sibling(top);
        }
        self.set_label(slot, outer, name);
        self.note(Step::Renamed, slot);
        Ok(())
    }

    /// Deletes the unlinked nodes that `walk` visits. Those that the innermost transaction created
    /// are freed at once, since no rollback will want them, unless the record will.
    pub(super) fn doom(&mut self, mut walk: Preorder) {
        self.note_all(Step::Removed, walk);
        while let Some(slot) = walk.next(self) {
            if self.row(slot).name.is_some() {
                self.take_label(slot);
            }
            self.len -= 1;
            let node = &mut self.nodes[slot];
            node.state = State::Doomed;
            if node.has(Saved::BORN, self.journal.level) && self.record.is_none() {
                self.journal.trash.push(slot);
            } else {
                self.journal.doomed.push(slot);
            }
        }
        self.free_newborn_trash();
    }
}
