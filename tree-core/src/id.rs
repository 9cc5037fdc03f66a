//! Node ids, and the slots that they point into.

use std::fmt;
use std::num::NonZeroU32;

/// A node's place in the slab. Unlike a [`NodeId`], it is reused once the node is gone.
///
/// It holds the index plus one, so that an absent link costs no space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(NonZeroU32);

impl Slot {
    pub(crate) const ROOT: Self = Self(NonZeroU32::MIN);

    /// How many slots a tree may have. Scopes use the numbers above. Unit tests get a limit that they
    /// can reach.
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

impl From<u32> for Slot {
    #[inline]
    fn from(number: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(number))
    }
}

impl From<Slot> for u32 {
    #[inline]
    fn from(slot: Slot) -> Self {
        slot.number()
    }
}

/// A checked handle to one node, named or anonymous.
///
/// In its own tree an id never refers to another node: once its node is deleted, it is stale for
/// good. It stays valid in a clone or a saved copy of the tree. It means nothing in any other tree, nor
/// in a copy that was made before its node.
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
    pub(crate) slot: Slot,
    /// How many nodes had the slot before this one.
    pub(crate) generation: u32,
}

impl NodeId {
    /// An id that is stale in every tree, since no tree has its slot.
    pub(crate) const NOWHERE: Self = Self::from_bits(u64::MAX);

    /// The id as a number, to keep in a physics body or a save file.
    #[must_use]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.slot.number() as u64
    }

    /// The id that [`to_bits`](Self::to_bits) turned into `bits`.
    ///
    /// Any number is safe to pass, since a tree checks each id that it is given. One that no id gave
    /// may not come back from `to_bits` unchanged.
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "splits the two halves")]
    pub const fn from_bits(bits: u64) -> Self {
        Self {
            slot: Slot(NonZeroU32::MIN.saturating_add(bits as u32)),
            generation: (bits >> 32) as u32,
        }
    }
}

/// The slot and the generation, as in `#3v1`.
impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}v{}", self.slot.number(), self.generation)
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
