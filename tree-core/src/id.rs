//! Node ids, and the slab keys that they contain.

use std::fmt;
use std::num::NonZeroU32;

/// The key of a node's entry in the slab. Unlike a [`NodeId`], it is reused once the node is gone.
///
/// It holds the index plus one, so that an absent link costs no space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SlabKey(NonZeroU32);

impl SlabKey {
    pub(crate) const ROOT: Self = Self(NonZeroU32::MIN);

    /// How many entries a tree may have. Higher numbers stand for scopes that no node owns, such as
    /// those of `anonymous` blocks. Unit tests get a lower limit, so that they can reach it.
    pub(crate) const LIMIT: usize = if cfg!(test) { 1000 } else { (1 << 30) - 1 };

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "below `LIMIT`")]
    pub(crate) fn new(index: usize) -> Self {
        debug_assert!(index < Self::LIMIT);
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub(crate) const fn number(self) -> u32 {
        self.0.get() - 1
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.number() as usize
    }
}

impl From<u32> for SlabKey {
    #[inline]
    fn from(number: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number))
    }
}

impl From<SlabKey> for u32 {
    #[inline]
    fn from(key: SlabKey) -> Self {
        key.number()
    }
}

/// A checked handle to one node, named or anonymous.
///
/// In its own tree an id never refers to another node. Once its node is deleted, the id is *stale*,
/// unless an [undo](crate::Tree::undo) brings that node back. An id stays valid in a clone or a saved copy of the tree. It means nothing in any
/// other tree, or in a copy that was made before its node was created.
///
/// ```
/// use tree_core::Tree;
///
/// let mut tree = Tree::new();
/// let spark = tree.build(|b| b.create("spark"))?;
/// assert_eq!(tree.get(spark), Some(&"spark"));
///
/// tree.build(|b| b.delete(spark))?;
/// tree.build(|b| b.create("smoke"))?;
/// assert_eq!(tree.get(spark), None);
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub(crate) key: SlabKey,
    /// How many nodes had this key before this one.
    pub(crate) generation: u32,
}

impl NodeId {
    /// The id of every tree's root.
    pub(crate) const ROOT: Self = Self { key: SlabKey::ROOT, generation: 0 };

    /// An id that is stale in every tree, because no tree has its key.
    pub(crate) const NOWHERE: Self = Self::from_bits(u64::MAX);

    /// Returns an id that is stale in every tree. Different ids give different results, so a map
    /// that is keyed by ids keeps its entries.
    #[inline]
    pub(crate) const fn to_nowhere(self) -> Self {
        Self::from_bits(self.to_bits() | 1 << 31)
    }

    /// Returns whether no tree has this id's key.
    #[inline]
    pub(crate) const fn is_nowhere(self) -> bool {
        self.key.number() >= 1 << 31
    }

    /// Reads an id as it prints.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (key, generation) = text.strip_prefix('#')?.split_once('v')?;
        Some(Self { key: key.parse::<u32>().ok()?.into(), generation: generation.parse().ok()? })
    }

    /// Returns the id as a number, to keep in a physics body or a save file.
    ///
    /// ```
    /// let id = tree_core::Tree::<()>::new().root();
    /// let user_data: u64 = id.to_bits();
    /// assert_eq!(tree_core::NodeId::from_bits(user_data), id);
    /// ```
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.key.number() as u64
    }

    /// Returns the id that [`to_bits`](Self::to_bits) turned into `bits`.
    ///
    /// Any number is safe to pass, because a tree checks each id. A number that did not come from
    /// `to_bits` may be changed by a round trip.
    ///
    /// ```
    /// let id = tree_core::Tree::<()>::new().root();
    /// assert_eq!(tree_core::NodeId::from_bits(id.to_bits()), id);
    /// ```
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "splits the two halves")]
    pub const fn from_bits(bits: u64) -> Self {
        Self {
            key: SlabKey(NonZeroU32::MIN.saturating_add(bits as u32)),
            generation: (bits >> 32) as u32,
        }
    }
}

/// Prints the index and the generation, as in `#3v1`.
impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}v{}", self.key.number(), self.generation)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
