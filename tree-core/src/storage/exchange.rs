//! Exchanging the states in a journal with those in the tree, which is the only way that anything
//! is put back. Afterwards the journal holds what the tree had.

use std::mem::{replace, swap};

use super::journal::{Journal, Savepoint, retain_from};
use super::nodes::{Node, Presence};
use super::store::Store;

impl<T> Store<T> {
    /// Saves the state of each node that the innermost transaction has created or deleted, as
    /// [`exchange`](Self::exchange) needs it. The verbs only list those nodes, which is quicker and
    /// is all that a commit needs.
    ///
    /// A node that it has both created and deleted is listed to be freed.
    pub(super) fn spell_out(&mut self, start: Savepoint) {
        for at in start.deleted..self.open.journal.deleted.len() {
            let key = self.open.journal.deleted[at];
            if self.is_named(key) {
                self.take_name(key);
            }
            self.touch(key).presence = Presence::Gone;
            self.follow_parent(key);
        }
        let Self { addresses, nodes, open, .. } = self;
        let journal = &mut open.journal;
        retain_from(&mut journal.deleted, start.deleted, |&key| {
            let is_new = nodes[key].mark.is_new_at(open.level);
            open.to_free.extend(is_new.then_some(key));
            !is_new
        });
        for id in journal.created.drain(start.created..).filter(|&id| addresses.has(id)) {
            let (key, node) = (id.key, &nodes[id.key]);
            if node.presence != Presence::Gone {
                journal.links.push((key, Node::GONE));
            }
            if node.is_named {
                journal.names.push((key, None));
            }
            if node.presence == Presence::Detached {
                journal.anchors.push((key, None));
            }
        }
    }

    /// Exchanges each state in `journal`, which must be [spelt out](Self::spell_out), with the
    /// tree's. It runs none of the user's code.
    pub(super) fn exchange(&mut self, journal: &mut Journal<T>) {
        // Two nodes may have swapped names, so all names are removed before any is put back.
        let names: Vec<_> = journal.names.iter().map(|&(key, _)| self.unindex(key)).collect();
        journal.deleted.clear();
        for (key, saved) in &mut journal.links {
            let node = &mut self.nodes[*key];
            *saved = replace(node, Node { is_named: node.is_named, ..*saved });
            if node.presence != saved.presence {
                let is_live = node.presence == Presence::Live;
                self.len += usize::from(is_live);
                self.len -= usize::from(saved.presence == Presence::Live);
                self.addresses.set_live(*key, is_live);
                journal.deleted.extend((node.presence == Presence::Gone).then_some(*key));
            }
            if (node.presence, node.parent) != (saved.presence, saved.parent) {
                self.follow_parent(*key);
            }
        }
        for ((key, saved), name) in journal.names.iter_mut().zip(names) {
            self.give_name(*key, replace(saved, name));
        }
        for (key, saved) in &mut journal.values {
            swap(self.value_mut_unnoted(*key), saved);
        }
        for (key, saved) in &mut journal.anchors {
            *saved = self.replace_anchor(*key, *saved);
        }
    }
}
