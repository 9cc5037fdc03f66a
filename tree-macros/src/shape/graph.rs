//! The nodes that a body, a model or a `#[shape]` mentions, and what it says of each.
//!
//! Branches and deletions remove no name from a graph. A shape says that a name is spelt right,
//! not that its node is there.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use syn::Type;

use crate::syntax::{Declared, Name, NameKind};

/// An index into [`ShapeGraph::nodes`].
pub(crate) type NodeIndex = usize;

pub(crate) const ROOT: NodeIndex = 0;

/// Most fields become those of `tree-core`'s `Entry`, which explains them.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub(crate) struct Node {
    /// Its parent and its name, which is `None` if it is computed.
    pub(super) place: Option<(NodeIndex, Option<String>)>,
    /// The identifier that reaches it, if its name is one.
    pub(crate) field: Option<Ident>,
    pub(crate) source: Source,
    pub(crate) origin: Option<String>,
    pub(super) named: BTreeMap<String, NodeIndex>,
    pub(super) computed: Option<NodeIndex>,
    pub(super) mounts: Vec<Mount>,
    /// The nodes that were moved here.
    pub(super) moves: Vec<NodeIndex>,
    pub(super) is_open: bool,
    pub(crate) is_broken: bool,
    /// Whether the body says that other code may make it, with `exists` or with brackets.
    pub(super) is_excused: bool,
    /// Whether names may reach it by another way while a block on it runs.
    pub(super) is_bypassed: bool,
    pub(crate) required: u32,
    pub(super) removed: u32,
    pub(super) cleared: u32,
    /// The conditions of the `#[cfg]`s on a field of a `#[shape]`.
    pub(crate) conditions: Vec<TokenStream>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    #[default]
    Reached,
    Created,
    Declared,
}

pub(super) struct Mount {
    pub(super) prefab: Mounted,
    /// The conditions of the `#[cfg]`s around it. Its name need exist only when they hold.
    pub(super) conditions: Vec<TokenStream>,
    pub(super) time: u32,
    pub(super) is_certain: bool,
}

pub(super) enum Mounted {
    /// The `Name` of `mount(Name(…))`, which may or may not have a shape.
    Call(syn::Path),
    /// The `Shape` of `name as Shape`.
    Declared(Type),
    /// Anything else that is mounted.
    Unknown,
}

pub(crate) struct ShapeGraph {
    pub(crate) nodes: Vec<Node>,
}

impl ShapeGraph {
    pub(crate) fn new() -> Self {
        Self { nodes: vec![Node::default()] }
    }

    pub(super) fn add(&mut self, node: Node) -> NodeIndex {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Returns the child of `parent` with this name, or the child for computed names. Adds that
    /// child if it is missing.
    pub(crate) fn child(&mut self, parent: NodeIndex, name: Option<&str>) -> NodeIndex {
        let new = self.nodes.len();
        let child = match name {
            Some(name) => *self.nodes[parent].named.entry(name.to_owned()).or_insert(new),
            None => *self.nodes[parent].computed.get_or_insert(new),
        };
        if child == new {
            self.add(Node { place: Some((parent, name.map(str::to_owned))), ..Node::default() });
        }
        child
    }

    /// Returns the child of `parent` that `name` leads to, if the graph has it.
    pub(super) fn find(&self, parent: NodeIndex, name: &Name) -> Option<NodeIndex> {
        let parent = &self.nodes[parent];
        let named = name.text().and_then(|text| parent.named.get(&text).copied());
        named.or(parent.computed.filter(|_| !matches!(name.kind, NameKind::Ident(_))))
    }

    /// Says what `node` holds. With `is_required`, a tree must have those names too.
    pub(crate) fn declare(
        &mut self,
        mut node: NodeIndex,
        declared: &Declared,
        conditions: &[TokenStream],
        is_required: bool,
    ) {
        self.nodes[node].source = Source::Declared;
        for _ in 0..declared.lists {
            node = self.child(node, None);
            self.nodes[node].source = Source::Declared;
        }
        self.nodes[node].mounts.extend(declared.shape.clone().map(|shape| Mount {
            prefab: Mounted::Declared(shape),
            conditions: conditions.to_vec(),
            time: 1,
            is_certain: is_required,
        }));
    }

    /// Returns `node` and its ancestors, nearest first.
    pub(super) fn lineage(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].place.as_ref()?.0))
    }

    /// Returns whether `node` is below `top`, and is not `top` itself.
    pub(super) fn is_below(&self, node: NodeIndex, top: NodeIndex) -> bool {
        self.lineage(node).skip(1).any(|ancestor| ancestor == top)
    }

    /// Returns whether the paths to two nodes may lead the same way, as far as the shorter one goes.
    pub(super) fn may_overlap(&self, a: NodeIndex, b: NodeIndex) -> bool {
        let [a, b] = [a, b].map(|node| self.lineage(node).collect::<Vec<_>>());
        a.into_iter().rev().zip(b.into_iter().rev()).all(|(a, b)| {
            match (&self.nodes[a].place, &self.nodes[b].place) {
                (Some((_, a)), Some((_, b))) => a == b || a.is_none() || b.is_none(),
                _ => a == b,
            }
        })
    }

    /// Returns, for each node, whether `is_it` holds for it or for a node below it.
    pub(super) fn at_or_below(&self, is_it: impl Fn(&Node) -> bool) -> Vec<bool> {
        let mut found = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            found[index] |= is_it(node);
            if let Some((parent, _)) = node.place {
                found[parent] |= found[index];
            }
        }
        found
    }

    /// Returns, for each node, whether anything is added at or below it.
    pub(super) fn additions(&self) -> Vec<bool> {
        self.at_or_below(|node| node.source > Source::Reached || !node.mounts.is_empty())
    }
}
