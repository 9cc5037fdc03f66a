//! Whether a node of the old source and a node of the new one are alike.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashSet, HashTable};

use super::digest::{Digest, Likeness};
use super::merge::Merge;
use crate::map_ids::MapIds;
use crate::name::Name;
use crate::storage::{At, Source};

/// What comparing two sources may need. Each part is worked out when it is first used.
pub(super) struct Tables<T> {
    seed: DefaultHashBuilder,
    digests: [OnceCell<Digest<T>>; 2],
    /// The named nodes of the old source, by their owner and their name.
    names: OnceCell<HashTable<At>>,
}

impl<T> Default for Tables<T> {
    fn default() -> Self {
        let (seed, digests, names) = Default::default();
        Self { seed, digests, names }
    }
}

/// A source with its digest.
pub(super) struct Side<'a, T> {
    pub(super) source: &'a Source<T>,
    digest: &'a OnceCell<Digest<T>>,
    seed: &'a DefaultHashBuilder,
}

impl<'a, T: Merge + MapIds> Side<'a, T> {
    #[inline]
    pub(super) fn digest(&self) -> &'a Digest<T> {
        self.digest.get_or_init(|| Digest::of(self.source, self.seed))
    }

    #[inline]
    pub(super) fn value(&self, at: At) -> &T {
        self.digest().without_ids(at).unwrap_or_else(|| &self.source.content.values[at])
    }
}

pub(super) struct Comparer<'a, T> {
    pub(super) old: Side<'a, T>,
    pub(super) new: Side<'a, T>,
    tables: &'a Tables<T>,
    /// Pairs of subtrees that have the same hash and are known to differ. Without these, a deep
    /// tree of values with no fingerprint would be compared again from each level.
    different: HashSet<(At, At)>,
}

impl<'a, T: Merge + MapIds> Comparer<'a, T> {
    pub(super) fn new(old: &'a Source<T>, new: &'a Source<T>, tables: &'a Tables<T>) -> Self {
        let side = |source, index: usize| Side {
            source,
            digest: &tables.digests[index],
            seed: &tables.seed,
        };
        Self { old: side(old, 0), new: side(new, 1), tables, different: HashSet::new() }
    }

    /// Returns the node of the old source that has `name` in the scope of `owner`.
    pub(super) fn find_old(&self, owner: At, name: &Name) -> Option<At> {
        let (layout, seed) = (&self.old.source.layout, &self.tables.seed);
        let path = |&at: &At| (layout.nodes[at].owner, layout.nodes[at].name.as_ref());
        let names = self.tables.names.get_or_init(|| {
            let nodes = (0..layout.len()).filter(|&at| layout.nodes[at].name.is_some());
            let (mut names, hash) = (HashTable::with_capacity(nodes.clone().count()), |at: &At| {
                seed.hash_one(path(at))
            });
            nodes.for_each(|at| _ = names.insert_unique(hash(&at), at, hash));
            names
        });
        let wanted = (owner, Some(name));
        names.find(seed.hash_one(wanted), |at| path(at) == wanted).copied()
    }

    #[inline]
    pub(super) fn are_alike(&mut self, old: At, new: At, likeness: Likeness) -> bool {
        self.old.digest().hash(old, likeness) == self.new.digest().hash(new, likeness)
            && if likeness.is_subtree {
                self.have_equal_subtrees(old, new)
            } else {
                self.old.value(old).is_same(self.new.value(new))
            }
    }

    /// A subtree with a name in it never counts as equal. If both subtrees had that name, they
    /// would already have been matched by name.
    fn have_equal_subtrees(&mut self, old: At, new: At) -> bool {
        let (olds, news) = (&self.old.source.layout.nodes, &self.new.source.layout.nodes);
        if self.different.contains(&(old, new)) {
            return false;
        }
        let differs = |&step: &At| {
            let (a, b) = (&olds[old + step], &news[new + step]);
            a.end - old != b.end - new
                || a.name.is_some()
                || b.name.is_some()
                || !self.old.value(old + step).is_same(self.new.value(new + step))
        };
        let Some(mut step) = (0..news[new].end - new).find(differs) else { return true };
        while step > 0 {
            self.different.insert((old + step, new + step));
            step = news[new + step].parent - new;
        }
        false
    }
}
