//! The editor's operations: the naive rules, and the driver's part in picking them.

use tree_core::editor::{Editor, Position};
use tree_core::{Error, ErrorKind, NodeId, Tree};

use crate::driver::{Driver, agree, survive};
use crate::naive::{Anchor, Model, Outcome, refuse};
use crate::value::Value;

impl Model {
    fn movable(&self, id: NodeId) -> Outcome {
        self.live(id)?;
        refuse(id == self.root, ErrorKind::Root)
    }

    fn parent_at(&self, position: Position) -> Outcome<NodeId> {
        match position {
            Position::FirstIn(id) | Position::LastIn(id) => self.live(id).map(|()| id),
            Position::Before(id) | Position::After(id) => {
                self.movable(id).map(|()| self.nodes[&id].parent.unwrap())
            }
            _ => unreachable!(),
        }
    }

    /// Moves `id`, which is the last of its siblings, to `position`.
    fn reorder(&mut self, id: NodeId, position: Position) {
        let siblings = &mut self.node(self.nodes[&id].parent.unwrap()).children;
        siblings.pop();
        let index = |sibling| siblings.iter().position(|&it| it == sibling).unwrap();
        let at = match position {
            Position::FirstIn(_) => 0,
            Position::Before(sibling) => index(sibling),
            Position::After(sibling) => index(sibling) + 1,
            _ => siblings.len(),
        };
        siblings.insert(at, id);
    }

    fn put(&mut self, id: NodeId, position: Position) -> Outcome {
        let parent = self.parent_at(position)?;
        refuse(self.subtree(id).contains(&parent), ErrorKind::Cycle)?;
        if position != Position::Before(id) && position != Position::After(id) {
            self.attach(id, self.place(parent))?;
            self.reorder(id, position);
        }
        Ok(())
    }

    fn rename(&mut self, id: NodeId, name: Option<&str>) -> Outcome {
        self.movable(id)?;
        let mut renamed = self.clone();
        renamed.node(id).name = name.map(str::to_owned);
        let scope = renamed.place(renamed.nodes[&id].parent.unwrap());
        for member in renamed.scope(scope) {
            let first = renamed.nodes[&member].name.as_ref().and_then(|it| renamed.find(scope, it));
            refuse(first.is_some_and(|first| first != member), ErrorKind::DuplicateName)?;
        }
        *self = renamed;
        Ok(())
    }

    fn detach(&mut self, id: NodeId) -> Outcome {
        self.movable(id)?;
        let parent = self.nodes[&id].parent.unwrap();
        let mut siblings = self.nodes[&parent].children.split(|&it| it == id);
        let prev = siblings.next().and_then(<[_]>::last).copied();
        let next = siblings.next().and_then(<[_]>::first).copied();
        self.shelf.insert(id, Anchor { parent, prev, next });
        self.unlink(id);
        Ok(())
    }

    fn anchor(&self, id: NodeId) -> Outcome<Anchor> {
        self.nodes.get(&id).ok_or(ErrorKind::StaleId)?;
        self.shelf.get(&id).copied().ok_or(ErrorKind::Other)
    }

    fn restore_at(&mut self, id: NodeId, position: Position) -> Outcome {
        self.anchor(id)?;
        self.put(id, position)?;
        self.shelf.remove(&id);
        Ok(())
    }

    fn restore(&mut self, id: NodeId) -> Outcome {
        let Anchor { parent, prev, next } = self.anchor(id)?;
        self.live(parent)?;
        let is_there = |it: &NodeId| self.nodes[&parent].children.contains(it);
        let position = match (prev.filter(is_there), next.filter(is_there)) {
            (Some(prev), _) => Position::After(prev),
            _ if prev.is_none() => Position::FirstIn(parent),
            (None, next) => next.map_or(Position::LastIn(parent), Position::Before),
        };
        self.restore_at(id, position)?;
        for (&top, anchor) in self.shelf.iter_mut().filter(|(_, it)| it.parent == parent) {
            anchor.next = if Some(top) == prev { Some(id) } else { anchor.next };
            anchor.prev = if Some(top) == next { Some(id) } else { anchor.prev };
        }
        Ok(())
    }

    fn discard(&mut self, id: NodeId) -> Outcome {
        self.anchor(id)?;
        self.shelf.remove(&id);
        self.remove(id);
        Ok(())
    }
}

impl Driver {
    pub(crate) fn edit(&mut self, tree: &mut Tree<Value>) {
        let before = self.begin_transaction();
        let mut succeeded = false;
        survive(|| {
            tree.edit(|editor| {
                for _ in 0..self.rng.usize(..10) {
                    self.operations += 1;
                    self.editor_operation(editor);
                    self.compare_structure(editor);
                }
                succeeded = self.ending();
                if succeeded { Ok(()) } else { Err(Error::other("injected")) }
            })
        });
        self.end_transaction(succeeded, before);
    }

    fn editor_operation(&mut self, editor: &mut Editor<'_, Value>) {
        let (id, name) = (self.id(), self.name());
        let kinds = [Position::FirstIn, Position::LastIn, Position::Before, Position::After];
        let position = self.rng.choice(kinds).unwrap()(self.id());
        let shelved = self.rng.choice(self.model.shelf.keys()).copied();
        let shelved = shelved.filter(|_| self.rng.u8(..6) > 0).unwrap_or(id);
        let model = &mut self.model;
        let (real, expected) = match self.rng.u8(..19) {
            0..3 => return self.create_at(editor, position, name),
            3 => return self.transaction(|body| editor.build(body)),
            4 | 5 => (editor.restore(shelved), model.restore(shelved)),
            6..9 => (
                editor.move_to(id, position),
                model.movable(id).and_then(|()| model.put(id, position)),
            ),
            9 | 10 => match name {
                Some(name) => (editor.rename(id, name), model.rename(id, Some(name))),
                None => (editor.unname(id), model.rename(id, None)),
            },
            11 => (editor.delete(id), model.movable(id).map(|()| model.remove(id))),
            12 | 13 => (editor.detach(id), model.detach(id)),
            14 => (editor.restore_at(shelved, position), model.restore_at(shelved, position)),
            15..18 => return self.write_by_id(editor, id),
            _ => (editor.discard(shelved), model.discard(shelved)),
        };
        agree(real, expected);
    }

    fn write_by_id(&mut self, editor: &mut Editor<'_, Value>, id: NodeId) {
        if self.model.live(id).is_err() {
            return assert!(editor.get_mut(id).is_none());
        }
        let way = self.rng.u8(..3);
        self.write(id, |number| match way {
            0 => editor[id].number = number,
            1 => editor.get_mut(id).unwrap().number = number,
            _ => editor.get_disjoint_mut([id]).unwrap()[0].number = number,
        });
    }

    fn create_at(&mut self, editor: &mut Editor<'_, Value>, at: Position, name: Option<&str>) {
        let number = self.rng.u32(..);
        let created = match name {
            Some(name) => editor.create_named(at, name, Value::new(number)),
            None => editor.create(at, Value::new(number)),
        };
        let place = self.model.parent_at(at).map(|parent| self.model.place(parent));
        if let Some(id) = agree(created, place.and_then(|place| self.model.may_create(place, name)))
        {
            self.model.create(id, place.unwrap(), name, number);
            self.model.reorder(id, at);
            self.remember(id);
        }
    }
}
