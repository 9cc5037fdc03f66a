//! One hash table from a scope and a name to a node, for the whole tree.
//!
//! The table is the only place that holds a name, so a step along a path reads one entry and
//! nothing else. A node finds its own entry by the hash that its row keeps.

use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU32;

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};

use super::scope::Scope;
use crate::id::SlabKey;
use crate::name::{Name, NameKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NameHash(NonZeroU32);

impl NameHash {
    #[inline]
    fn new(seed: &DefaultHashBuilder, scope: Scope, name_key: NameKey<'_>) -> Self {
        let mut hasher = seed.build_hasher();
        name_key.feed(&mut hasher);
        hasher.write_u32(scope.bits());
        Self(NonZeroU32::new((hasher.finish() >> 32) as u32).unwrap_or(NonZeroU32::MIN))
    }

    /// Spreads the hash over 64 bits, because the table uses both the high and the low bits.
    #[inline]
    fn wide(self) -> u64 {
        u64::from(self.0.get()) << 32 | u64::from(self.0.get())
    }
}

#[derive(Clone)]
struct Entry {
    name: Name,
    scope: Scope,
    key: SlabKey,
}

impl Entry {
    fn hash(&self, seed: &DefaultHashBuilder) -> u64 {
        NameHash::new(seed, self.scope, self.name.key()).wide()
    }

    #[inline]
    fn has(&self, scope: Scope, name_key: NameKey<'_>) -> bool {
        self.scope == scope && self.name.is(name_key)
    }
}

#[derive(Clone, Default)]
pub(super) struct NameIndex {
    table: HashTable<Entry>,
    /// Random, because names can come from players and mods.
    seed: DefaultHashBuilder,
}

impl NameIndex {
    pub(super) fn len(&self) -> usize {
        self.table.len()
    }

    pub(super) fn capacity(&self) -> usize {
        self.table.capacity()
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(SlabKey) -> bool) {
        self.table.retain(|entry| keep(entry.key));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit(|entry| entry.hash(&self.seed));
    }

    #[inline(always)]
    pub(super) fn find(&self, scope: Scope, name_key: NameKey<'_>) -> Option<SlabKey> {
        let hash = NameHash::new(&self.seed, scope, name_key).wide();
        // One search for each kind of key, so that the short one is small enough to inline.
        let entry = match name_key {
            NameKey::Short(word) => {
                self.table.find(hash, move |it| it.has(scope, NameKey::Short(word)))
            }
            NameKey::Long(text) => {
                self.table.find(hash, move |it| it.has(scope, NameKey::Long(text)))
            }
        };
        entry.map(|entry| entry.key)
    }

    /// Returns the name as an error if the scope has it already.
    #[inline]
    pub(super) fn insert(
        &mut self,
        scope: Scope,
        name: Name,
        key: SlabKey,
    ) -> Result<NameHash, Name> {
        let name_key = name.key();
        let hash = NameHash::new(&self.seed, scope, name_key);
        let is_same = |entry: &Entry| entry.has(scope, name_key);
        match self.table.entry(hash.wide(), is_same, |entry| entry.hash(&self.seed)) {
            hash_table::Entry::Occupied(_) => Err(name),
            hash_table::Entry::Vacant(vacant) => {
                vacant.insert(Entry { name, scope, key });
                Ok(hash)
            }
        }
    }

    #[inline]
    pub(super) fn name(&self, hash: NameHash, key: SlabKey) -> &Name {
        let entry = self.table.find(hash.wide(), |entry| entry.key == key);
        &entry.expect("a named node is in the index").name
    }

    #[inline]
    pub(super) fn remove(&mut self, hash: NameHash, key: SlabKey) -> Name {
        let entry = self.table.find_entry(hash.wide(), |entry| entry.key == key);
        entry.ok().expect("a named node is in the index").remove().0.name
    }
}
