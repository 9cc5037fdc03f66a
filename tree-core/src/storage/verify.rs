//! Checks every invariant of the storage, for tests and fuzzers.

use std::collections::HashSet;

use super::Store;
use super::column::NO_PARENT;
use super::journal::Mark;
use super::links::Preorder;
use super::nodes::State;
use super::order::Misplaced;
use super::scope::Scope;
use crate::id::Slot;

impl<T> Store<T> {
    /// Panics if an invariant is broken. No transaction may be open.
    pub(crate) fn verify(&self) {
        let journal = &self.journal;
        assert_eq!((journal.level, self.level(), self.fences.len()), (0, 0, 0), "a build is open");
        let lists = [journal.born.len(), journal.doomed.len(), journal.links.len()];
        assert_eq!((lists, journal.labels.len(), journal.trash.len()), ([0; 3], 0, 0), "leftovers");

        let is_recorded = self.record.as_ref().is_none_or(|record| record.pending.is_empty());
        assert!(is_recorded && self.shelf.undo.is_empty(), "leftovers");

        let listed = match &self.misplaced {
            Misplaced::These(ids) => Some(ids.iter().collect::<HashSet<_>>()),
            Misplaced::Any => None,
        };
        let (mut count, mut live, mut named) = (0, 0, 0);
        for (slot, node) in self.nodes.iter() {
            let row = self.row(slot);
            assert_eq!(
                (row.slot, node.mark, node.is_named),
                (slot, Mark::NONE, row.name.is_some())
            );
            assert_ne!(node.state, State::Doomed, "a deleted node was not freed");
            self.verify_children(slot);
            match node.parent.filter(|_| node.state == State::Live) {
                Some(parent) => assert_eq!(row.parent, self.nodes[parent].row, "wrong parent row"),
                None => assert_eq!(row.parent, NO_PARENT, "a parent row without a parent"),
            }
            if row.parent != NO_PARENT && row.parent > node.row {
                let is_listed = listed.as_ref().is_none_or(|ids| ids.contains(&self.id(slot)));
                assert!(is_listed, "a row is in front of its parent's");
            }
            if let Some(name) = self.name(slot) {
                assert_eq!(self.find(row.scope, name.key()), Some(slot), "a name is lost");
                named += 1;
            }
            count += 1;
            live += usize::from(node.state == State::Live);
        }
        assert!(self.column.verify().all(|(row, slot)| self.nodes[slot].row == row), "a stray row");
        assert_eq!((count, live, named), (self.column.filled(), self.len, self.index.len()));

        let size = |top| {
            let mut walk = Preorder::new(top);
            std::iter::from_fn(|| walk.next(self)).take(count + 1).count()
        };
        assert_eq!(size(Slot::ROOT), live, "a node is not under the root");
        let tops = self.shelf.anchors.keys();
        for &top in tops.clone() {
            assert_eq!(self.nodes.get(top).map(|node| node.state), Some(State::Detached));
            assert_eq!(self.scope(top.slot), Scope::shelved(top.slot), "wrong scope");
        }
        assert_eq!(tops.map(|top| size(top.slot)).sum::<usize>(), count - live, "a node is lost");
    }

    fn verify_children(&self, parent: Slot) {
        let (mut child, mut prev) = (self.first_child(parent), None);
        while let Some(slot) = child {
            assert_eq!((self.parent(slot), self.prev_sibling(slot)), (Some(parent), prev));
            assert_eq!(self.scope(slot), self.place(parent).scope, "wrong scope");
            assert_eq!(self.nodes[slot].state, self.nodes[parent].state, "wrong state");
            (child, prev) = (self.next_sibling(slot), child);
        }
        assert_eq!(self.last_child(parent), prev, "wrong last child");
    }
}
