//! What matching needs to know of a source's values: their hashes, and copies without ids.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap};

use super::merge::Merge;
use super::source::{At, PerNode, Source};
use crate::id::NodeId;
use crate::map_ids::MapIds;

/// How alike two anonymous nodes must be in order to match.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    /// Whether all nodes below them must be equal too.
    pub(super) is_subtree: bool,
    /// Whether they must also refer to the same nodes outside the source. Other ids never count.
    pub(super) has_same_outside_ids: bool,
}

#[derive(Clone, Copy, Default)]
struct Hashes {
    value: u32,
    subtree: u32,
    outside_ids: u32,
    subtree_outside_ids: u32,
}

#[derive(Clone)]
pub(super) struct Digest<T> {
    hashes: PerNode<Hashes>,
    /// For each value that has ids, a copy in which they are all [`NodeId::NOWHERE`].
    without_ids: HashMap<At, T>,
    pub(super) has_outside_ids: bool,
}

#[inline]
fn mix(hash: u32, more: u32) -> u32 {
    (hash.rotate_left(13) ^ more).wrapping_mul(0x9E37_79B1)
}

#[inline]
fn shorten(hash: u64) -> u32 {
    (hash >> 32) as u32
}

impl<T: Merge + MapIds> Digest<T> {
    /// `is_own` tells the ids of the source's nodes from the ids outside it.
    pub(super) fn of(
        source: &mut Source<T>,
        seed: &DefaultHashBuilder,
        is_own: impl Fn(NodeId) -> bool,
    ) -> Self {
        let mut hashes = PerNode::new(source, Hashes::default());
        let (mut without_ids, mut has_outside_ids) = (HashMap::new(), false);
        for at in (0..source.len()).rev() {
            let (value, own, mut has_ids) = (source.value_mut(at), &mut hashes[at], false);
            value.map_ids(&mut |id| {
                has_ids = true;
                if !is_own(id) {
                    has_outside_ids = true;
                    // A sum, since a map may list its ids in any order.
                    own.outside_ids = own.outside_ids.wrapping_add(shorten(seed.hash_one(id)));
                }
                id
            });
            let mut print = seed.build_hasher();
            if has_ids {
                let mut copy = value.clone();
                copy.map_ids(&mut |_| NodeId::NOWHERE);
                copy.fingerprint(&mut print);
                without_ids.insert(at, copy);
            } else {
                value.fingerprint(&mut print);
            }
            own.value = shorten(print.finish());
            own.subtree = mix(own.subtree, own.value).wrapping_add(source.nodes[at].end - at);
            own.subtree_outside_ids = mix(own.subtree_outside_ids, own.outside_ids);
            let (own, parent) = (*own, source.nodes[at].parent);
            let parent = &mut hashes[parent];
            parent.subtree = mix(parent.subtree, own.subtree);
            parent.subtree_outside_ids = mix(parent.subtree_outside_ids, own.subtree_outside_ids);
        }
        Self { hashes, without_ids, has_outside_ids }
    }
}

impl<T> Digest<T> {
    /// Nodes that are alike have the same hash.
    #[inline]
    pub(super) fn hash(&self, at: At, likeness: Likeness) -> u32 {
        let it = self.hashes[at];
        let (hash, ids) = if likeness.is_subtree {
            (it.subtree, it.subtree_outside_ids)
        } else {
            (it.value, it.outside_ids)
        };
        if likeness.has_same_outside_ids { hash ^ ids } else { hash }
    }

    /// Returns the value of `at` without its ids, if it has any.
    #[inline]
    pub(super) fn without_ids(&self, at: At) -> Option<&T> {
        self.without_ids.get(&at)
    }

    pub(super) fn nodes_with_ids(&self) -> impl Iterator<Item = At> {
        self.without_ids.keys().copied()
    }
}
