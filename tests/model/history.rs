//! The history's rules, written with whole snapshots, and the driver's part in using it.

use std::collections::BTreeMap;

use tree_core::{NodeId, Tree};

use crate::driver::{Driver, survive};
use crate::naive::Model;
use crate::value::{ALIVE, PANIC_AFTER, Value};

/// The tree on the other side of a step.
#[derive(Clone)]
struct Step {
    label: String,
    /// Its structure. Its numbers count only for the nodes that the tree lacks.
    snapshot: Model,
    /// The numbers that the step has changed. Any other stays as the game has written it since.
    numbers: BTreeMap<NodeId, u32>,
}

impl Step {
    fn exchange(&mut self, model: &mut Model) {
        for (id, node) in &mut self.snapshot.nodes {
            node.number = model.nodes.get(id).map_or(node.number, |it| it.number);
        }
        std::mem::swap(model, &mut self.snapshot);
        for (id, number) in &mut self.numbers {
            let other = self.snapshot.nodes.get(id).map_or(*number, |it| it.number);
            if let Some(node) = model.nodes.get_mut(id) {
                node.number = *number;
            }
            *number = other;
        }
        let gone = self.snapshot.nodes.iter().filter(|(id, _)| !model.nodes.contains_key(id));
        model.last_numbers = gone.map(|(&id, node)| (id, node.number)).collect();
    }

    /// Keeps the numbers that `before` has for `ids`, unless older ones are kept.
    fn save(&mut self, before: &Model, ids: impl Iterator<Item = NodeId>) {
        for id in ids.filter(|id| self.snapshot.nodes.contains_key(id)) {
            self.numbers.entry(id).or_insert(before.nodes[&id].number);
        }
    }
}

fn has_same_structure(a: &Model, b: &Model) -> bool {
    let shape = |it: &Model| {
        let nodes = it.nodes.iter().map(|(&id, it)| (id, it.name.clone(), it.children.clone()));
        nodes.collect::<Vec<_>>()
    };
    shape(a) == shape(b) && a.shelf == b.shelf
}

#[derive(Default)]
pub(crate) struct History {
    limit: usize,
    /// Both have the nearest step last.
    undo: Vec<Step>,
    redo: Vec<Step>,
    open: Option<Step>,
}

impl History {
    /// Notes a transaction, which has lent the values of `lent` if it succeeded.
    pub(crate) fn note_transaction(&mut self, before: &Model, after: &Model, lent: &[NodeId]) {
        if self.open.is_none() && has_same_structure(before, after) {
            return;
        }
        if self.open.is_none() {
            self.redo.clear();
        }
        if let Some(step) = self.open.as_mut().or(self.undo.last_mut()) {
            let deleted = before.nodes.keys().filter(|id| !after.nodes.contains_key(id));
            step.save(before, lent.iter().chain(deleted).copied());
        }
    }

    fn end_step(&mut self, model: &Model) {
        let Some(mut step) = self.open.take() else { return };
        step.numbers.retain(|id, old| model.nodes.get(id).is_none_or(|it| it.number != *old));
        if !step.numbers.is_empty() || !has_same_structure(&step.snapshot, model) {
            self.undo.push(step);
            self.redo.clear();
            self.trim();
        }
    }

    fn trim(&mut self) {
        while self.undo.len() + self.redo.len() > self.limit {
            if self.undo.is_empty() { &mut self.redo } else { &mut self.undo }.remove(0);
        }
    }

    pub(crate) fn compare(&self, tree: &Tree<Value>, model: &Model) {
        assert!(tree.undo_labels().eq(self.undo.iter().rev().map(|step| &step.label)));
        assert!(tree.redo_labels().eq(self.redo.iter().rev().map(|step| &step.label)));
        if self.undo.is_empty() && self.redo.is_empty() && self.open.is_none() {
            assert_eq!(ALIVE.get(), model.nodes.len(), "a step that has left still holds values");
        }
    }
}

impl Driver {
    /// Writes a value outside any transaction, by index or in a pass.
    pub(crate) fn write_outside(&mut self, tree: &mut Tree<Value>) {
        let (id, before, way) = (self.id(), self.model.clone(), self.rng.u8(..4));
        if !tree.contains(id) || id == tree.root() {
            return;
        }
        self.write(id, |number| match way {
            0 => tree[id].number = number,
            1 => tree.iter_mut().find(|it| it.0 == id).unwrap().1.number = number,
            2 => {
                let set = |it, value: &mut Value| {
                    value.number = if it == id { number } else { value.number };
                    true
                };
                tree.retain(tree.parent(id).unwrap(), set).unwrap_or_default();
            }
            _ => tree.get_disjoint_mut([id]).unwrap()[0].number = number,
        });
        // A pass may have written the value before a later `clone` panicked.
        self.model.node(id).number = tree[id].number;
        self.lent.clear();
        if let Some(step) = self.history.as_mut().and_then(|history| history.open.as_mut()) {
            step.save(&before, [id].into_iter());
        }
    }

    pub(crate) fn use_history(&mut self, tree: &mut Tree<Value>) {
        self.operations += 1;
        let way = self.rng.u8(..50);
        if self.history.is_none() || way == 0 {
            let history = self.history.get_or_insert_default();
            history.limit = self.rng.usize(..8);
            history.trim();
            return tree.start_history(history.limit);
        }
        if way == 1 {
            self.history = None;
            return self.despite_a_panic(|| tree.stop_history());
        }
        if way < 7 {
            return self.cancel(tree);
        }
        // A `drop` that panics may leave a step beyond the limit, which setting the limit removes.
        self.despite_a_panic(|| tree.end_step());
        let history = self.history.as_mut().unwrap();
        tree.start_history(history.limit);
        history.end_step(&self.model);
        match way {
            7..10 => {}
            10..28 => {
                let (label, snapshot) = (self.operations.to_string(), self.model.clone());
                tree.begin_step(&label);
                history.open = Some(Step { label, snapshot, numbers: BTreeMap::new() });
            }
            _ => self.travel(tree, way < 41),
        }
    }

    fn cancel(&mut self, tree: &mut Tree<Value>) {
        self.despite_a_panic(|| tree.cancel_step());
        if let Some(mut step) = self.history.as_mut().unwrap().open.take() {
            step.exchange(&mut self.model);
        }
    }

    fn travel(&mut self, tree: &mut Tree<Value>, is_undo: bool) {
        let mut has_moved = false;
        self.despite_a_panic(|| has_moved = if is_undo { tree.undo() } else { tree.redo() });
        let History { undo, redo, .. } = self.history.as_mut().unwrap();
        let (from, to) = if is_undo { (undo, redo) } else { (redo, undo) };
        assert_eq!(has_moved, !from.is_empty());
        if let Some(mut step) = from.pop() {
            step.exchange(&mut self.model);
            to.push(step);
        }
    }

    /// Runs `action`, and runs it again if the `clone`, `eq` or `drop` of a value has panicked in it.
    fn despite_a_panic(&mut self, mut action: impl FnMut()) {
        PANIC_AFTER.set((self.rng.u8(..4) == 0).then(|| self.rng.usize(..3)));
        let is_done = survive(&mut action).is_some();
        PANIC_AFTER.set(None);
        if !is_done {
            action();
        }
    }
}
