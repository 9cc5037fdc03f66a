//! Every name that a body may create, and every shape that it may mount, by where it does so.
//!
//! Branches and deletions make no difference: a shape says that a name is spelt right, not that its
//! node is there.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::Ident;

use super::mount::Mount;
use crate::syntax::{Action, Body, HoleId, Name, NameKind, Path, Step, field_ident};

/// An index into [`Outline::nodes`].
pub(super) type NodeIndex = usize;

pub(super) const ROOT: NodeIndex = 0;

/// Moves copy subtrees, so a long run of them could double the outline again and again.
const MAX_NODES: usize = 100_000;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// The identifier that reaches it, if its name is one.
    pub(super) field: Option<Ident>,
    /// Whether the body creates it. Otherwise the body only reaches it.
    pub(super) is_created: bool,
    /// The node among whose mounts its name is found, unless the body made it from nothing. A move
    /// does not change this.
    pub(super) origin: Option<NodeIndex>,
    /// Whether it is the origin of a node that has been moved.
    pub(super) is_moved_from: bool,
    pub(super) named: BTreeMap<String, NodeIndex>,
    /// Stands for all the children that have computed names.
    pub(super) computed: Option<NodeIndex>,
    pub(super) mounts: Vec<Mount>,
}

pub(super) struct Outline {
    pub(super) nodes: Vec<Node>,
    /// The node whose scope each verb's block runs in.
    pub(super) opened: HashMap<HoleId, NodeIndex>,
}

/// Passes `visit` each verb among `steps` with the steps of its block, but does not enter blocks.
pub(super) fn for_each_verb(steps: &[Step], visit: &mut impl FnMut(HoleId, &[Step])) {
    for step in steps {
        match step {
            Step::Verb(verb, block) => visit(*verb, block),
            Step::Either(branches) => {
                branches.iter().for_each(|branch| for_each_verb(branch, visit));
            }
            Step::Loop { body, .. } | Step::Labelled(_, body) | Step::Configured(body) => {
                for_each_verb(body, visit);
            }
            _ => {}
        }
    }
}

impl Outline {
    pub(super) fn of(body: &Body) -> Self {
        let mut outline = Self { nodes: vec![Node::default()], opened: HashMap::new() };
        outline.block(body, &body.steps, ROOT);
        outline
    }

    /// The child of `parent` that `name` leads to, if the body has been there.
    pub(super) fn find(&self, parent: NodeIndex, name: &Name) -> Option<NodeIndex> {
        let parent = &self.nodes[parent];
        let named = name.text().and_then(|text| parent.named.get(&text).copied());
        named.or(parent.computed.filter(|_| !matches!(name.kind, NameKind::Ident(_))))
    }

    fn block(&mut self, body: &Body, steps: &[Step], here: NodeIndex) {
        for_each_verb(steps, &mut |id, block| {
            let verb = body.verb(id);
            let opened = match &verb.action {
                Action::Create { name: Some(name), .. } => self.create(here, name),
                Action::With { path, .. } => self.follow(here, path),
                Action::Anonymous => self.add(Node::default()),
                Action::Mount(prefab) => {
                    let mounts = &mut self.nodes[here].mounts;
                    let mount = Mount::of(prefab, &verb.conditions, &body.items);
                    mounts.extend(mount.filter(|new| !mounts.iter().any(|old| old.is_same(new))));
                    here
                }
                Action::Move { path: path @ Path::Names { names, .. }, parent } => {
                    let (moved, parent) = (self.follow(here, path), self.follow(here, parent));
                    if let Some(name) = names.last() {
                        let (moved, known) = (self.copy(moved), self.find(parent, name));
                        let origin = known.and_then(|known| self.nodes[known].origin);
                        let arrived = self.create(parent, name);
                        self.nodes[arrived].origin = origin;
                        self.merge(arrived, moved);
                    }
                    here
                }
                _ => here,
            };
            self.opened.insert(id, opened);
            self.block(body, block, opened);
        });
    }

    fn add(&mut self, node: Node) -> NodeIndex {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn create(&mut self, parent: NodeIndex, name: &Name) -> NodeIndex {
        let child = self.child(parent, name, name.text());
        self.nodes[child].is_created = true;
        self.nodes[child].origin = None;
        child
    }

    fn child(&mut self, parent: NodeIndex, name: &Name, text: Option<String>) -> NodeIndex {
        let new = self.nodes.len();
        let origin = Some(parent);
        let parent = &mut self.nodes[parent];
        let child = match &text {
            Some(text) => *parent.named.entry(text.clone()).or_insert(new),
            None => *parent.computed.get_or_insert(new),
        };
        if child == new {
            let field = match &name.kind {
                NameKind::Ident(ident) if text.is_some() => Some(ident.clone()),
                _ => text.and_then(|text| field_ident(&text, name.span)),
            };
            self.add(Node { field, origin, ..Node::default() });
        }
        child
    }

    fn follow(&mut self, here: NodeIndex, path: &Path) -> NodeIndex {
        let Path::Names { root, names, .. } = path else { return self.add(Node::default()) };
        names.iter().fold(if *root { ROOT } else { here }, |parent, name| {
            // `npc[17]` is one of the computed names, unless the body has created `17` itself.
            let text = name.text().filter(|text| text.parse::<i128>().is_err());
            self.find(parent, name).unwrap_or_else(|| self.child(parent, name, text))
        })
    }

    fn copy(&mut self, original: NodeIndex) -> NodeIndex {
        if self.nodes.len() > MAX_NODES {
            return self.add(Node::default());
        }
        let mut copy = Node { is_moved_from: false, ..self.nodes[original].clone() };
        if let Some(origin) = copy.origin {
            self.nodes[origin].is_moved_from = true;
        }
        for child in copy.named.values_mut().chain(&mut copy.computed) {
            *child = self.copy(*child);
        }
        self.add(copy)
    }

    /// Adds what is in `from`, which nothing else refers to, to `into`.
    fn merge(&mut self, into: NodeIndex, from: NodeIndex) {
        let Node { is_created, origin, named, computed, mounts, .. } = self.nodes[from].clone();
        let node = &mut self.nodes[into];
        node.is_created |= is_created;
        // Origins point only to older nodes, so that no shape is defined through itself.
        node.origin = node.origin.or(origin.filter(|&origin| origin < into));
        for mount in mounts {
            node.mounts
                .extend((!node.mounts.iter().any(|old| old.is_same(&mount))).then_some(mount));
        }
        let mut pairs: Vec<_> = named
            .into_iter()
            .map(|(name, child)| (*node.named.entry(name).or_insert(child), child))
            .collect();
        pairs.extend(computed.map(|child| (*node.computed.get_or_insert(child), child)));
        pairs
            .into_iter()
            .filter(|(into, from)| into != from)
            .for_each(|(into, from)| self.merge(into, from));
    }
}
