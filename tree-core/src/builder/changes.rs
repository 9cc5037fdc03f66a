//! The changes to a tree's structure, each with its rules.
//!
//! They take keys. A verb finds its keys by path and the editor by id, and both then call these.

use std::sync::Arc;

use super::frames::Builder;
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::Name;
use crate::storage::{Among, Layout, PerNode, Place};

/// Where a node goes.
#[derive(Clone, Copy)]
pub(crate) struct Destination {
    pub(crate) parent: Place,
    /// `None` is the end, but lets a node stay where it is if it is a child already.
    pub(crate) among: Option<Among>,
}

impl Destination {
    #[inline]
    pub(crate) fn under(parent: Place) -> Self {
        Self { parent, among: None }
    }

    #[inline]
    pub(crate) fn among(self) -> Among {
        self.among.unwrap_or(Among::Last)
    }
}

impl<T> Builder<T> {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn create_node(
        &mut self,
        to: Destination,
        name: Option<Name>,
        value: T,
    ) -> Result<NodeId> {
        let created = self.store.create(to.parent, to.among(), name, value);
        message::unless_refused(&self.store, to.parent.scope, created)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn delete_node(&mut self, key: SlabKey) -> Result<()> {
        self.not_root("delete", key)?;
        self.not_open("delete", key)?;
        self.store.delete(key);
        Ok(())
    }

    /// Fails if `key` cannot go under `parent`, whatever the names there.
    #[inline]
    #[track_caller]
    pub(crate) fn may_move(&self, key: SlabKey, parent: SlabKey) -> Result<()> {
        self.not_root("move", key)?;
        if self.store.is_within(parent, key) {
            return Err(message::cycle(&self.store, key, parent));
        }
        self.not_open("move", key)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn move_node(&mut self, key: SlabKey, to: Destination) -> Result<()> {
        self.may_move(key, to.parent.key)?;
        let is_there = match to.among {
            Some(among) => self.store.is_at(key, to.parent.key, among),
            None => self.store.parent(key) == Some(to.parent.key),
        };
        if is_there {
            return Ok(());
        }
        let moved = self.store.relink(key, to.parent, to.among());
        message::unless_refused(&self.store, to.parent.scope, moved)
    }

    #[track_caller]
    pub(crate) fn rename_node(&mut self, key: SlabKey, name: Option<Name>) -> Result<()> {
        self.not_root("rename", key)?;
        let renamed = self.store.rename(key, name);
        message::unless_refused(&self.store, self.store.scope(key), renamed)
    }

    #[track_caller]
    pub(crate) fn detach_node(&mut self, key: SlabKey) -> Result<()> {
        self.not_root("detach", key)?;
        self.store.detach(key);
        Ok(())
    }

    /// Puts back the detached subtree of `top`.
    #[track_caller]
    pub(crate) fn restore_node(&mut self, top: SlabKey, to: Destination) -> Result<()> {
        let restored = self.store.restore(top, to.parent, to.among());
        message::unless_refused(&self.store, to.parent.scope, restored)
    }

    /// Creates the nodes of a source below the current node, with clones of `values`. Returns the id
    /// of the current node, followed by theirs.
    #[inline]
    #[track_caller]
    pub(crate) fn create_from_source(
        &mut self,
        layout: &Layout,
        values: &PerNode<T>,
    ) -> Result<Arc<[NodeId]>>
    where
        T: Clone,
    {
        let (top, mut ids) = (
            self.frame().place,
            std::iter::repeat_n(self.id(), values.0.len()).collect::<Arc<[_]>>(),
        );
        let list = Arc::get_mut(&mut ids).expect("it is not shared yet");
        // Only a name in the top's scope can be taken, since the other scopes are new.
        let created = self.store.create_from_source(top, layout, &values.0, list);
        message::unless_refused(&self.store, top.scope, created).map(|()| ids)
    }

    /// Creates a list of nodes that is in depth-first order, and returns their ids. Each comes with
    /// its depth, and those at depth 0 go to `to`, which must be the end if there are several.
    #[inline]
    #[track_caller]
    pub(crate) fn create_nodes(
        &mut self,
        to: Destination,
        nodes: impl Iterator<Item = (usize, Option<Name>, T)>,
    ) -> Result<Vec<NodeId>> {
        let (mut ids, mut ancestors) = (Vec::with_capacity(nodes.size_hint().0), Vec::new());
        for (depth, name, value) in nodes {
            ancestors.truncate(depth);
            let to = ancestors.last().map_or(to, |&key| Destination::under(self.store.place(key)));
            let id = self.create_node(to, name, value)?;
            ancestors.push(id.key);
            ids.push(id);
        }
        Ok(ids)
    }
}
