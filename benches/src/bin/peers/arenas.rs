//! The arena crates, each used in the quickest way that its safe API offers.

use tree_core::glam::Affine3A;

use crate::named::Arena;
use crate::scene::{Node, checksum};

/// A depth-first pass that follows links and keeps the world transforms of the ancestors at hand.
/// `visit` updates a node from its parent's transform, and gives its own, its first child and its
/// next sibling.
#[inline]
fn propagate<Id>(
    root: Id,
    mut visit: impl FnMut(Id, &Affine3A) -> (Affine3A, Option<Id>, Option<Id>),
) {
    let mut stack = vec![(Affine3A::IDENTITY, Some(root))];
    while let Some((parent, next)) = stack.last_mut() {
        let Some(id) = next.take() else {
            stack.pop();
            continue;
        };
        let (world, child, sibling) = visit(id, parent);
        *next = sibling;
        if child.is_some() {
            stack.push((world, child));
        }
    }
}

pub struct IndexTree(indextree::Arena<Node>, indextree::NodeId);

impl Arena for IndexTree {
    type Id = indextree::NodeId;

    fn with_capacity(nodes: usize) -> Self {
        let mut arena = indextree::Arena::with_capacity(nodes);
        let root = arena.new_node(Node::default());
        Self(arena, root)
    }

    fn root(&self) -> Self::Id {
        self.1
    }

    fn append(&mut self, parent: Self::Id, node: Node) -> Self::Id {
        parent.append_value(node, &mut self.0)
    }

    fn world(&self, id: Self::Id) -> &Affine3A {
        &self.0[id].get().world
    }

    fn first_child(&self, id: Self::Id) -> Option<Self::Id> {
        self.0[id].first_child()
    }

    fn remove(&mut self, id: Self::Id) {
        id.remove_subtree(&mut self.0);
    }

    fn reparent(&mut self, id: Self::Id, parent: Self::Id) {
        parent.append(id, &mut self.0);
    }

    fn propagate(&mut self) {
        propagate(self.1, |id, parent| {
            let node = &mut self.0[id];
            let value = node.get_mut();
            value.world = *parent * value.local;
            (value.world, node.first_child(), node.next_sibling())
        });
    }

    fn checksum(&mut self) -> u64 {
        self.1.descendants(&self.0).skip(1).map(|id| checksum(self.world(id))).sum()
    }
}

pub struct EgoTree(ego_tree::Tree<Node>);

impl Arena for EgoTree {
    type Id = ego_tree::NodeId;
    const CAN_FREE: bool = false;

    fn with_capacity(nodes: usize) -> Self {
        Self(ego_tree::Tree::with_capacity(Node::default(), nodes))
    }

    fn root(&self) -> Self::Id {
        self.0.root().id()
    }

    fn append(&mut self, parent: Self::Id, node: Node) -> Self::Id {
        self.0.get_mut(parent).unwrap().append(node).id()
    }

    fn world(&self, id: Self::Id) -> &Affine3A {
        &self.0.get(id).unwrap().value().world
    }

    fn first_child(&self, id: Self::Id) -> Option<Self::Id> {
        Some(self.0.get(id)?.first_child()?.id())
    }

    /// The crate cannot free a node, so this only detaches it.
    fn remove(&mut self, id: Self::Id) {
        self.0.get_mut(id).unwrap().detach();
    }

    fn reparent(&mut self, id: Self::Id, parent: Self::Id) {
        self.0.get_mut(parent).unwrap().append_id(id);
    }

    fn propagate(&mut self) {
        propagate(self.root(), |id, parent| {
            let mut node = self.0.get_mut(id).unwrap();
            let value = node.value();
            value.world = *parent * value.local;
            (
                value.world,
                node.first_child().map(|node| node.id()),
                node.next_sibling().map(|node| node.id()),
            )
        });
    }

    fn checksum(&mut self) -> u64 {
        self.0.root().descendants().skip(1).map(|node| checksum(&node.value().world)).sum()
    }
}

pub struct SlabTree(slab_tree::Tree<Node>);

impl Arena for SlabTree {
    type Id = slab_tree::NodeId;
    const CAN_MOVE: bool = false;

    fn with_capacity(nodes: usize) -> Self {
        Self(slab_tree::TreeBuilder::new().with_capacity(nodes).with_root(Node::default()).build())
    }

    fn root(&self) -> Self::Id {
        self.0.root_id().unwrap()
    }

    fn append(&mut self, parent: Self::Id, node: Node) -> Self::Id {
        self.0.get_mut(parent).unwrap().append(node).node_id()
    }

    fn world(&self, id: Self::Id) -> &Affine3A {
        &self.0.get(id).unwrap().data().world
    }

    fn first_child(&self, id: Self::Id) -> Option<Self::Id> {
        Some(self.0.get(id)?.first_child()?.node_id())
    }

    /// Leaf by leaf, which is quicker than one `remove` of the top.
    fn remove(&mut self, id: Self::Id) {
        let mut at = id;
        loop {
            while let Some(child) = self.first_child(at) {
                at = child;
            }
            let parent = self.0.get(at).unwrap().parent().unwrap().node_id();
            self.0.remove(at, slab_tree::RemoveBehavior::OrphanChildren);
            if at == id {
                return;
            }
            at = parent;
        }
    }

    fn reparent(&mut self, _: Self::Id, _: Self::Id) {
        unreachable!("the crate cannot give a node another parent")
    }

    fn propagate(&mut self) {
        propagate(self.root(), |id, parent| {
            let mut node = self.0.get_mut(id).unwrap();
            let value = node.data();
            value.world = *parent * value.local;
            let world = value.world;
            let child = node.first_child().map(|node| node.node_id());
            (world, child, node.next_sibling().map(|node| node.node_id()))
        });
    }

    fn checksum(&mut self) -> u64 {
        let nodes = self.0.root().unwrap().traverse_pre_order();
        nodes.map(|node| checksum(&node.data().world)).sum()
    }
}
