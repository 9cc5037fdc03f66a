//! Creates the nodes that the source has added, and moves those that it has moved.

use std::cell::OnceCell;
use std::sync::Arc;

use hashbrown::HashMap;

use super::matching::match_below;
use super::merge::{Merge, Winner};
use super::reload::{Reload, report};
use super::report::{Skipped, describe};
use crate::editor::Position;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::message;
use crate::storage::{At, Link, LinkKind, PerNode, TOP, own_id};

/// What placing needs to know of the old source's nodes in the tree.
struct OldNodes {
    is_held: PerNode<bool>,
    by_id: OnceCell<HashMap<NodeId, At>>,
}

impl<T: Merge + MapIds> Reload<'_, '_, T> {
    /// Creates and moves the nodes, and gives each node of the new source its id in the tree.
    #[track_caller]
    pub(super) fn place_nodes(&mut self) -> Result<()> {
        let new = &self.plan.new.layout;
        let id =
            |at| self.matching.new[at].old.map_or(own_id(at).to_nowhere(), |it| self.old_id(it));
        self.new_ids = (0..new.len()).map(id).collect();
        let old = OldNodes { is_held: self.held_by_game(), by_id: OnceCell::new() };
        // The ancestors whose children have changed, each with the place for its next child. That
        // is `None` if the ancestor is not in the tree.
        let mut open = Vec::<(At, Option<Position>)>::new();
        for at in 0..new.len() {
            let parent = new.nodes[at].parent;
            if at != TOP && !self.matching.new[parent].has_same_children {
                while open.pop_if(|(open, _)| *open != parent).is_some() {}
                let (_, next) = open.last_mut().expect("the parent comes first");
                if self.place(at, *next, &old)? {
                    *next = Some(Position::After(self.new_id(at)));
                }
            }
            if !self.matching.new[at].has_same_children && new.nodes[at].end > at + 1 {
                open.push((at, self.first_position_in(at)));
            }
        }
        // Only now are all the ids known that a new value may hold.
        let (store, may_hold_ids) = (self.editor.store_mut(), &self.plan.new.content.may_hold_ids);
        for at in
            (0..new.len()).filter(|&at| may_hold_ids[at] && self.matching.new[at].old.is_none())
        {
            if let Ok(key) = store.key(self.new_ids[at as usize]) {
                store.value_mut_unnoted(key).map_ids(&mut |id| Link::game_id(&self.new_ids, id));
            }
        }
        Ok(())
    }

    fn set_new_id(&mut self, at: At, id: NodeId) {
        Arc::make_mut(&mut self.new_ids)[at as usize] = id;
    }

    /// Returns whether the tree has `at` under the parent that the new source gives it.
    fn is_in_place(&self, at: At) -> bool {
        let parent = self.plan.new.layout.nodes[at].parent;
        self.editor.parent(self.new_id(at)) == Some(self.new_id(parent))
    }

    fn first_position_in(&self, parent: At) -> Option<Position> {
        let id = Some(self.new_id(parent)).filter(|&id| self.editor.contains(id))?;
        let mut children = self.plan.new.layout.children(parent);
        let first =
            children.find(|&child| self.matching.new[child].stays && self.is_in_place(child));
        Some(first.map_or(Position::LastIn(id), |first| Position::Before(self.new_id(first))))
    }

    /// Creates or moves the node `at` if needed. Returns whether it is now in place, so that its
    /// next sibling can go after it.
    #[track_caller]
    fn place(&mut self, at: At, position: Option<Position>, old: &OldNodes) -> Result<bool> {
        let (found, parent) = (self.matching.new[at], self.plan.new.layout.nodes[at].parent);
        match (found.old, position) {
            _ if found.stays => Ok(self.is_in_place(at)),
            (Some(before), _) => Ok(self.try_move(before, at, position, old)),
            (None, Some(position)) => self.create(at, position, old),
            (None, None) => {
                if self.matching.new[parent].old.is_some() {
                    report!(
                        self.skipped,
                        Skipped::CreateUnder(self.new_id(parent)),
                        new[at],
                        "creating"
                    );
                }
                Ok(false)
            }
        }
    }

    fn try_move(&mut self, before: At, at: At, position: Option<Position>, old: &OldNodes) -> bool {
        let (id, old_parent) = (self.new_id(at), self.plan.old.layout.nodes[before].parent);
        let is_held = old.is_held[old_parent] && self.matching.old[old_parent].is_none();
        let is_ours = !is_held && self.editor.parent(id) == Some(self.old_id(old_parent));
        let from = self.editor.position(id);
        let is_moved = (is_ours || self.is_in_place(at))
            && position.is_some_and(|to| self.editor.move_to(id, to).is_ok());
        if !is_moved {
            report!(self.skipped, Skipped::Move(id), new[at], "moving");
        } else if self.editor.position(id) != from {
            report!(self.moved, id, new[at]);
        }
        is_moved
    }

    #[track_caller]
    fn create(&mut self, at: At, position: Position, old: &OldNodes) -> Result<bool> {
        let (new, store) = (self.plan.new, self.editor.store());
        let has_names = self.link.kind != LinkKind::NamelessInstance;
        let name = new.layout.nodes[at].name.as_ref().filter(|_| has_names);
        let scope = store.place(self.new_id(new.layout.nodes[at].parent).key).scope;
        if let Some(holder) = name.and_then(|name| store.find(scope, name.key())) {
            return self.meet(at, store.id(holder), position, old);
        }
        let id = self.editor.insert(position, name.cloned(), new.content.values[at].clone())?;
        self.set_new_id(at, id);
        report!(self.created, id, new[at]);
        Ok(true)
    }

    /// Deals with a new node whose path leads to `holder`. If the source has dropped that node, the
    /// two are one.
    #[track_caller]
    fn meet(&mut self, at: At, holder: NodeId, position: Position, old: &OldNodes) -> Result<bool> {
        let by_id = old.by_id.get_or_init(|| self.link.ids.iter().copied().zip(TOP..).collect());
        let dropped = by_id.get(&holder).copied().filter(|&it| self.matching.old[it].is_none());
        let Some(before) = dropped else {
            if self.winner() == Winner::Source {
                return Err(self.name_is_taken(at));
            }
            report!(self.skipped, Skipped::NameTaken(holder), new[at], "creating");
            return Ok(false);
        };
        match_below(self.plan.comparer(), self.matching.to_mut(), before, at);
        for at in at..self.plan.new.layout.nodes[at].end {
            if let Some(before) = self.matching.new[at].old {
                self.set_new_id(at, self.old_id(before));
                self.adopted.push(at);
            }
        }
        Ok(self.try_move(before, at, Some(position), old))
    }

    #[cold]
    #[track_caller]
    fn name_is_taken(&self, at: At) -> Error {
        let node = describe(&self.plan.new.layout, at);
        let top = message::node(self.editor.store(), self.new_id(TOP).key);
        let why = "the game has a node of that name there; rename one of the two";
        Error::new(ErrorKind::DuplicateName, format!("cannot create {node} below {top}: {why}"))
    }
}
