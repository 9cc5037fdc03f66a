//! The scene in any other tree, with the keys that its users would choose: `&'static str` and integers,
//! hashed as an `FxHashMap` does.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use tree_core::glam::Affine3A;

use crate::scene::{Contender, Node};

/// The hash of a node's entry in a table. Keeping it is the quickest way to remove a name.
#[derive(Clone, Copy, Default)]
pub enum NameHash {
    #[default]
    None,
    Word(u64),
    Number(u64),
}

pub trait Arena {
    type Id: Copy + Eq + Hash;
    const CAN_MOVE: bool = true;

    fn new() -> Self;
    fn root(&self) -> Self::Id;
    fn append(&mut self, parent: Self::Id, node: Node, name: NameHash) -> Self::Id;
    fn world(&self, id: Self::Id) -> &Affine3A;
    fn first_child(&self, id: Self::Id) -> Option<Self::Id>;
    /// Passes `forget` each node of the subtree.
    fn remove(&mut self, id: Self::Id, forget: impl FnMut(Self::Id, NameHash));
    fn reparent(&mut self, id: Self::Id, parent: Self::Id, name: NameHash);
    fn propagate(&mut self);
    fn tidy(&mut self) {}
    fn checksum(&mut self) -> u64;
}

/// From a scope and a key to a node.
struct Table<Id, K>(HashTable<(Id, K, Id)>);

impl<Id: Copy + Eq + Hash, K: Copy + Hash> Table<Id, K> {
    #[inline]
    fn find<Q: Hash>(&self, scope: Id, key: Q) -> Id
    where
        K: PartialEq<Q>,
    {
        let hash = FxBuildHasher.hash_one((scope, &key));
        self.0.find(hash, |entry| entry.0 == scope && entry.1 == key).unwrap().2
    }

    #[inline]
    fn insert(&mut self, scope: Id, key: K, place: impl FnOnce(u64) -> Id) -> Id
    where
        K: PartialEq,
    {
        let hash = FxBuildHasher.hash_one((scope, key));
        let rehash = |entry: &(Id, K, Id)| FxBuildHasher.hash_one((entry.0, entry.1));
        let entry = self.0.entry(hash, |entry| entry.0 == scope && entry.1 == key, rehash);
        entry.insert((scope, key, place(hash))).get().2
    }

    #[inline]
    fn remove(&mut self, hash: u64, is_meant: impl Fn(&(Id, K, Id)) -> bool) -> Id {
        self.0.find_entry(hash, is_meant).ok().unwrap().remove().0.2
    }
}

pub struct Named<A: Arena> {
    arena: A,
    words: Table<A::Id, &'static str>,
    numbers: Table<A::Id, u32>,
}

impl<A: Arena> Named<A> {
    fn add_named(&mut self, scope: A::Id, parent: A::Id, name: &'static str, x: u32) -> A::Id {
        let append = |hash| self.arena.append(parent, Node::at(x), NameHash::Word(hash));
        self.words.insert(scope, name, append)
    }

    fn add(&mut self, parent: A::Id, x: u32) -> A::Id {
        self.arena.append(parent, Node::at(x), NameHash::None)
    }

    fn chain<const N: usize>(&mut self, parent: A::Id, xs: [u32; N]) -> A::Id {
        xs.into_iter().fold(parent, |parent, x| self.add(parent, x))
    }

    fn spawn(&mut self, layer: A::Id, id: u32) {
        let append = |hash| self.arena.append(layer, Node::at(id), NameHash::Number(hash));
        let npc = self.numbers.insert(layer, id, append);
        let hips = self.add(npc, 1);
        let spine = self.add(hips, 2);
        self.chain(spine, [3, 4]);
        self.add(spine, 5);
        for hand in ["left_hand", "right_hand"] {
            let arm = self.chain(spine, [6, 7]);
            let hand = self.add_named(npc, arm, hand, 8);
            self.add(hand, 9);
        }
        for _ in 0..2 {
            self.chain(hips, [10, 11, 12]);
        }
    }

    fn remove(&mut self, id: A::Id) {
        self.arena.remove(id, |node, hash| match hash {
            NameHash::None => {}
            NameHash::Word(hash) => _ = self.words.remove(hash, |entry| entry.2 == node),
            NameHash::Number(hash) => _ = self.numbers.remove(hash, |entry| entry.2 == node),
        });
    }

    fn clear(&mut self, id: A::Id) {
        while let Some(child) = self.arena.first_child(id) {
            self.remove(child);
        }
    }

    fn layer(&self, name: &str) -> A::Id {
        self.words.find(self.arena.root(), name)
    }

    fn left_hand(&self, id: u32) -> A::Id {
        self.words.find(self.numbers.find(self.layer("npc"), id), "left_hand")
    }
}

impl<A: Arena> Contender for Named<A> {
    const CAN_MOVE: bool = A::CAN_MOVE;

    fn build(npcs: u32) -> Self {
        let mut scene = Self {
            arena: A::new(),
            words: Table(HashTable::new()),
            numbers: Table(HashTable::new()),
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
            Ok(number) => self.numbers.find(scope, number),
            Err(_) => self.words.find(scope, name),
        }))
    }

    fn look_up(&self, id: u32) -> &Affine3A {
        self.arena.world(self.left_hand(id))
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
        self.remove(self.numbers.find(layer, old));
        self.spawn(layer, new);
    }

    fn move_npc(&mut self, id: u32, from: &str, to: &str) {
        let (from, to) = (self.layer(from), self.layer(to));
        let hash = FxBuildHasher.hash_one((from, id));
        let node = self.numbers.remove(hash, |entry| (entry.0, entry.1) == (from, id));
        self.numbers.insert(to, id, |hash| {
            self.arena.reparent(node, to, NameHash::Number(hash));
            node
        });
    }

    fn delete_everything(&mut self) {
        self.clear(self.arena.root());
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
