//! Checks that scene code deletes or moves no open node, and stays inside its *boundary*: the scope
//! of the innermost transaction or `anonymous` block.

use super::frames::{Builder, Frame, Kind};
use crate::error::{ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::lookup::Origin;
use crate::message;
use crate::path::Route;
use crate::storage::{Place, Scope};

impl<T> Builder<T> {
    #[inline]
    fn boundary(&self) -> &Frame {
        &self.frames[self.frame().boundary]
    }

    #[inline]
    pub(super) fn origin(&self) -> Origin {
        let boundary = self.boundary();
        Origin {
            here: self.frame().place,
            root: (boundary.kind != Kind::Anonymous).then_some(boundary.place),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn resolve(&mut self, route: Route<'_>) -> Result<Place> {
        if let Some(id) = route.start {
            self.admit(id)?;
        }
        self.origin().resolve(&self.store, route)
    }

    /// Fails if `id` is a node outside the boundary.
    #[track_caller]
    pub(super) fn within_reach(&self, id: NodeId) -> Result<()> {
        let (Ok(key), false) = (self.store.key(id), self.reaches(id)) else { return Ok(()) };
        let boundary = self.boundary();
        let who = match boundary.kind {
            Kind::Anonymous => "an `anonymous` block reaches only what it creates",
            _ => "a prefab reaches only the scope that it is mounted in",
        };
        let why = format!("{who}, {}", message::scope(&self.store, boundary.place.scope));
        Err(message::cannot(&self.store, ErrorKind::Locked, "reach", key, &why))
    }

    /// Like [`within_reach`](Self::within_reach), and remembers the scope for the next id.
    #[track_caller]
    fn admit(&mut self, id: NodeId) -> Result<()> {
        let Ok(key) = self.store.key(id) else { return Ok(()) };
        let boundary = *self.boundary();
        self.within_reach(id)?;
        if boundary.place.scope != Scope::ROOT && key != boundary.place.key {
            // The cache lets code that walks a deep chain by id check one ancestor for each node,
            // and not all of them.
            self.reachable = Some(self.store.scope(key));
        }
        Ok(())
    }

    /// Returns whether `id` is a node inside the boundary.
    pub(super) fn reaches(&self, id: NodeId) -> bool {
        let Ok(key) = self.store.key(id) else { return false };
        let boundary = self.boundary().place;
        if key == boundary.key {
            // Inside `anonymous`, the id of the block's own node is out of reach, because it leads
            // to that node's real scope.
            return self.store.place(key) == boundary;
        }
        if Scope::of(key) == boundary.scope || key == SlabKey::ROOT {
            return false;
        }
        if boundary.scope == Scope::ROOT || Some(Scope::of(key)) == self.reachable {
            return true;
        }
        let mut scope = self.store.scope(key);
        while scope != boundary.scope && Some(scope) != self.reachable {
            match scope.owner() {
                Some(owner) if owner != SlabKey::ROOT => scope = self.store.scope(owner),
                _ => return false,
            }
        }
        true
    }

    #[inline]
    #[track_caller]
    pub(crate) fn not_root(&self, verb: &str, key: SlabKey) -> Result<()> {
        let why = match self.origin().root {
            _ if key == SlabKey::ROOT => "it is the root",
            Some(root) if key == root.key => "it is the root of this mount",
            _ => return Ok(()),
        };
        Err(message::cannot(&self.store, ErrorKind::Root, verb, key, why))
    }

    /// Fails if `key` or a node below it is open.
    #[inline]
    #[track_caller]
    pub(super) fn not_open(&self, verb: &str, key: SlabKey) -> Result<()> {
        match self.open_within(key).next() {
            Some(open) => Err(self.locked(verb, key, open)),
            None => Ok(()),
        }
    }

    #[inline]
    #[track_caller]
    pub(super) fn may_clear(&self, place: Place) -> Result<()> {
        // An open node with no scope of its own cannot be cleared, because code outside the block
        // may have made some of its children.
        let owns_scope = place == Place::named(place.key);
        match self.open_within(place.key).find(|&open| open != place.key || !owns_scope) {
            Some(open) if open == place.key => {
                let why = "it is open, and this block has no named node of its own";
                Err(message::cannot(&self.store, ErrorKind::Locked, "clear", open, why))
            }
            Some(open) => Err(self.locked("clear", place.key, open)),
            None => Ok(()),
        }
    }

    #[inline]
    fn open_within(&self, top: SlabKey) -> impl Iterator<Item = SlabKey> {
        let open = self.frames.iter().map(|frame| frame.place.key);
        open.filter(move |&open| self.store.is_within(open, top))
    }

    #[cold]
    #[track_caller]
    fn locked(&self, verb: &str, key: SlabKey, open: SlabKey) -> crate::Error {
        let who = if open == key { "it".to_owned() } else { message::node(&self.store, open) };
        let why = format!("{who} is open; {verb} it after that block ends");
        message::cannot(&self.store, ErrorKind::Locked, verb, key, &why)
    }
}
