//! Creates the nodes that the source has added, and moves those that it has moved.

use super::reload::Reload;
use super::report::Skipped;
use super::source::{At, TOP};
use crate::editor::Position;
use crate::error::{Error, ErrorKind, Result};
use crate::message;

impl<T: Clone> Reload<'_, '_, T> {
    /// Creates and moves the nodes, and gives each node of the new source its id in the game's
    /// tree.
    #[track_caller]
    pub(super) fn place_nodes(&mut self) -> Result<()> {
        for at in 0..self.new.len() {
            if let Some(before) = self.matching.new[at].old {
                self.new.nodes[at].id = self.old.nodes[before].id;
            }
        }
        // The ancestors whose children have changed, each with the place for its next child. That
        // is `None` if the ancestor is not in the game's tree.
        let mut open = Vec::<(At, Option<Position>)>::new();
        for at in 0..self.new.len() {
            let parent = self.new.nodes[at].parent;
            if at != TOP && !self.matching.new[parent].has_same_children {
                while open.pop_if(|(open, _)| *open != parent).is_some() {}
                let (_, next) = open.last_mut().expect("the parent comes first");
                if self.place(at, *next)? {
                    *next = Some(Position::After(self.new.nodes[at].id));
                }
            }
            if !self.matching.new[at].has_same_children && self.new.nodes[at].end > at + 1 {
                open.push((at, self.first_position_in(at)));
            }
        }
        Ok(())
    }

    /// Returns whether the game has `at` under the parent that the new source gives it.
    fn is_in_place(&self, at: At) -> bool {
        let node = &self.new.nodes[at];
        self.editor.parent(node.id) == Some(self.new.nodes[node.parent].id)
    }

    fn first_position_in(&self, parent: At) -> Option<Position> {
        let id = Some(self.new.nodes[parent].id).filter(|&id| self.editor.contains(id))?;
        let mut children = self.new.children(parent);
        let first =
            children.find(|&child| self.matching.new[child].stays && self.is_in_place(child));
        Some(first.map_or(Position::LastIn(id), |first| Position::Before(self.new.nodes[first].id)))
    }

    /// Creates or moves the node `at` if needed. Returns whether it is now in place, so that its
    /// next sibling can go after it.
    #[track_caller]
    fn place(&mut self, at: At, position: Option<Position>) -> Result<bool> {
        let found = self.matching.new[at];
        match (found.old, position) {
            _ if found.stays => Ok(self.is_in_place(at)),
            (Some(before), _) => Ok(self.try_move(before, at, position)),
            (None, Some(position)) => self.create(at, position).map(|()| true),
            (None, None) => {
                let parent = self.new.nodes[at].parent;
                if self.matching.new[parent].old.is_some() {
                    let skipped = Skipped::CreateUnder(self.new.nodes[parent].id);
                    self.report
                        .skipped
                        .push(skipped, || format!("creating {}", self.new.describe(at)));
                }
                Ok(false)
            }
        }
    }

    fn try_move(&mut self, before: At, at: At, position: Option<Position>) -> bool {
        let (id, old_parent) =
            (self.new.nodes[at].id, self.old.nodes[self.old.nodes[before].parent].id);
        let is_ours = self.editor.parent(id) == Some(old_parent) || self.is_in_place(at);
        let from = self.editor.position(id);
        let is_moved = is_ours && position.is_some_and(|to| self.editor.move_to(id, to).is_ok());
        if !is_moved {
            self.report
                .skipped
                .push(Skipped::Move(id), || format!("moving {}", self.new.describe(at)));
        } else if self.editor.position(id) != from {
            self.report.moved.push(id, || self.new.describe(at));
        }
        is_moved
    }

    #[track_caller]
    fn create(&mut self, at: At, position: Position) -> Result<()> {
        let (name, value) = (self.new.name(at).cloned(), self.new.value(at));
        let id = match self.editor.insert(position, name, value.clone()) {
            Err(error) if error.kind() == ErrorKind::DuplicateName => {
                self.to_rename.push(at);
                self.editor.create_named(position, format!("\0new node {at}"), value.clone())?
            }
            created => created?,
        };
        self.new.nodes[at].id = id;
        self.report.created.push(id, || self.new.describe(at));
        Ok(())
    }

    /// Replaces each provisional name whose real name is free by now.
    pub(super) fn try_real_names(&mut self) {
        self.to_rename.retain(|&at| {
            self.new
                .name(at)
                .is_some_and(|name| self.editor.rename(self.new.nodes[at].id, name).is_err())
        });
    }

    /// Fails if a provisional name is left, once the dropped nodes are gone.
    #[track_caller]
    pub(super) fn finish_names(&mut self) -> Result<()> {
        self.try_real_names();
        let Some(&at) = self.to_rename.first() else { return Ok(()) };
        let (node, top) =
            (self.new.describe(at), message::node(self.editor.store(), self.new.nodes[TOP].id.key));
        let why = "the game has a node of that name there; rename one of the two";
        Err(Error::new(
            ErrorKind::DuplicateName,
            format!("cannot create {node} below {top}: {why}"),
        ))
    }
}
