//! What matching needs to know of a source: the hashes of its values, and copies of them without ids.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashMap};

use super::merge::Merge;
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::storage::{At, Layout, PerNode, Source, own_node};

/// How alike two anonymous nodes must be in order to match.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    /// Whether all nodes below them must be equal too.
    pub(super) is_subtree: bool,
    /// Whether their ids must also lead to the same places. Otherwise ids do not count.
    pub(super) has_same_targets: bool,
}

#[derive(Clone, Copy, Default)]
struct Hashes {
    value: u32,
    subtree: u32,
    targets: u32,
    subtree_targets: u32,
}

pub(super) struct Digest<T> {
    hashes: PerNode<Hashes>,
    /// For each value that has ids, a copy in which they are all [`NodeId::NOWHERE`].
    without_ids: HashMap<At, T>,
}

#[inline]
fn mix(hash: u32, more: u32) -> u32 {
    (hash.rotate_left(13) ^ more).wrapping_mul(0x9E37_79B1)
}

#[inline]
fn shorten(hash: u64) -> u32 {
    (hash >> 32) as u32
}

/// Returns for each node a hash of its path, or of its owner's if it is anonymous. Unlike its
/// number, that is the same in the next version of the source.
fn path_hashes(layout: &Layout, seed: &DefaultHashBuilder) -> PerNode<u32> {
    let mut hashes = PerNode::new(layout, 1);
    for at in 1..layout.len() {
        let node = &layout.nodes[at];
        let owner = hashes[node.owner];
        hashes[at] = node.name.as_ref().map_or(owner, |name| shorten(seed.hash_one((owner, name))));
    }
    hashes
}

impl<T: Merge + MapIds> Digest<T> {
    pub(super) fn of(Source { layout, content }: &Source<T>, seed: &DefaultHashBuilder) -> Self {
        let (mut hashes, paths) = (PerNode::new(layout, Hashes::default()), OnceCell::new());
        let mut without_ids = HashMap::new();
        for at in (0..layout.len()).rev() {
            let (mut value, own) = (&content.values[at], &mut hashes[at]);
            if content.may_hold_ids[at] {
                let (mut copy, mut has_ids) = (value.clone(), false);
                copy.map_ids(&mut |id| {
                    let target = match own_node(id, layout.len()) {
                        Some(at) => paths.get_or_init(|| path_hashes(layout, seed))[at],
                        None => shorten(seed.hash_one(id)),
                    };
                    // A sum, since a map may list its ids in any order.
                    (own.targets, has_ids) = (own.targets.wrapping_add(target), true);
                    NodeId::NOWHERE
                });
                if has_ids {
                    value = without_ids.entry(at).or_insert(copy);
                }
            }
            let mut print = seed.build_hasher();
            value.fingerprint(&mut print);
            own.value = shorten(print.finish());
            own.subtree = mix(own.subtree, own.value).wrapping_add(layout.nodes[at].end - at);
            own.subtree_targets = mix(own.subtree_targets, own.targets);
            let own = *own;
            let parent = &mut hashes[layout.nodes[at].parent];
            parent.subtree = mix(parent.subtree, own.subtree);
            parent.subtree_targets = mix(parent.subtree_targets, own.subtree_targets);
        }
        Self { hashes, without_ids }
    }
}

impl<T> Digest<T> {
    /// Nodes that are alike have the same hash.
    #[inline]
    pub(super) fn hash(&self, at: At, likeness: Likeness) -> u32 {
        let it = self.hashes[at];
        let (hash, targets) = if likeness.is_subtree {
            (it.subtree, it.subtree_targets)
        } else {
            (it.value, it.targets)
        };
        if likeness.has_same_targets { hash ^ targets } else { hash }
    }

    /// Returns the value of `at` without its ids, if it has any.
    #[inline]
    pub(super) fn without_ids(&self, at: At) -> Option<&T> {
        self.without_ids.get(&at)
    }

    pub(super) fn has_ids(&self) -> bool {
        !self.without_ids.is_empty()
    }
}
