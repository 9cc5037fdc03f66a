//! The scene in any other tree, with one fast hash table from a scope and an owned name to a node.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};
use tree_core::glam::Affine3A;

use crate::scene::{Contender, Node};

/// The hash of a node's entry in the table, or 0. Keeping it is the quickest way to remove a name.
pub type NameHash = u64;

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

struct Entry<Id> {
    scope: Id,
    name: String,
    node: Id,
}

pub struct Named<A: Arena> {
    arena: A,
    names: HashTable<Entry<A::Id>>,
    seed: DefaultHashBuilder,
}

impl<A: Arena> Named<A> {
    fn find(&self, scope: A::Id, name: &str) -> A::Id {
        let hash = self.seed.hash_one((scope, name));
        self.names.find(hash, |entry| entry.scope == scope && entry.name == name).unwrap().node
    }

    fn insert(
        &mut self,
        scope: A::Id,
        name: String,
        place: impl FnOnce(&mut A, NameHash) -> A::Id,
    ) -> A::Id {
        let hash = self.seed.hash_one((scope, name.as_str()));
        let rehash = |entry: &Entry<A::Id>| self.seed.hash_one((entry.scope, entry.name.as_str()));
        let entry =
            self.names.entry(hash, |entry| entry.scope == scope && entry.name == name, rehash);
        let node = place(&mut self.arena, hash);
        entry.insert(Entry { scope, name, node });
        node
    }

    fn add_named(&mut self, scope: A::Id, parent: A::Id, name: &str, x: u32) -> A::Id {
        self.insert(scope, name.to_owned(), |arena, hash| arena.append(parent, Node::at(x), hash))
    }

    fn add(&mut self, parent: A::Id, x: u32) -> A::Id {
        self.arena.append(parent, Node::at(x), 0)
    }

    fn chain<const N: usize>(&mut self, parent: A::Id, xs: [u32; N]) -> A::Id {
        xs.into_iter().fold(parent, |parent, x| self.add(parent, x))
    }

    fn spawn(&mut self, layer: A::Id, id: u32) {
        let npc = self.add_named(layer, layer, itoa::Buffer::new().format(id), id);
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
        self.arena.remove(id, |node, hash| {
            if hash != 0 {
                self.names.find_entry(hash, |entry| entry.node == node).ok().unwrap().remove();
            }
        });
    }

    fn clear(&mut self, id: A::Id) {
        while let Some(child) = self.arena.first_child(id) {
            self.remove(child);
        }
    }

    fn layer(&self, name: &str) -> A::Id {
        self.find(self.arena.root(), name)
    }

    fn left_hand(&self, id: u32) -> A::Id {
        self.find(self.find(self.layer("npc"), itoa::Buffer::new().format(id)), "left_hand")
    }
}

impl<A: Arena> Contender for Named<A> {
    const CAN_MOVE: bool = A::CAN_MOVE;

    fn build(npcs: u32) -> Self {
        let mut scene =
            Self { arena: A::new(), names: HashTable::new(), seed: DefaultHashBuilder::default() };
        let root = scene.arena.root();
        scene.add_named(root, root, "cellar", 1);
        let layer = scene.add_named(root, root, "npc", 2);
        (0..npcs).for_each(|id| scene.spawn(layer, id));
        scene.add_named(root, root, "attic", 3);
        scene
    }

    fn look_up_text(&self, path: &str) -> &Affine3A {
        let names = path.split(['.', '[', ']']).filter(|name| !name.is_empty());
        self.arena.world(names.fold(self.arena.root(), |scope, name| self.find(scope, name)))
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
        self.remove(self.find(layer, itoa::Buffer::new().format(old)));
        self.spawn(layer, new);
    }

    fn move_npc(&mut self, id: u32, from: &str, to: &str) {
        let (from, to, mut digits) = (self.layer(from), self.layer(to), itoa::Buffer::new());
        let name = digits.format(id);
        let entry = self.names.find_entry(self.seed.hash_one((from, name)), |entry| {
            entry.scope == from && entry.name == name
        });
        let Entry { name, node, .. } = entry.ok().unwrap().remove().0;
        self.insert(to, name, |arena, hash| {
            arena.reparent(node, to, hash);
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
