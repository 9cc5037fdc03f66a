//! Creating, moving and renaming. Each change either happens in full or changes nothing.
//!
//! The caller must have a transaction open, and must have checked for the root, cycles and open
//! nodes. The builder's `changes.rs` does that.

use super::column::{Row, Successor};
use super::links::Among;
use super::nodes::{Node, Presence};
use super::recording::Event;
use super::scope::{Place, Scope};
use super::source::{Layout, TOP};
use super::store::Store;
use crate::id::{NodeId, SlabKey};
use crate::name::Name;

/// Why the store did not make a change.
pub(crate) enum Refusal {
    Duplicate(Name),
    Full,
}

impl<T> Store<T> {
    #[inline(always)]
    pub(crate) fn create(
        &mut self,
        parent: Place,
        among: Among,
        name: Option<Name>,
        value: T,
    ) -> Result<NodeId, Refusal> {
        let key = self.nodes.vacant().ok_or(Refusal::Full)?;
        let is_named = name.is_some();
        if let Some(name) = name {
            self.index.insert(parent.scope, name, key).map_err(Refusal::Duplicate)?;
        }
        Ok(self.write_node(key, parent, among, is_named, value))
    }

    /// Creates the nodes of a source below `top`, with clones of `values`, and puts their ids into
    /// `ids` after that of `top`.
    pub(crate) fn create_from_source(
        &mut self,
        top: Place,
        layout: &Layout,
        values: &[T],
        ids: &mut [NodeId],
    ) -> Result<(), Refusal>
    where
        T: Clone,
    {
        let (nodes, values) = (&layout.nodes.0[..ids.len()], &values[..ids.len()]);
        for at in 1..ids.len() {
            let node = &nodes[at];
            let scope =
                if node.owner == TOP { top.scope } else { Scope::of(ids[node.owner as usize].key) };
            let parent = Place { key: ids[node.parent as usize].key, scope };
            ids[at] = match &node.name {
                Some(name) => {
                    self.create(parent, Among::Last, Some(name.clone()), values[at].clone())
                }
                None => self.create(parent, Among::Last, None, values[at].clone()),
            }?;
        }
        Ok(())
    }

    #[inline(always)]
    fn write_node(
        &mut self,
        key: SlabKey,
        at: Place,
        among: Among,
        is_named: bool,
        value: T,
    ) -> NodeId {
        let parent_row = self.addresses.row(at.key);
        let row = self.column.reserve(parent_row, || Successor::of_child(&self.nodes, at.key));
        self.column.fill(row, Row { value, key, parent: Some(at.key), parent_at: parent_row });
        let (prev, next) = self.make_room(key, at.key, among);
        self.nodes.insert(Node {
            parent: Some(at.key),
            first_child: None,
            prev,
            next,
            scope: at.scope,
            mark: self.open.level.new_node(),
            is_named,
            presence: Presence::Live,
        });
        let id = self.addresses.occupy(key, row);
        self.open.journal.created.push(id);
        self.len += 1;
        self.dirty.note_outdated(key);
        self.note(Event::Created, key);
        id
    }

    #[inline]
    pub(crate) fn relink(&mut self, key: SlabKey, to: Place, among: Among) -> Result<(), Refusal> {
        // `unlink` will need the neighbours. Reading them now lets their cache misses overlap with
        // that of the row.
        let Node { parent, prev, next, .. } = self.nodes[key];
        self.touch(prev);
        self.touch(next.unwrap_or(prev));
        self.enter_scope(key, to.scope)?;
        self.unlink(key);
        self.link(key, to.key, among);
        if parent != Some(to.key) {
            self.follow_parent(key);
            self.dirty.note_outdated(key);
        }
        self.note(Event::Moved, key);
        Ok(())
    }

    /// Puts the region of `top` into `scope`, unless a name would clash.
    #[inline]
    pub(super) fn enter_scope(&mut self, top: SlabKey, scope: Scope) -> Result<(), Refusal> {
        if self.scope(top) == scope {
            return Ok(());
        }
        // The region of a named node is only that node, so one insertion into the index checks for
        // a clash.
        if self.nodes[top].is_named
            && let Some(name) = self.take_name(top)
        {
            return match self.index.insert(scope, name, top) {
                Ok(()) => {
                    let node = self.touch(top);
                    (node.scope, node.is_named) = (scope, true);
                    Ok(())
                }
                Err(name) => {
                    self.give_name(top, Some(name.clone()));
                    Err(Refusal::Duplicate(name))
                }
            };
        }
        if let Some(name) = self.clash(top, scope, top) {
            return Err(Refusal::Duplicate(name.clone()));
        }
        self.rescope(top, scope);
        Ok(())
    }

    /// Gives `key` another name or none. If it gains or loses a scope, its children's regions follow.
    pub(crate) fn rename(&mut self, key: SlabKey, name: Option<Name>) -> Result<(), Refusal> {
        if self.name(key) == name.as_ref() {
            return Ok(());
        }
        let (outer, before) = (self.scope(key), self.place(key).scope);
        let clash = match &name {
            // A node below `key` may have this name. That is no clash, because that node is about
            // to move into the new scope of `key`.
            Some(name) => {
                self.find(outer, name.key()).filter(|&it| !self.is_within(it, key)).and(Some(name))
            }
            None => self.children(key).find_map(|child| self.clash(child, outer, key)),
        };
        if let Some(name) = clash {
            return Err(Refusal::Duplicate(name.clone()));
        }
        self.take_name(key);
        let after = if name.is_some() { Scope::of(key) } else { outer };
        let mut child = self.first_child(key).filter(|_| after != before);
        while let Some(top) = child {
            self.rescope(top, after);
            child = self.next_sibling(top);
        }
        self.give_name(key, name);
        // A detached node is reported with its name when it is restored.
        if self.is_live(key) {
            self.note(Event::Renamed, key);
        }
        Ok(())
    }
}
