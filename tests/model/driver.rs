//! Picks the operations, and gives each to both the tree and the model.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fastrand::Rng;
use tree_core::{Builder, Error, ErrorKind, NodeId, Path, Result, Tree};
use tree_tests::Mirror;

use crate::history::History;
use crate::naive::{Kind, Model, Outcome, Route};
use crate::value::{ALIVE, Injected, PANIC_AFTER, PANICKED_IN_CLONE, Value, inject};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "7", "a name too long to be inline"];

pub(crate) struct Driver {
    pub(crate) rng: Rng,
    pub(crate) model: Model,
    /// Kept from the record of changes, while that is on.
    pub(crate) mirror: Option<Mirror>,
    /// `None` while the history is off.
    pub(crate) history: Option<History>,
    /// The nodes whose value the current top-level transaction has lent for writing.
    pub(crate) lent: Vec<NodeId>,
    /// Every id that there has been.
    ids: Vec<NodeId>,
    seen: HashSet<NodeId>,
    pub(crate) operations: u64,
}

/// Gives the number of operations.
pub(crate) fn run(seed: u64) -> u64 {
    let mut tree = Tree::with_root(Value::new(0));
    let (model, ids) = (Model::new(tree.root()), vec![tree.root()]);
    let mut driver = Driver {
        rng: Rng::with_seed(seed),
        model,
        mirror: None,
        history: None,
        lent: Vec::new(),
        seen: ids.iter().copied().collect(),
        ids,
        operations: 0,
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        for _ in 0..200 {
            let before = driver.model.clone();
            driver.top_level(&mut tree);
            driver.compare(&mut tree, &before);
        }
    }));
    assert!(outcome.is_ok(), "failed with MODEL_SEED={seed}");
    drop(tree);
    assert_eq!(ALIVE.get(), 0);
    driver.operations
}

/// Runs `f`, and gives `None` if it ended in an injected panic.
pub(crate) fn survive<R>(f: impl FnOnce() -> R) -> Option<R> {
    match catch_unwind(AssertUnwindSafe(f)) {
        Ok(result) => Some(result),
        Err(payload) if payload.is::<Injected>() => None,
        Err(payload) => resume_unwind(payload),
    }
}

pub(crate) fn agree<R>(real: Result<R>, expected: Outcome) -> Option<R> {
    assert_eq!(
        real.as_ref().map(|_| ()).map_err(Error::kind),
        expected,
        "{:?}",
        real.as_ref().err()
    );
    real.ok()
}

impl Route {
    fn path(&self) -> Path {
        let start = if self.absolute { Path::root() } else { Path::default() };
        self.names.iter().fold(start, |path, name| path.join(name).unwrap())
    }
}

/// Calls `$call` with `$route` as a path value.
macro_rules! as_path {
    ($route:ident => $call:expr) => {
        match ($route.start, $route.path()) {
            (Some(id), path) => {
                let $route = (id, path);
                $call
            }
            (None, path) => {
                let $route = path.to_string();
                $call
            }
        }
    };
}

impl Driver {
    fn top_level(&mut self, tree: &mut Tree<Value>) {
        let before = self.model.clone();
        match self.rng.u8(..30) {
            0..5 => self.pass(tree),
            5..10 => self.edit(tree),
            10..20 => self.transaction(|body| tree.build(body)),
            20..22 => return self.write_outside(tree),
            _ => return self.use_history(tree),
        }
        let lent = std::mem::take(&mut self.lent);
        if let Some(history) = &mut self.history {
            history.note_transaction(&before, &self.model, &lent);
        }
    }

    /// Runs a build or a mount, which may fail, panic, or panic in a `drop` as it ends.
    pub(crate) fn transaction(
        &mut self,
        start: impl FnOnce(&mut dyn FnMut(&mut Builder<Value>) -> Result<()>) -> Result<()>,
    ) {
        let before = self.begin_transaction();
        let mut succeeded = false;
        survive(|| {
            start(&mut |b| {
                self.block(b);
                succeeded = self.ending();
                if succeeded { Ok(()) } else { Err(Error::other("injected")) }
            })
        });
        self.end_transaction(succeeded, before);
    }

    pub(crate) fn begin_transaction(&mut self) -> (Model, usize) {
        let before = (self.model.clone(), self.lent.len());
        self.model.open(self.model.here(), Kind::Mount);
        before
    }

    /// Decides whether a transaction succeeds.
    pub(crate) fn ending(&mut self) -> bool {
        PANICKED_IN_CLONE.set(false);
        PANIC_AFTER.set((self.rng.u8(..8) == 0).then(|| self.rng.usize(..3)));
        match self.rng.u8(..10) {
            0 => inject(),
            1 | 2 => false,
            _ => true,
        }
    }

    pub(crate) fn end_transaction(&mut self, succeeded: bool, (before, lent): (Model, usize)) {
        PANIC_AFTER.set(None);
        // A commit clones deleted values if both the record and the history need them.
        if succeeded && !PANICKED_IN_CLONE.get() {
            self.model.close();
        } else {
            self.model = before;
            self.lent.truncate(lent);
        }
    }

    fn block(&mut self, b: &mut Builder<Value>) {
        for _ in 0..self.rng.usize(..=8_usize.saturating_sub(self.model.frames.len())) {
            self.operations += 1;
            self.verb(b);
            assert_eq!(b.value().number, self.model.nodes[&self.model.here().node].number);
        }
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is the body of a block")]
    fn nested(&mut self, b: &mut Builder<Value>) -> Result<()> {
        self.block(b);
        self.model.close();
        Ok(())
    }

    fn verb(&mut self, b: &mut Builder<Value>) {
        let route = self.route();
        let is_crowded = self.model.nodes.len() > 60;
        match self.rng.u8(if is_crowded { 7 } else { 0 }..29) {
            0..8 => self.create(b),
            8..12 => {
                let place = self.model.resolve(&route);
                place.iter().for_each(|&place| self.model.open(place, Kind::Block));
                agree(as_path!(route => b.with(route, |b| self.nested(b))), place.map(drop));
            }
            12 => {
                let last = self
                    .model
                    .frames
                    .last()
                    .unwrap()
                    .last
                    .filter(|id| self.model.nodes.contains_key(id));
                last.iter().for_each(|&id| self.model.open(self.model.place(id), Kind::Block));
                agree(
                    b.with_last(|b| self.nested(b)),
                    last.map(drop).ok_or(ErrorKind::NoAnonymousNode),
                );
            }
            13 => {
                self.model.open(self.model.here(), Kind::Anonymous);
                b.anonymous(|b| self.nested(b)).unwrap();
            }
            14 | 15 | 28 => {
                self.transaction(|body| b.mount(body));
                self.compare_values(b);
            }
            16 => {
                let expected = self.model.clear(&route);
                self.remove(expected, || as_path!(route => b.clear(route)));
            }
            17 | 18 => {
                let expected = self.model.delete(&route);
                self.remove(expected, || as_path!(route => b.delete(route)));
            }
            19..22 => {
                let parent = self.route();
                let expected = self.model.move_to(&route, &parent);
                agree(as_path!(route => as_path!(parent => b.move_to(route, parent))), expected);
            }
            22 => {
                assert_eq!(as_path!(route => b.exists(route)), self.model.resolve(&route).is_ok());
            }
            24..28 => self.write(self.model.here().node, |number| b.value_mut().number = number),
            _ if self.rng.u8(..10) == 0 => {
                // A burst that leaves enough holes for the column to be compacted.
                let burst: Vec<_> = (0..150)
                    .map(|_| b.create_named(self.rng.u64(10..), Value::new(0)).unwrap())
                    .collect();
                self.create(b);
                burst.into_iter().for_each(|id| b.delete(id).unwrap());
            }
            _ => {}
        }
    }

    /// Sets the number of `id`. If the `clone` that saves the old value panics, nothing is written.
    /// That panic either ends here or fails the transaction.
    pub(crate) fn write(&mut self, id: NodeId, write: impl FnOnce(u32)) {
        let number = self.rng.u32(..6);
        PANIC_AFTER.set((self.rng.u8(..6) == 0).then_some(0));
        let is_written = survive(|| write(number)).is_some();
        PANIC_AFTER.set(None);
        if is_written {
            self.model.node(id).number = number;
            self.lent.push(id);
        } else if !self.model.frames.is_empty() && self.rng.bool() {
            inject();
        }
    }

    /// Compares every value that the current block can reach.
    fn compare_values(&self, b: &Builder<Value>) {
        for (&id, node) in &self.model.nodes {
            let route = Route { start: Some(id), absolute: false, names: Vec::new() };
            let expected = self.model.resolve(&route).ok().map(|_| node.number);
            assert_eq!(b.get(id).map(|value| value.number), expected);
        }
    }

    /// Runs a `clear` or a `delete`, which must have its whole effect even if a `drop` panics in it.
    fn remove(&mut self, expected: Outcome, verb: impl FnOnce() -> Result<()>) {
        PANIC_AFTER.set((self.rng.u8(..4) == 0).then(|| self.rng.usize(..3)));
        let result = survive(verb);
        PANIC_AFTER.set(None);
        agree(result.unwrap_or(Ok(())), expected);
    }

    fn create(&mut self, b: &mut Builder<Value>) {
        let (name, number, here) = (self.name(), self.rng.u32(..), self.model.here());
        let created = match name {
            Some(name) => b.create_named(name, Value::new(number)),
            None => b.create(Value::new(number)),
        };
        if let Some(id) = agree(created, self.model.may_create(here, name)) {
            self.model.create(id, here, name, number);
            self.remember(id);
            if name.is_none() {
                self.model.frames.last_mut().unwrap().last = Some(id);
            }
        }
    }

    pub(crate) fn remember(&mut self, id: NodeId) {
        assert!(self.seen.insert(id), "{id:?} was given out twice");
        self.ids.push(id);
    }

    pub(crate) fn name(&mut self) -> Option<&'static str> {
        NAMES.get(self.rng.usize(..NAMES.len() + 4)).copied()
    }

    /// Usually a node that is there, and sometimes any that ever was.
    pub(crate) fn id(&mut self) -> NodeId {
        match self.rng.u8(..8) {
            0 => self.ids[self.rng.usize(..self.ids.len())],
            1 | 2 => self.rng.choice(self.model.subtree(self.model.here().node)).unwrap(),
            _ => *self.rng.choice(self.model.nodes.keys()).unwrap(),
        }
    }

    fn route(&mut self) -> Route {
        let start = self.rng.bool().then(|| self.id());
        let count =
            if start.is_some() { self.rng.usize(..4) / 3 } else { self.rng.usize(1..6) / 2 };
        let names = (0..count).map(|_| self.rng.choice(NAMES).unwrap().to_owned()).collect();
        Route { start, absolute: self.rng.u8(..8) == 0, names }
    }

    /// What must hold between builds. `before` is the model as it was after the last one.
    fn compare(&mut self, tree: &mut Tree<Value>, before: &Model) {
        tree_core::__private::verify(tree);
        if let Some(mirror) = &mut self.mirror {
            let removed = mirror.catch_up(tree);
            for id in before.nodes.keys().filter(|id| !self.model.nodes.contains_key(id)) {
                let number = self.model.last_numbers[id];
                assert!(removed.iter().any(|(it, value)| it == id && value.number == number));
            }
            assert!(removed.iter().all(|(id, _)| !self.model.nodes.contains_key(id)));
        }
        self.model.last_numbers.clear();
        match &self.history {
            Some(history) => history.compare(tree, &self.model),
            None => assert_eq!(ALIVE.get(), self.model.nodes.len()),
        }
        self.compare_structure(tree);
    }

    pub(crate) fn compare_structure(&self, tree: &Tree<Value>) {
        let mut live = self.model.subtree(self.model.root);
        assert!(tree.descendants(tree.root()).eq(live[1..].iter().copied()));
        for id in &live {
            let node = &self.model.nodes[id];
            assert_eq!(
                (tree.name(*id), tree.parent(*id), tree[id].number),
                (node.name.as_deref(), node.parent, node.number)
            );
            assert_eq!(
                tree.path_of(*id).map(|path| tree.find(path).unwrap()),
                (node.name.is_some() || *id == tree.root()).then_some(*id)
            );
        }
        for id in self.ids.iter().rev().take(100) {
            assert_eq!(tree.contains(id), live.contains(id));
        }
        assert!(tree.detached().eq(self.model.shelf.keys().copied()));
        let mut iterated: Vec<_> = tree.iter().map(|(id, _)| id).collect();
        iterated.sort_unstable();
        live.sort_unstable();
        assert_eq!((tree.len(), iterated), (live.len(), live));
    }
}
