//! One hash table from a scope and a name to a node, for the whole tree.
//!
//! The table is the only place that holds a name, so a step along a path reads one entry and
//! nothing else. A node finds its own entry by its hash, which is kept by key.

use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};

use super::addresses::RowIndex;
use super::scope::Scope;
use crate::id::SlabKey;
use crate::name::{Name, NameKey, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct NameHash(NonZeroU32);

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

/// The row that a node had when a path last led to it. Nothing relies on it being right.
#[derive(Default)]
pub(crate) struct RowHint(AtomicU32);

impl RowHint {
    #[inline]
    pub(super) fn get(&self) -> RowIndex {
        self.0.load(Relaxed)
    }

    #[inline]
    pub(super) fn set(&self, row: RowIndex) {
        self.0.store(row, Relaxed);
    }
}

impl Clone for RowHint {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

#[derive(Clone)]
struct Entry {
    name: Name,
    scope: Scope,
    key: SlabKey,
    row: RowHint,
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
    /// By key, the hash of the node's entry. It is not in the row, so that a deletion reads no row.
    hashes: Vec<Option<NameHash>>,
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
        self.table.retain(|entry| {
            let is_kept = keep(entry.key);
            self.hashes[entry.key.index()].take_if(|_| !is_kept);
            is_kept
        });
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.table.shrink_to_fit(|entry| entry.hash(&self.seed));
        while self.hashes.pop_if(|hash| hash.is_none()).is_some() {}
        self.hashes.shrink_to_fit();
    }

    #[inline(always)]
    pub(super) fn find(&self, scope: Scope, name_key: NameKey<'_>) -> Option<(SlabKey, &RowHint)> {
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
        entry.map(|entry| (entry.key, &entry.row))
    }

    /// Returns the name as an error if the scope has it already.
    #[inline(always)]
    pub(super) fn insert(&mut self, scope: Scope, name: Name, key: SlabKey) -> Result<(), Name> {
        // A short name travels in registers. Through memory it would be written in pieces and read
        // whole, which makes the processor wait for all earlier writes.
        let was_free = match name.key() {
            NameKey::Short(word) => self.insert_short(scope, word, key),
            NameKey::Long(text) => self.insert_long(scope, text, key),
        };
        if was_free { Ok(()) } else { Err(name) }
    }

    #[inline(never)]
    fn insert_short(&mut self, scope: Scope, word: Word, key: SlabKey) -> bool {
        self.insert_key(scope, NameKey::Short(word), key)
    }

    #[inline(never)]
    fn insert_long(&mut self, scope: Scope, text: &str, key: SlabKey) -> bool {
        self.insert_key(scope, NameKey::Long(text), key)
    }

    #[inline(always)]
    fn insert_key(&mut self, scope: Scope, name_key: NameKey<'_>, key: SlabKey) -> bool {
        let hash = NameHash::new(&self.seed, scope, name_key);
        let is_same = |entry: &Entry| entry.has(scope, name_key);
        let hash_table::Entry::Vacant(vacant) =
            self.table.entry(hash.wide(), is_same, |entry| entry.hash(&self.seed))
        else {
            return false;
        };
        vacant.insert(Entry { name: name_key.to_name(), scope, key, row: RowHint::default() });
        if key.index() >= self.hashes.len() {
            self.hashes.resize((key.index() + 1).next_multiple_of(256), None);
        }
        self.hashes[key.index()] = Some(hash);
        true
    }

    #[inline]
    pub(super) fn name(&self, key: SlabKey) -> Option<&Name> {
        let hash = (*self.hashes.get(key.index())?)?;
        Some(&self.table.find(hash.wide(), |entry| entry.key == key)?.name)
    }

    #[inline]
    pub(super) fn remove(&mut self, key: SlabKey) -> Option<Name> {
        let hash = self.hashes.get_mut(key.index())?.take()?;
        Some(self.table.find_entry(hash.wide(), |entry| entry.key == key).ok()?.remove().0.name)
    }
}
