//! Notes of which nodes have changed, so that a pass can skip the others.
//!
//! The notes are kept by key, and a rollback leaves them alone. So they may include a node that
//! has not changed after all, or a key that has no live node. They never miss a change.

use super::bits::KeySet;
use crate::id::SlabKey;

#[derive(Clone, Default)]
pub(super) struct Dirty {
    /// The nodes that were written, created, restored or given another parent since the last
    /// update. `None` means all nodes, so a tree that is never updated keeps no notes.
    pub(super) outdated: Option<KeySet>,
    /// The nodes that have lost a child.
    pub(super) lost_child: KeySet,
    /// Once it has been asked for, the nodes that were lent for writing since this was last drained.
    pub(super) written: Option<KeySet>,
}

impl Dirty {
    #[inline]
    pub(super) fn note_written(&mut self, key: SlabKey) {
        if let Some(written) = &mut self.written {
            written.insert(key);
        }
    }

    #[inline]
    pub(super) fn note_outdated(&mut self, key: SlabKey) {
        if let Some(outdated) = &mut self.outdated {
            outdated.insert(key);
        }
    }

    #[inline]
    pub(super) fn note_lost_child(&mut self, parent: SlabKey) {
        if self.outdated.is_some() {
            self.lost_child.insert(parent);
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let sets = [self.outdated.as_mut(), Some(&mut self.lost_child), self.written.as_mut()];
        sets.into_iter().flatten().for_each(KeySet::shrink_to_fit);
    }
}
