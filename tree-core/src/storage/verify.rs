//! Checks every invariant of the storage, for tests and fuzzers.

use std::collections::HashSet;

use super::links::Preorder;
use super::nodes::Mark;
use super::scope::Scope;
use super::store::Store;
use crate::id::Slot;

impl<T> Store<T> {
    /// Panics if an invariant is broken. No transaction may be open.
    pub(crate) fn verify(&self) {
        let journal = &self.journal;
        assert_eq!(
            (journal.level, self.level(), self.anonymous_blocks.len()),
            (0, 0, 0),
            "a build is open"
        );
        let lists = [journal.created.len(), journal.deleted.len(), journal.links.len()];
        assert_eq!(
            (lists, journal.names.len(), journal.to_free.len()),
            ([0; 3], 0, 0),
            "leftovers"
        );

        let is_recorded = self.record.as_ref().is_none_or(|record| record.pending.is_empty());
        assert!(is_recorded && self.shelf.undo.is_empty(), "leftovers");

        let listed = self.misplaced.as_ref().map(|ids| ids.iter().collect::<HashSet<_>>());
        let (mut count, mut live, mut named) = (0, 0, 0);
        for slot in self.nodes.slots().filter(|&slot| self.addresses.has(self.id(slot))) {
            let (node, row) = (&self.nodes[slot], self.row(slot));
            assert_eq!(
                (row.slot, node.mark, node.is_named),
                (slot, Mark::NONE, row.name.is_some())
            );
            assert_ne!(self.is_live(slot), node.is_detached, "a deleted node was not freed");
            self.verify_children(slot);
            assert_eq!(row.parent, node.parent.filter(|_| !node.is_detached), "wrong parent");
            if row.parent.is_some_and(|it| self.addresses.row(it) > self.addresses.row(slot)) {
                let is_listed = listed.as_ref().is_none_or(|ids| ids.contains(&self.id(slot)));
                assert!(is_listed, "a row is in front of its parent's");
            }
            if let Some(name) = self.name(slot) {
                assert_eq!(self.find(node.scope, name.key()), Some(slot), "a name is lost");
                named += 1;
            }
            count += 1;
            live += usize::from(!node.is_detached);
        }
        assert!(
            self.column.verify().all(|(at, slot)| self.addresses.row(slot) == at),
            "a stray row"
        );
        assert_eq!((count, live, named), (self.column.filled(), self.len, self.index.len()));

        let size = |top| {
            let mut walk = Preorder::new(top);
            std::iter::from_fn(|| walk.next(self)).take(count + 1).count()
        };
        assert_eq!(size(Slot::ROOT), live, "a node is not under the root");
        let tops = self.shelf.anchors.keys();
        for &top in tops.clone() {
            assert!(self.addresses.has(top) && self.nodes[top.slot].is_detached, "a stray anchor");
            assert_eq!(self.scope(top.slot), Scope::of_detached(top.slot), "wrong scope");
        }
        assert_eq!(tops.map(|top| size(top.slot)).sum::<usize>(), count - live, "a node is lost");
    }

    fn verify_children(&self, parent: Slot) {
        let (mut child, mut prev) = (self.first_child(parent), None);
        while let Some(slot) = child {
            assert_eq!((self.parent(slot), self.prev_sibling(slot)), (Some(parent), prev));
            assert_eq!(self.scope(slot), self.place(parent).scope, "wrong scope");
            assert_eq!(self.is_live(slot), self.is_live(parent), "half of a subtree is detached");
            (child, prev) = (self.next_sibling(slot), child);
        }
        assert_eq!(self.last_child(parent), prev, "wrong last child");
    }
}
