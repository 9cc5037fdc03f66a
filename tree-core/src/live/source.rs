//! A source: the nodes that one run of a prefab has built, apart from the game's tree.

use std::ops::{Index, IndexMut};

use crate::builder::Prefab;
use crate::error::{Error, ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::map_ids::MapIds;
use crate::message;
use crate::name::Name;
use crate::storage::{Preorder, Store};
use crate::tree::Tree;

/// The number of a node in its source, in depth-first order. So a subtree is a range of numbers.
pub(super) type At = u32;

/// The node that the prefab was mounted on.
pub(super) const TOP: At = 0;

/// The generation of a source's ids. It is far above those of the game's tree, so that an id in a
/// value tells which of the two it belongs to.
const FIRST_GENERATION: u32 = 3 << 30;

/// One item for each node of a source.
#[derive(Clone)]
pub(super) struct PerNode<X>(Vec<X>);

impl<X: Clone> PerNode<X> {
    pub(super) fn new<T>(source: &Source<T>, item: X) -> Self {
        Self(vec![item; source.nodes.0.len()])
    }
}

impl<X> Index<At> for PerNode<X> {
    type Output = X;

    #[inline]
    fn index(&self, at: At) -> &X {
        &self.0[at as usize]
    }
}

impl<X> IndexMut<At> for PerNode<X> {
    #[inline]
    fn index_mut(&mut self, at: At) -> &mut X {
        &mut self.0[at as usize]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    key: SlabKey,
    /// The top is its own parent.
    pub(super) parent: At,
    /// One past the number of the last node in its subtree.
    pub(super) end: At,
    pub(super) is_named: bool,
    /// Its node in the game's tree. [`NodeId::NOWHERE`] if that was never created.
    pub(super) id: NodeId,
}

#[derive(Clone)]
pub(super) struct Source<T> {
    /// Holds the values and names. Its root is the top.
    tree: Tree<T>,
    pub(super) nodes: PerNode<Entry>,
    by_key: Vec<At>,
}

impl<T> Source<T> {
    /// Returns a tree to build a source in.
    pub(super) fn scratch(top: T) -> Tree<T> {
        Tree::from_store(Store::with_generation(FIRST_GENERATION, top))
    }

    /// Runs `prefab` on a node that holds `top`.
    #[track_caller]
    pub(super) fn build(top: T, prefab: impl Prefab<T>) -> Result<Self> {
        let mut tree = Self::scratch(top);
        // A closure for `Tree::build` would hide the caller's line from the prefab's errors.
        let mut builder = tree.builder().guard();
        builder.begin()?;
        prefab.mount_into(&mut builder).map_err(explain)?;
        builder.commit();
        Ok(Self::of(tree, |_| NodeId::NOWHERE))
    }

    /// `game_id` returns the id in the game's tree for each id of `tree`.
    pub(super) fn of(mut tree: Tree<T>, game_id: impl Fn(NodeId) -> NodeId) -> Self {
        tree.shrink_to_fit();
        let (store, mut walk) = (tree.store(), Preorder::new(SlabKey::ROOT));
        let (mut nodes, mut by_key) =
            (Vec::with_capacity(tree.len()), Vec::with_capacity(tree.len()));
        for (at, key) in (0..).zip(std::iter::from_fn(|| walk.next(store))) {
            by_key.resize(by_key.len().max(key.index() + 1), TOP);
            by_key[key.index()] = at;
            let parent = store.parent(key).map_or(TOP, |parent| by_key[parent.index()]);
            let (is_named, id) = (store.is_named(key), game_id(store.id(key)));
            nodes.push(Entry { key, parent, end: at + 1, is_named, id });
        }
        for at in (1..nodes.len()).rev() {
            let Entry { parent, end, .. } = nodes[at];
            nodes[parent as usize].end = end.max(nodes[parent as usize].end);
        }
        Self { tree, nodes: PerNode(nodes), by_key }
    }

    #[inline]
    pub(super) fn len(&self) -> At {
        self.nodes[TOP].end
    }

    #[inline]
    pub(super) fn children(&self, parent: At) -> impl Iterator<Item = At> {
        let inside = move |at| Some(at).filter(|&at| at < self.nodes[parent].end);
        std::iter::successors(inside(parent + 1), move |&child| inside(self.nodes[child].end))
    }

    #[inline]
    pub(super) fn value(&self, at: At) -> &T {
        self.tree.store().value(self.nodes[at].key)
    }

    #[inline]
    pub(super) fn value_mut(&mut self, at: At) -> &mut T {
        self.tree.store_mut().value_mut(self.nodes[at].key)
    }

    #[inline]
    pub(super) fn name(&self, at: At) -> Option<&Name> {
        self.nodes[at].is_named.then(|| self.tree.store().name(self.nodes[at].key))?
    }

    /// Returns the named node, or the top, in whose scope `at` is.
    #[inline]
    pub(super) fn owner(&self, at: At) -> At {
        let owner = self.tree.store().scope(self.nodes[at].key).owner();
        owner.map_or(TOP, |owner| self.by_key[owner.index()])
    }

    #[inline]
    pub(super) fn find(&self, owner: At, name: &Name) -> Option<At> {
        let store = self.tree.store();
        let key = store.find(store.place(self.nodes[owner].key).scope, name.key())?;
        Some(self.by_key[key.index()])
    }

    /// Returns whether the prefab got `id` from its builder.
    #[inline]
    pub(super) fn is_own(id: NodeId) -> bool {
        (FIRST_GENERATION..FIRST_GENERATION + (1 << 20)).contains(&id.generation)
    }

    /// Returns the game's id for one that the prefab got from its builder, and any other id as it is.
    #[inline]
    pub(super) fn game_id(&self, id: NodeId) -> NodeId {
        match self.tree.store().key(id) {
            Ok(key) => self.nodes[self.by_key[key.index()]].id,
            Err(_) if Self::is_own(id) => NodeId::NOWHERE,
            Err(_) => id,
        }
    }

    /// Puts the game's ids into the value of `at`.
    pub(super) fn translate(&mut self, at: At)
    where
        T: Clone + MapIds,
    {
        let mut value = self.value(at).clone();
        value.map_ids(&mut |id| self.game_id(id));
        *self.value_mut(at) = value;
    }

    /// Converts the values. `f` gets the game's ids.
    pub(super) fn map<U>(self, mut f: impl FnMut(NodeId, T) -> U) -> Source<U> {
        let Self { tree, nodes, by_key } = self;
        let tree = tree.map(|id, value| f(nodes[by_key[id.key.index()]].id, value));
        Source { tree, nodes, by_key }
    }

    /// Returns "`house.door`" or "an anonymous node in `house`", with paths that start at the top.
    pub(super) fn describe(&self, at: At) -> String {
        let path = |owner: At| {
            let scope = self.tree.store().place(self.nodes[owner].key).scope;
            message::path_of(self.tree.store(), scope).relative()
        };
        match (at, self.owner(at)) {
            _ if at == TOP || self.nodes[at].is_named => format!("`{}`", path(at)),
            (_, TOP) => "an anonymous node".to_owned(),
            (_, owner) => format!("an anonymous node in `{}`", path(owner)),
        }
    }
}

fn explain(error: Error) -> Error {
    match error.kind() {
        ErrorKind::StaleId => error.with_advice(
            "the prefab of a `Live` is built apart from the game's tree, so it can store the id of \
             a node there but cannot open it",
        ),
        _ => error,
    }
}
