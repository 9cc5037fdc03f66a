//! Which scope each node is in, and what it is called there.
//!
//! Every node stores its scope, so that finding the scope never climbs a chain of anonymous nodes.
//! In return, when an anonymous node changes scope, its whole *region* must be updated. A node's
//! region is the node and all that is below it, down to and including the first named nodes.

use super::index::RowHint;
use super::links::Preorder;
use super::mark::Part;
use super::scope::{AnonymousBlock, Place, Scope};
use super::store::Store;
use crate::id::SlabKey;
use crate::name::{Name, NameKey};

impl<T> Store<T> {
    #[inline(always)]
    pub(crate) fn find(&self, scope: Scope, name_key: NameKey<'_>) -> Option<SlabKey> {
        Some(self.index.find(scope, name_key)?.0)
    }

    /// Like [`Self::find`], with what [`Self::fetch`] needs.
    #[inline(always)]
    pub(crate) fn find_with_hint(
        &self,
        scope: Scope,
        name_key: NameKey<'_>,
    ) -> Option<(SlabKey, &RowHint)> {
        self.index.find(scope, name_key)
    }

    /// Starts to load the node's value into the cache.
    ///
    /// In a large tree, the row's number and the row are each a cache miss. With the hint, the
    /// processor waits for both at once.
    #[inline(always)]
    pub(crate) fn fetch(&self, key: SlabKey, hint: &RowHint) {
        let (hinted, row) = (hint.get(), self.addresses.row(key));
        self.column.fetch(hinted);
        if row != hinted {
            hint.set(row);
        }
    }

    pub(crate) fn is_free(&self, scope: Scope, name: &str) -> bool {
        NameKey::new(name).and_then(|name| self.find(scope, name)).is_none()
    }

    #[inline]
    pub(crate) fn name(&self, key: SlabKey) -> Option<&Name> {
        self.index.name(key)
    }

    #[inline]
    pub(crate) fn is_named(&self, key: SlabKey) -> bool {
        self.nodes[key].is_named
    }

    /// Returns the scope that `key` is in.
    #[inline]
    pub(crate) fn scope(&self, key: SlabKey) -> Scope {
        self.nodes[key].scope
    }

    #[inline]
    pub(crate) fn place(&self, key: SlabKey) -> Place {
        if self.nodes[key].is_named {
            Place::named(key)
        } else {
            Place { key, scope: self.scope(key) }
        }
    }

    /// Returns the owner of `scope` and its named ancestors, innermost first. The root is left out.
    pub(crate) fn owners(&self, mut scope: Scope) -> impl Iterator<Item = SlabKey> {
        std::iter::from_fn(move || {
            while let Some(block) = self.anonymous_block(scope) {
                scope = block.host.scope;
            }
            let owner = scope.owner().filter(|&owner| owner != SlabKey::ROOT)?;
            scope = self.scope(owner);
            Some(owner)
        })
    }

    /// Returns the nodes in `scope`, in order.
    pub(crate) fn members(&self, scope: Scope) -> impl Iterator<Item = SlabKey> {
        let first = match self.anonymous_block(scope) {
            Some(block) => self.first_inside(block),
            None => scope.owner().and_then(|owner| self.first_child(owner)),
        };
        let children = std::iter::successors(first, |&child| self.next_sibling(child));
        children.flat_map(|child| self.region(child))
    }

    pub(crate) fn region(&self, top: SlabKey) -> impl Iterator<Item = SlabKey> {
        let mut walk = Preorder::new(top);
        std::iter::from_fn(move || self.next_in_region(&mut walk))
    }

    #[inline]
    fn next_in_region(&self, walk: &mut Preorder) -> Option<SlabKey> {
        let key = walk.current()?;
        walk.advance(self, !self.nodes[key].is_named);
        Some(key)
    }

    /// Returns the first name in the region of `top` that is already in `scope`, on a node other
    /// than `but`.
    #[inline]
    pub(super) fn clash(&self, top: SlabKey, scope: Scope, but: SlabKey) -> Option<&Name> {
        let mut names = self.region(top).filter_map(|key| self.name(key));
        names.find(|name| self.find(scope, name.key()).is_some_and(|holder| holder != but))
    }

    /// Puts the region of `top` into `scope`, where none of its names may [clash](Self::clash).
    #[inline]
    pub(super) fn rescope(&mut self, top: SlabKey, scope: Scope) {
        let mut walk = Preorder::new(top);
        while let Some(key) = self.next_in_region(&mut walk) {
            let name = if self.nodes[key].is_named { self.take_name(key) } else { None };
            self.touch(key).scope = scope;
            self.give_name(key, name);
        }
    }

    /// Takes the name off `key`, and has the journal save it.
    #[inline]
    pub(super) fn take_name(&mut self, key: SlabKey) -> Option<Name> {
        let name = self.unindex(key);
        if self.open.must_save(Part::Name, key, &mut self.nodes[key]) {
            self.open.journal.names.push((key, name.clone()));
        }
        name
    }

    /// Removes the name of `key`, without saving it in the journal.
    #[inline]
    pub(super) fn unindex(&mut self, key: SlabKey) -> Option<Name> {
        self.nodes[key].is_named = false;
        self.index.remove(key)
    }

    /// Names a node that has no name. Its scope must not have `name` yet.
    #[inline]
    pub(super) fn give_name(&mut self, key: SlabKey, name: Option<Name>) {
        if let Some(name) = name {
            let inserted = self.index.insert(self.scope(key), name, key);
            assert!(inserted.is_ok(), "the name was checked to be free");
            self.nodes[key].is_named = true;
        }
    }

    /// Opens an `anonymous` block on `host`, and returns where its verbs start.
    pub(crate) fn open_anonymous(&mut self, host: Place) -> Place {
        let scope = Scope::of_anonymous_block(self.anonymous_blocks.len());
        self.anonymous_blocks.push(AnonymousBlock { host, older: self.last_child(host.key) });
        Place { key: host.key, scope }
    }

    /// Closes the innermost `anonymous` block, and drops every name that was made in it.
    pub(crate) fn close_anonymous(&mut self) {
        let Some(block) = self.anonymous_blocks.pop() else { return };
        let mut child = self.first_inside(block);
        while let Some(top) = child {
            let mut walk = Preorder::new(top);
            while let Some(key) = walk.next(self) {
                self.take_name(key);
                self.touch(key).scope = block.host.scope;
            }
            child = self.next_sibling(top);
        }
    }

    fn anonymous_block(&self, scope: Scope) -> Option<AnonymousBlock> {
        self.anonymous_blocks.get(scope.anonymous_depth()?).copied()
    }

    fn first_inside(&self, block: AnonymousBlock) -> Option<SlabKey> {
        match block.older {
            Some(older) => self.next_sibling(older),
            None => self.first_child(block.host.key),
        }
    }
}
