//! Scopes, which are the namespaces that names live in.

use crate::id::SlabKey;

/// A namespace: that of the root, of a named node, of an open `anonymous` block, or of the top of
/// a detached subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope(u32);

const FIRST_ANONYMOUS: u32 = 1 << 30;
const FIRST_DETACHED: u32 = 1 << 31;

impl Scope {
    pub(crate) const ROOT: Self = Self::of(SlabKey::ROOT);

    #[inline]
    pub(crate) const fn of(owner: SlabKey) -> Self {
        Self(owner.number())
    }

    pub(super) fn of_detached(top: SlabKey) -> Self {
        Self(FIRST_DETACHED + top.number())
    }

    /// Returns the scope of the `anonymous` block that has `depth` others around it.
    pub(super) fn of_anonymous_block(depth: usize) -> Self {
        Self(FIRST_ANONYMOUS + u32::try_from(depth).expect("each open block takes stack"))
    }

    /// The inverse of [`Self::of_anonymous_block`]. For a detached scope it returns a depth that no
    /// block has.
    pub(super) fn anonymous_depth(self) -> Option<usize> {
        Some(self.0.checked_sub(FIRST_ANONYMOUS)? as usize)
    }

    /// Returns the node whose scope this is, if it is a node's.
    #[inline]
    pub(crate) fn owner(self) -> Option<SlabKey> {
        (self.0 < FIRST_ANONYMOUS).then(|| SlabKey::from(self.0))
    }

    #[inline]
    pub(super) fn bits(self) -> u32 {
        self.0
    }
}

/// A node, with the scope that its children go into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) key: SlabKey,
    pub(crate) scope: Scope,
}

impl Place {
    pub(crate) const ROOT: Self = Self::named(SlabKey::ROOT);

    /// Returns the place under the root where the names of the subtree `top` are in a scope of their
    /// own, as they are while it is detached.
    pub(crate) fn apart(top: SlabKey) -> Self {
        Self { key: SlabKey::ROOT, scope: Scope::of_detached(top) }
    }

    #[inline]
    pub(crate) const fn named(key: SlabKey) -> Self {
        Self { key, scope: Scope::of(key) }
    }
}

/// An open `anonymous` block. Its nodes are the children of `host` that come after `older`.
#[derive(Clone, Copy)]
pub(super) struct AnonymousBlock {
    pub(super) host: Place,
    pub(super) older: Option<SlabKey>,
}
