//! Each node's note of what the open transactions have saved of it, so that they save it only once.

/// How many of a mark's low bits are [`Part`]s. The limit on mounts leaves room for the level.
const PART_BITS: u16 = 7;
const ALL_PARTS: u16 = (1 << PART_BITS) - 1;

/// A part of a node that is saved apart from its links. Saving one saves the links too, because
/// the node's old mark is among them.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Name = 1,
    Value = 2,
    Anchor = 4,
    /// The node itself was moved. Its links hold all that there is to save.
    Position = 8,
    /// Its link to a source.
    Source = 16,
}

impl From<Part> for Mark {
    #[inline]
    fn from(part: Part) -> Self {
        Self(part as u16)
    }
}

/// How many transactions are open. It is kept shifted, as it stands in a [`Mark`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Level(u16);

impl Level {
    pub(super) const NONE: Self = Self(0);
    pub(super) const OUTERMOST: Self = Self::NONE.inner();

    #[inline]
    pub(super) const fn inner(self) -> Self {
        Self(self.0 + (1 << PART_BITS))
    }

    #[inline]
    pub(super) fn outer(self) -> Self {
        Self(self.0 - (1 << PART_BITS))
    }

    /// Returns the mark of a node whose links this transaction has saved.
    #[inline]
    pub(super) fn saved_links(self) -> Mark {
        Mark(self.0)
    }

    /// Returns the mark of a node that this transaction has created, of which nothing needs saving.
    #[inline]
    pub(super) fn new_node(self) -> Mark {
        Mark(self.0 | ALL_PARTS)
    }
}

/// The innermost open transaction that can restore a node, and the parts that it has saved.
///
/// Each question about a level assumes that no deeper transaction has marked the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark(u16);

impl Mark {
    /// No open transaction has touched the node.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn has_links(self, level: Level) -> bool {
        self.0 >= level.0
    }

    #[inline]
    pub(super) fn has(self, part: Part, level: Level) -> bool {
        self.has_links(level) && self.contains(part)
    }

    /// Like [`has`](Self::has), at whatever level.
    #[inline]
    pub(super) fn contains(self, part: Part) -> bool {
        self.0 & part as u16 != 0
    }

    /// Adds what `other` says, which must be of the same level or of none.
    #[inline]
    pub(super) fn include(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// Returns this mark with `part` if `other` has it.
    #[inline]
    pub(super) fn with_part_of(self, other: Self, part: Part) -> Self {
        Self(self.0 | other.0 & part as u16)
    }

    #[inline]
    pub(super) fn is_new_at(self, level: Level) -> bool {
        self.0 >= level.new_node().0
    }

    /// Notes that `part` is saved. Returns whether it was not before.
    #[inline]
    pub(super) fn add(&mut self, part: Part) -> bool {
        let is_new = !self.contains(part);
        self.0 |= part as u16;
        is_new
    }
}
