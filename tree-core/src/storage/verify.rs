//! Checks the invariants of the storage, for tests and fuzzers.

use std::collections::HashSet;

use super::links::Preorder;
use super::mark::Mark;
use super::nodes::Presence;
use super::scope::Scope;
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    /// Panics if an invariant is broken. No transaction may be open.
    pub(crate) fn verify(&self) {
        assert_eq!((self.level(), self.anonymous_blocks.len()), (0, 0), "a build is open");
        let is_recorded = self.record.as_ref().is_none_or(|record| record.pending.is_empty());
        assert!(is_recorded && self.open.is_idle(), "leftovers");

        let listed = self.misplaced.as_ref().map(|ids| ids.iter().collect::<HashSet<_>>());
        let held: Vec<_> = self.history.iter().flat_map(|history| history.held_nodes()).collect();
        let (mut gone, gone_count) = (held.iter().collect::<HashSet<_>>(), held.len());
        let (mut count, mut live, mut named) = (0, 0, 0);
        for key in self.nodes.keys().filter(|&key| self.addresses.has(self.id(key))) {
            let (node, row) = (&self.nodes[key], self.row(key));
            assert_eq!(
                (row.key, node.mark, node.is_named),
                (key, Mark::NONE, self.name(key).is_some())
            );
            if node.presence == Presence::Gone {
                assert!(gone.remove(&key), "no step holds a deleted node");
                assert!(!self.is_live(key) && !node.is_named && row.parent.is_none());
                continue;
            }
            let is_live = node.presence == Presence::Live;
            assert_eq!(self.is_live(key), is_live, "a deleted node was not freed");
            self.verify_children(key);
            assert_eq!(row.parent, node.parent.filter(|_| is_live), "wrong parent");
            if row.parent.is_some_and(|it| self.addresses.row(it) > self.addresses.row(key)) {
                let is_listed = listed.as_ref().is_none_or(|ids| ids.contains(&self.id(key)));
                assert!(is_listed, "a row is in front of its parent's");
            }
            if let Some(name) = self.name(key) {
                assert_eq!(self.find(node.scope, name.key()), Some(key), "a name is lost");
                named += 1;
            }
            count += 1;
            live += usize::from(is_live);
        }
        assert!(self.column.verify().all(|(at, key)| self.addresses.row(key) == at), "a stray row");
        assert!(gone.is_empty(), "a step holds a node that is not deleted");
        let counts = (self.column.filled(), self.len, self.index.len());
        assert_eq!((count + gone_count, live, named), counts);

        for (key, link) in self.sources.iter().flat_map(|sources| sources.links()) {
            assert_eq!(link.ids[0], self.id(key), "a stray link");
            assert_eq!(link.ids.len(), self.sources().content(&link.layout).values.0.len());
        }

        let size = |top| {
            let mut walk = Preorder::new(top);
            std::iter::from_fn(|| walk.next(self)).take(count + 1).count()
        };
        assert_eq!(size(SlabKey::ROOT), live, "a node is not under the root");
        let tops = self.anchors.keys().copied();
        for top in tops.clone() {
            assert_eq!(self.nodes[top].presence, Presence::Detached, "a stray anchor");
            assert_eq!(self.scope(top), Scope::of_detached(top), "wrong scope");
        }
        assert_eq!(tops.map(size).sum::<usize>(), count - live, "a node is lost");
    }

    fn verify_children(&self, parent: SlabKey) {
        let (mut child, mut prev) = (self.first_child(parent), None);
        while let Some(key) = child {
            assert_eq!((self.parent(key), self.prev_sibling(key)), (Some(parent), prev));
            assert_eq!(self.scope(key), self.place(parent).scope, "wrong scope");
            assert_eq!(self.is_live(key), self.is_live(parent), "half of a subtree is detached");
            (child, prev) = (self.next_sibling(key), child);
        }
        assert_eq!(self.last_child(parent), prev, "wrong last child");
    }
}
