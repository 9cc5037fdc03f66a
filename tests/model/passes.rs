//! What the driver does between builds: the engine's passes, cloning and saving.

use std::collections::BTreeSet;

use tree_core::engine::{Flow, Visit};
use tree_core::{Tree, scene};

use crate::driver::{Driver, agree, survive};
use crate::value::{PANIC_AFTER, Value, inject};

impl Driver {
    pub(crate) fn pass(&mut self, tree: &mut Tree<Value>) {
        self.operations += 1;
        match self.rng.u8(..12) {
            0..4 => self.propagate(tree),
            4 => self.walk(tree),
            5 => self.retain(tree),
            // These two end the history, which would then seldom grow long.
            6 | 7 if self.history.is_some() && self.rng.u8(..4) > 0 => tree.shrink_to_fit(),
            6 => self.copy(tree),
            7 => self.save_and_load(tree),
            8 => {
                tree.stop_recording();
                self.mirror = None;
            }
            _ if self.mirror.is_none() => self.mirror = Some(tree_tests::Mirror::of(tree)),
            _ => {}
        }
    }

    fn propagate(&mut self, tree: &mut Tree<Value>) {
        let top = if self.rng.bool() { tree.root() } else { self.id() };
        tree.iter_mut().for_each(|(_, value)| value.sum = 0);
        assert_eq!(tree.iter_mut().count(), tree.len());
        let mut calls = 0;
        let add = |parent: &Value, child: &mut Value| {
            (child.sum, calls) = (parent.sum.wrapping_add(child.number), calls + 1);
        };
        if top == tree.root() {
            tree.propagate(add);
        } else if agree(tree.propagate_from(top, add), self.model.live(top)).is_none() {
            return;
        }
        let below = self.model.subtree(top).into_iter();
        let pairs: Vec<_> = below.filter_map(|id| tree.parent(id).zip(Some(id))).collect();
        assert_eq!(calls, pairs.len());
        for (parent, id) in pairs {
            assert_eq!(tree[id].sum, tree[parent].sum.wrapping_add(tree[id].number));
        }
    }

    fn walk(&mut self, tree: &Tree<Value>) {
        let (top, mut open, mut entered) = (self.id(), Vec::new(), Vec::new());
        let walked = tree.walk(top, |visit, id, value| {
            if visit == Visit::Enter {
                assert!(id == top || open.last() == tree.parent(id).as_ref());
                open.push(id);
                entered.push(id);
            } else {
                assert_eq!(open.pop(), Some(id));
            }
            if value.number % 4 == 1 { Flow::SkipSubtree } else { Flow::Continue }
        });
        if agree(walked, self.model.live(top)).is_some() {
            let subtree = self.model.subtree(top);
            let skipped = subtree.iter().filter(|id| self.model.nodes[id].number % 4 == 1);
            let hidden: BTreeSet<_> =
                skipped.flat_map(|&id| self.model.subtree(id).split_off(1)).collect();
            assert!(
                open.is_empty()
                    && subtree.into_iter().filter(|id| !hidden.contains(id)).eq(entered)
            );
        }
    }

    fn retain(&mut self, tree: &mut Tree<Value>) {
        let (top, mut model) = (self.id(), self.model.clone());
        let retained = survive(|| {
            tree.retain(top, |id, _| match self.rng.u8(..60) {
                0 => inject(),
                1..8 => {
                    model.remove(id);
                    false
                }
                _ => model.nodes.contains_key(&id) || panic!("it is below a deleted node"),
            })
        });
        if let Some(retained) = retained {
            agree(retained, self.model.live(top));
            self.model = model;
        }
    }

    fn copy(&mut self, tree: &mut Tree<Value>) {
        PANIC_AFTER.set(self.rng.bool().then(|| self.rng.usize(..8)));
        let top = self.id();
        if let Some(copy) = survive(|| tree.copy(top)) {
            PANIC_AFTER.set(None);
            if let Some(copy) = agree(copy, self.model.live(top)) {
                let copy = scene!(root = Value::new(0), { mount(&copy) }).unwrap();
                let originals = self.model.subtree(top);
                assert_eq!(copy.len() - 1, originals.len());
                for (new, old) in copy.descendants(copy.root()).zip(originals) {
                    assert_eq!(
                        (copy.name(new), copy[new].number),
                        (tree.name(old), tree[old].number)
                    );
                    assert_eq!(copy.children(new).count(), tree.children(old).count());
                }
            }
        }
        PANIC_AFTER.set(self.rng.bool().then(|| self.rng.usize(..8)));
        let clone = survive(|| tree.clone());
        PANIC_AFTER.set(None);
        *tree = clone.unwrap_or_else(|| tree.clone());
        (self.mirror, self.history) = (None, None);
    }

    fn save_and_load(&mut self, tree: &mut Tree<Value>) {
        *tree = postcard::from_bytes(&postcard::to_stdvec(tree).unwrap()).unwrap();
        (self.mirror, self.history) = (None, None);
    }
}
