//! Exchanging the states in a journal with those in the tree, which is the only way that anything
//! is put back. Afterwards the journal holds what the tree had.

use std::mem::{replace, swap, take};

use super::journal::{Journal, Note};
use super::nodes::{Node, Presence};
use super::store::Store;

impl<T> Store<T> {
    /// Saves the state of each node in the innermost transaction's list of deleted nodes, which
    /// begins at `start`, and makes that node [`Gone`](Presence::Gone). Deleting only hides a node,
    /// since that is quicker and is all that a plain commit needs.
    #[inline]
    pub(super) fn bury_deleted(&mut self, start: usize) {
        for at in start..self.open.journal.deleted.len() {
            let key = self.open.journal.deleted[at];
            if self.is_named(key) {
                self.take_name(key);
            }
            let node = self.touch(key);
            *node = Node { mark: node.mark, ..Node::GONE };
            self.row_mut(key).parent = None;
        }
    }

    /// Turns the journal's list of new nodes into the states that they had before: none.
    fn spell_out_created(&self, journal: &mut Journal<T>) {
        for id in take(&mut journal.created).into_iter().filter(|&id| self.addresses.has(id)) {
            let (key, node) = (id.key, &self.nodes[id.key]);
            journal.links.push((key, Node::GONE));
            journal.names.extend(node.is_named.then_some((key, None)));
            let is_detached = node.presence == Presence::Detached;
            journal.notes.extend(is_detached.then_some((key, Note::Anchor(None))));
        }
    }

    /// Exchanges each state in `journal` with the tree's. Its deleted nodes must be
    /// [buried](Self::bury_deleted). This runs none of the user's code.
    pub(super) fn exchange(&mut self, journal: &mut Journal<T>) {
        self.spell_out_created(journal);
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
            }
            if node.presence == Presence::Gone {
                journal.deleted.push(*key);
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
        for (key, note) in &mut journal.notes {
            match note {
                Note::Anchor(saved) => *saved = self.replace_anchor(*key, *saved),
                Note::Source(saved) => *saved = self.sources_mut().replace_link(*key, saved.take()),
            }
        }
    }
}
