//! Which scope each node is in, and what it is called there.
//!
//! Every row holds its node's scope, named or not, so that finding it never climbs a chain of
//! anonymous nodes. The price is that an anonymous node that changes scope takes along its
//! *region*: all that is below it, down to and including the first named nodes.

use super::Store;
use super::index::NameHash;
use super::links::Preorder;
use crate::id::Slot;
use crate::name::{Key, Name};

/// A namespace: that of the root, of a named node, of an open `anonymous` block, or of the top of
/// a detached subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope(u32);

const FIRST_FENCE: u32 = 1 << 30;
const FIRST_SHELVED: u32 = 1 << 31;

impl Scope {
    pub(crate) const ROOT: Self = Self::of(Slot::ROOT);

    #[inline]
    pub(crate) const fn of(owner: Slot) -> Self {
        Self(owner.number())
    }

    pub(super) fn shelved(top: Slot) -> Self {
        Self(FIRST_SHELVED + top.number())
    }

    /// The node whose scope this is, if it is a node's.
    #[inline]
    pub(crate) fn owner(self) -> Option<Slot> {
        (self.0 < FIRST_FENCE).then(|| Slot::new(self.0 as usize))
    }

    #[inline]
    pub(super) fn bits(self) -> u32 {
        self.0
    }
}

/// A node, with the scope that its children go into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) slot: Slot,
    pub(crate) scope: Scope,
}

impl Place {
    pub(crate) const ROOT: Self = Self::named(Slot::ROOT);

    #[inline]
    pub(crate) const fn named(slot: Slot) -> Self {
        Self { slot, scope: Scope::of(slot) }
    }
}

/// An open `anonymous` block. Its nodes are the children of `host` that come after `older`.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    host: Place,
    older: Option<Slot>,
}

impl<T> Store<T> {
    #[inline(always)]
    pub(crate) fn find(&self, scope: Scope, key: Key<'_>) -> Option<Slot> {
        self.index.find(scope, key)
    }

    #[inline]
    pub(crate) fn name(&self, slot: Slot) -> Option<&Name> {
        Some(self.index.name(self.row(slot).name?, slot))
    }

    /// The scope that `slot` is in.
    #[inline]
    pub(crate) fn scope(&self, slot: Slot) -> Scope {
        self.row(slot).scope
    }

    #[inline]
    pub(crate) fn place(&self, slot: Slot) -> Place {
        if self.nodes[slot].is_named {
            Place::named(slot)
        } else {
            Place { slot, scope: self.scope(slot) }
        }
    }

    /// The named nodes from the owner of `scope` up to the root, which is left out.
    pub(crate) fn owners(&self, mut scope: Scope) -> impl Iterator<Item = Slot> {
        std::iter::from_fn(move || {
            while let Some(fence) = self.fence(scope) {
                scope = fence.host.scope;
            }
            let owner = scope.owner().filter(|&owner| owner != Slot::ROOT)?;
            scope = self.scope(owner);
            Some(owner)
        })
    }

    /// The nodes in `scope`, in order, each with its name if it has one.
    pub(crate) fn members(&self, scope: Scope) -> impl Iterator<Item = Option<&Name>> {
        let first = match self.fence(scope) {
            Some(fence) => self.first_inside(fence),
            None => scope.owner().and_then(|owner| self.first_child(owner)),
        };
        let children = std::iter::successors(first, |&child| self.next_sibling(child));
        children.flat_map(|child| self.region(child)).map(|slot| self.name(slot))
    }

    fn region(&self, top: Slot) -> impl Iterator<Item = Slot> {
        let mut walk = Preorder::new(top);
        std::iter::from_fn(move || self.next_in_region(&mut walk))
    }

    #[inline]
    pub(super) fn next_in_region(&self, walk: &mut Preorder) -> Option<Slot> {
        let slot = walk.current()?;
        walk.advance(self, !self.nodes[slot].is_named);
        Some(slot)
    }

    /// The first name in the region of `top` that `scope` has already, on a node other than `but`.
    #[inline]
    pub(super) fn clash(&self, top: Slot, scope: Scope, but: Slot) -> Option<&Name> {
        let mut names = self.region(top).filter_map(|slot| self.name(slot));
        names.find(|name| self.find(scope, name.key()).is_some_and(|holder| holder != but))
    }

    /// Puts the region of `top` into `scope`, where none of its names may [clash](Self::clash).
    #[inline]
    pub(super) fn rescope(&mut self, top: Slot, scope: Scope) {
        let mut walk = Preorder::new(top);
        while let Some(slot) = self.next_in_region(&mut walk) {
            let name = self.take_label(slot);
            self.set_label(slot, scope, name);
        }
    }

    /// Takes the name off `slot`, once the journal has its name and scope.
    #[inline]
    pub(super) fn take_label(&mut self, slot: Slot) -> Option<Name> {
        let name = self.unindex(slot);
        self.save_label(slot, name.as_ref());
        name
    }

    #[inline]
    pub(super) fn unindex(&mut self, slot: Slot) -> Option<Name> {
        let node = &mut self.nodes[slot];
        node.is_named = false;
        let hash = self.column[node.row].name.take()?;
        Some(self.index.remove(hash, slot))
    }

    /// Labels a node that has no name. `scope` must not have `name` yet.
    #[inline]
    pub(super) fn set_label(&mut self, slot: Slot, scope: Scope, name: Option<Name>) {
        let hash = name.map(|name| {
            let inserted = self.index.insert(scope, name, slot);
            inserted.ok().expect("the name was checked to be free")
        });
        self.write_label(slot, scope, hash);
    }

    #[inline]
    pub(super) fn write_label(&mut self, slot: Slot, scope: Scope, name: Option<NameHash>) {
        let node = &mut self.nodes[slot];
        let row = &mut self.column[node.row];
        (row.scope, row.name, node.is_named) = (scope, name, name.is_some());
    }

    /// Opens an `anonymous` block on `host`, and gives the place that its verbs start from.
    pub(crate) fn open_fence(&mut self, host: Place) -> Place {
        let number = u32::try_from(self.fences.len()).expect("each open block takes stack");
        self.fences.push(Fence { host, older: self.last_child(host.slot) });
        Place { slot: host.slot, scope: Scope(FIRST_FENCE + number) }
    }

    /// Closes the innermost `anonymous` block, and drops every name that was made in it.
    pub(crate) fn close_fence(&mut self) {
        let Some(fence) = self.fences.pop() else { return };
        let mut child = self.first_inside(fence);
        while let Some(top) = child {
            let mut walk = Preorder::new(top);
            while let Some(slot) = walk.next(self) {
                self.take_label(slot);
                self.set_label(slot, fence.host.scope, None);
            }
            child = self.next_sibling(top);
        }
    }

    fn fence(&self, scope: Scope) -> Option<Fence> {
        self.fences.get(scope.0.checked_sub(FIRST_FENCE)? as usize).copied()
    }

    fn first_inside(&self, fence: Fence) -> Option<Slot> {
        match fence.older {
            Some(older) => self.next_sibling(older),
            None => self.first_child(fence.host.slot),
        }
    }
}
