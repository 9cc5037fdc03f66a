//! The scene in any other tree, with the keys that its users would choose: `&'static str` and integers,
//! in an `FxHashMap`. The game knows which names an NPC has, so it removes them without a walk.

use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap};
use tree_core::glam::Affine3A;

use crate::scene::{Contender, Node, nodes_for};

const HANDS: [&str; 2] = ["left_hand", "right_hand"];

pub trait Arena {
    type Id: Copy + Eq + Hash;
    const CAN_MOVE: bool = true;
    const CAN_FREE: bool = true;

    fn with_capacity(nodes: usize) -> Self;
    fn root(&self) -> Self::Id;
    fn append(&mut self, parent: Self::Id, node: Node) -> Self::Id;
    fn world(&self, id: Self::Id) -> &Affine3A;
    fn first_child(&self, id: Self::Id) -> Option<Self::Id>;
    fn remove(&mut self, id: Self::Id);
    fn reparent(&mut self, id: Self::Id, parent: Self::Id);
    fn propagate(&mut self);
    fn tidy(&mut self) {}
    fn checksum(&mut self) -> u64;
}

/// The maps lead from a scope and a key to a node.
pub struct Named<A: Arena> {
    arena: A,
    words: FxHashMap<(A::Id, &'static str), A::Id>,
    numbers: FxHashMap<(A::Id, u32), A::Id>,
}

impl<A: Arena> Named<A> {
    fn add_named(&mut self, scope: A::Id, parent: A::Id, name: &'static str, x: u32) -> A::Id {
        let id = self.add(parent, x);
        self.words.insert((scope, name), id);
        id
    }

    fn add(&mut self, parent: A::Id, x: u32) -> A::Id {
        self.arena.append(parent, Node::at(x))
    }

    fn chain<const N: usize>(&mut self, parent: A::Id, xs: [u32; N]) -> A::Id {
        xs.into_iter().fold(parent, |parent, x| self.add(parent, x))
    }

    fn spawn(&mut self, layer: A::Id, id: u32) {
        let npc = self.add(layer, id);
        self.numbers.insert((layer, id), npc);
        let hips = self.add(npc, 1);
        let spine = self.add(hips, 2);
        self.chain(spine, [3, 4]);
        self.add(spine, 5);
        for hand in HANDS {
            let arm = self.chain(spine, [6, 7]);
            let hand = self.add_named(npc, arm, hand, 8);
            self.add(hand, 9);
        }
        for _ in 0..2 {
            self.chain(hips, [10, 11, 12]);
        }
    }

    fn clear(&mut self, id: A::Id) {
        while let Some(child) = self.arena.first_child(id) {
            self.arena.remove(child);
        }
    }

    fn word(&self, scope: A::Id, name: &str) -> A::Id {
        let words: &FxHashMap<(A::Id, &str), A::Id> = &self.words;
        words[&(scope, name)]
    }

    fn layer(&self, name: &str) -> A::Id {
        self.word(self.arena.root(), name)
    }
}

impl<A: Arena> Contender for Named<A> {
    type Id = A::Id;
    const CAN_MOVE: bool = A::CAN_MOVE;
    const CAN_FREE: bool = A::CAN_FREE;

    fn build(npcs: u32, reserves: bool) -> Self {
        let room = |count| if reserves { count } else { 0 };
        let mut scene = Self {
            arena: A::with_capacity(room(nodes_for(npcs))),
            words: FxHashMap::with_capacity_and_hasher(room(2 * npcs as usize + 3), FxBuildHasher),
            numbers: FxHashMap::with_capacity_and_hasher(room(npcs as usize), FxBuildHasher),
        };
        let root = scene.arena.root();
        scene.add_named(root, root, "cellar", 1);
        let layer = scene.add_named(root, root, "npc", 2);
        (0..npcs).for_each(|id| scene.spawn(layer, id));
        scene.add_named(root, root, "attic", 3);
        scene
    }

    fn look_up_text(&self, path: &str) -> &Affine3A {
        let names = path.split(['.', '[', ']']).filter(|name| !name.is_empty());
        self.arena.world(names.fold(self.arena.root(), |scope, name| match name.parse::<u32>() {
            Ok(number) => self.numbers[&(scope, number)],
            Err(_) => self.word(scope, name),
        }))
    }

    fn left_hand(&self, id: u32) -> A::Id {
        self.word(self.numbers[&(self.layer("npc"), id)], "left_hand")
    }

    fn world(&self, id: A::Id) -> &Affine3A {
        self.arena.world(id)
    }

    fn swap_weapon(&mut self, id: u32, weapon: u32) {
        let hand = self.left_hand(id);
        self.clear(hand);
        let grip = self.add(hand, weapon);
        self.add(grip, 1);
        self.add(grip, 2);
    }

    fn respawn(&mut self, old: u32, new: u32) {
        let layer = self.layer("npc");
        let npc = self.numbers.remove(&(layer, old)).unwrap();
        for hand in HANDS {
            self.words.remove(&(npc, hand));
        }
        self.arena.remove(npc);
        self.spawn(layer, new);
    }

    fn move_npc(&mut self, id: u32, from: &str, to: &str) {
        let (from, to) = (self.layer(from), self.layer(to));
        let npc = self.numbers.remove(&(from, id)).unwrap();
        self.numbers.insert((to, id), npc);
        self.arena.reparent(npc, to);
    }

    fn delete_everything(&mut self) {
        self.clear(self.arena.root());
        self.words.clear();
        self.numbers.clear();
    }

    fn propagate(&mut self) {
        self.arena.propagate();
    }

    fn tidy(&mut self) {
        self.arena.tidy();
    }

    fn checksum(&mut self) -> u64 {
        self.arena.checksum()
    }
}
