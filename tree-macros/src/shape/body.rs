//! Builds the graph of a body, and notes what each of its verbs does to that graph.

use std::collections::{BTreeSet, HashMap};

use quote::quote;

use super::graph::{Mount, Mounted, Node, NodeIndex, ROOT, ShapeGraph, Source};
use crate::errors::location;
use crate::syntax::{Action, Body, HoleId, Name, NameKind, Path, Step, Verb, callee, field_ident};

pub(crate) struct Outlined {
    pub(crate) graph: ShapeGraph,
    pub(super) effects: HashMap<HoleId, Effect>,
}

/// What one verb does.
#[derive(Default)]
pub(super) struct Effect {
    /// The node whose scope its block runs in.
    pub(super) opens: NodeIndex,
    pub(super) time: u32,
    pub(super) creates: Option<NodeIndex>,
    /// A node, and an index into its mounts.
    pub(super) mounts: Option<(NodeIndex, usize)>,
    pub(super) removes: Option<NodeIndex>,
    /// A node that may lose any of its children.
    pub(super) clears: Option<NodeIndex>,
    /// Whether it may act on other nodes of the graph than the ones that it names.
    pub(super) is_aliased: bool,
}

/// Where a path leads.
#[derive(Clone, Copy)]
struct Spot {
    node: NodeIndex,
    /// Set after a computed name or a path value. The path may then lead to any node below this
    /// one.
    below: Option<NodeIndex>,
    /// Whether it was reached by a path value, and so may be any node at all.
    is_anywhere: bool,
}

impl Spot {
    fn at(node: NodeIndex) -> Self {
        Self { node, below: None, is_anywhere: false }
    }
}

/// Passes `visit` each verb among `steps`, with the steps of its block. It does not enter those
/// blocks.
pub(super) fn for_each_verb<'a>(steps: &'a [Step], visit: &mut impl FnMut(HoleId, &'a [Step])) {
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

impl Outlined {
    /// `is_existing` says that the root may have names already.
    pub(crate) fn of(body: &Body, is_existing: bool) -> Self {
        let analysed = Self { graph: ShapeGraph::new(), effects: HashMap::new() };
        let mut drawing = Drawing {
            body,
            analysed,
            time: 0,
            open: Vec::new(),
            adds_anywhere: body.is_unreadable,
        };
        drawing.block(&body.steps, Spot::at(ROOT));
        let Drawing { mut analysed, adds_anywhere, .. } = drawing;
        analysed.graph.nodes.iter_mut().for_each(|node| node.is_open |= adds_anywhere);
        analysed.graph.nodes[ROOT].is_open |= is_existing;
        analysed
    }
}

struct Drawing<'a> {
    body: &'a Body,
    analysed: Outlined,
    time: u32,
    /// The nodes of the blocks around the current verb.
    open: Vec<NodeIndex>,
    /// Whether a name may be added to a node that only a path value leads to.
    adds_anywhere: bool,
}

impl Drawing<'_> {
    fn node(&mut self, index: NodeIndex) -> &mut Node {
        &mut self.analysed.graph.nodes[index]
    }

    fn block(&mut self, steps: &[Step], here: Spot) {
        for_each_verb(steps, &mut |id, block| {
            self.time += 1;
            let mut effect = Effect { time: self.time, ..Effect::default() };
            let opened = self.verb(self.body.verb(id), here, &mut effect);
            self.analysed.effects.insert(id, Effect { opens: opened.node, ..effect });
            self.open.push(opened.node);
            self.block(block, opened);
            self.open.pop();
        });
    }

    /// Returns where the verb's block runs.
    fn verb(&mut self, verb: &Verb, here: Spot, effect: &mut Effect) -> Spot {
        match &verb.action {
            Action::Create { name: Some(name), shape, .. } => {
                let node = self.create(here, name, effect);
                self.node(node).origin = self.node(node).origin.take().or(location(name.span));
                if let Some(declared) = shape {
                    self.analysed.graph.declare(node, declared, &verb.conditions, false);
                }
                return Spot { node, ..here };
            }
            Action::With { path, .. } => return self.follow(here, path),
            Action::Anonymous => return Spot::at(self.analysed.graph.add(Node::default())),
            Action::Mount(prefab) => {
                let prefab =
                    callee(prefab, &self.body.items).map_or(Mounted::Unknown, Mounted::Call);
                self.add_to(here, effect, true);
                effect.mounts = Some((here.node, self.mount(here.node, prefab, verb)));
            }
            Action::Clear(path) => {
                let spot = self.follow(here, path);
                self.clear(spot.below.unwrap_or(spot.node), effect);
            }
            Action::Delete(path) => {
                let spot = self.follow(here, path);
                self.remove(spot, effect);
            }
            Action::Move { path, parent, .. } => self.move_to(here, path, parent, effect),
            Action::Exists(path @ Path::Names { names, .. }) => {
                let spot = self.follow(here, path);
                let tested: Vec<_> =
                    self.analysed.graph.lineage(spot.node).take(names.len()).collect();
                tested.into_iter().for_each(|node| self.node(node).is_excused = true);
            }
            Action::Create { .. } | Action::WithLast | Action::Exists(_) => {}
        }
        here
    }

    /// Notes that names arrive at `spot`. Those of a mount may also arrive below it.
    fn add_to(&mut self, spot: Spot, effect: &mut Effect, is_mount: bool) {
        self.adds_anywhere |= spot.is_anywhere;
        effect.is_aliased |= spot.below.is_some();
        // A block's paths are checked from its own node. That misses what reaches the node by
        // another way while the block runs: a mount above it, or a path with other names.
        let graph = &mut self.analysed.graph;
        let way: BTreeSet<_> = graph.lineage(spot.node).collect();
        for &open in self.open.iter().filter(|open| !way.contains(open)) {
            if (is_mount || way.len() >= graph.lineage(open).count())
                && graph.may_overlap(spot.node, open)
            {
                (graph.nodes[open].is_bypassed, effect.is_aliased) = (true, true);
            }
        }
    }

    fn create(&mut self, parent: Spot, name: &Name, effect: &mut Effect) -> NodeIndex {
        self.add_to(parent, effect, false);
        let child = self.child(parent.node, name, name.text().as_deref());
        self.node(child).source = self.node(child).source.max(Source::Created);
        effect.creates = Some(child);
        child
    }

    /// Returns the index of the mount among those of `node`. One prefab is listed once.
    fn mount(&mut self, node: NodeIndex, prefab: Mounted, verb: &Verb) -> usize {
        let text = |Mount { prefab, conditions, .. }: &Mount| match prefab {
            Mounted::Call(path) => Some(quote!(#path #(#conditions)*).to_string()),
            Mounted::Unknown => Some(String::new()),
            Mounted::Declared(_) => None,
        };
        let new = Mount {
            prefab,
            conditions: verb.conditions.clone(),
            time: self.time,
            is_certain: false,
        };
        let (mounts, new_text) = (&mut self.node(node).mounts, text(&new));
        let Some(at) = mounts.iter().position(|old| text(old) == new_text) else {
            mounts.push(new);
            return mounts.len() - 1;
        };
        mounts[at].time = new.time;
        at
    }

    fn clear(&mut self, node: NodeIndex, effect: &mut Effect) {
        self.node(node).cleared = self.time;
        effect.clears = Some(node);
    }

    fn remove(&mut self, spot: Spot, effect: &mut Effect) {
        if let Some(top) = spot.below {
            return self.clear(top, effect);
        }
        self.node(spot.node).removed = self.time;
        effect.removes = Some(spot.node);
    }

    fn move_to(&mut self, here: Spot, path: &Path, parent: &Path, effect: &mut Effect) {
        let (moved, parent) = (self.follow(here, path), self.follow(here, parent));
        self.remove(moved, effect);
        let names = if let Path::Names { names, .. } = path { &names[..] } else { &[] };
        let Some(name) = names.last() else {
            self.add_to(parent, effect, false);
            self.node(parent.node).is_open = true;
            return;
        };
        let arrived = self.create(parent, name, effect);
        // Brackets may reach a node that no shape knows.
        let is_known = moved.below.is_none()
            && names.iter().all(|name| matches!(name.kind, NameKind::Ident(_)));
        self.node(arrived).is_open |= !is_known;
        self.node(arrived).moves.push(moved.node);
    }

    fn child(&mut self, parent: NodeIndex, name: &Name, text: Option<&str>) -> NodeIndex {
        let child = self.analysed.graph.child(parent, text);
        if self.node(child).field.is_none() {
            self.node(child).field = match &name.kind {
                NameKind::Ident(ident) if text.is_some() => Some(ident.clone()),
                _ => text.and_then(|text| field_ident(text, name.span)),
            };
        }
        child
    }

    fn follow(&mut self, here: Spot, path: &Path) -> Spot {
        let Path::Names { root, names, .. } = path else {
            let node = self.analysed.graph.add(Node { is_open: true, ..Node::default() });
            return Spot { node, below: Some(ROOT), is_anywhere: true };
        };
        names.iter().fold(if *root { Spot::at(ROOT) } else { here }, |parent, name| {
            // `npc[17]` is one of the computed names, unless the body has created `17` itself.
            let is_number = |text: &String| {
                text.parse::<i128>().is_ok_and(|number| number.to_string() == *text)
            };
            let is_constant =
                |text: &String| !is_number(text) || self.node(parent.node).named.contains_key(text);
            let text = name.text().filter(is_constant);
            let node = self.child(parent.node, name, text.as_deref());
            // A later path may spell the same name without the brackets.
            self.node(node).is_excused |=
                matches!(name.kind, NameKind::Literal { .. }) && self.node(node).field.is_some();
            Spot { node, below: parent.below.or(text.is_none().then_some(parent.node)), ..parent }
        })
    }
}
