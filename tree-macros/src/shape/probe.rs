//! Decides which names of a body's paths are checked against a shape, and how strictly.
//!
//! Where a shape has been asked for with `as`, a missing name is an error. Below a `mount` it is one
//! only if the shapes have every name that the scope can have.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Type;

use super::body::{Effect, Outlined, for_each_verb};
use super::graph::{Mounted, NodeIndex, ROOT, ShapeGraph, Source};
use super::lookup::Search;
use super::table::Table;
use super::trail::{Trail, TrailStep};
use super::{clash, completion};
use crate::check::Checked;
use crate::errors::excerpt;
use crate::syntax::{Action, Body, HoleId, Krate, Name, NameKind, Path, Step, push_name, spell};

/// The statements that check a body's paths.
#[derive(Default)]
pub(crate) struct Probes {
    /// For the start of the body.
    pub(crate) prelude: TokenStream,
    /// To put in front of each verb.
    pub(crate) verbs: HashMap<HoleId, TokenStream>,
}

/// What the paths of a body are checked against.
pub(crate) struct Subject<'a> {
    pub(crate) krate: &'a Krate,
    /// The `Shape` of `tree as Shape`.
    pub(crate) shape: Option<&'a Type>,
    /// The table of the body's graph, if a prefab's shape has defined it.
    pub(crate) table: Option<TokenStream>,
}

/// Where a block runs, or a path has led.
#[derive(Clone)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
struct Position<'a> {
    trail: Trail<'a>,
    /// The trails that check the first names of this path, if the path has led to a fresh node.
    earlier: Vec<Trail<'a>>,
    /// `None` in `path!`, which has no graph.
    node: Option<NodeIndex>,
    /// The path from the root.
    text: String,
    is_strict: bool,
    /// Whether a mount or a move on the trail may have brought names that the checker cannot see.
    has_mounts: bool,
    /// Whether the body says that other code may make a node on the way here.
    is_excused: bool,
    /// Whether the way here has a computed name, which may lead to another node each time.
    is_computed: bool,
}

impl<'a> Position<'a> {
    fn start(node: NodeIndex, shape: Option<&'a Type>, text: String) -> Self {
        let trail = Trail { start: node, shape, hops: Vec::new() };
        Self {
            trail,
            earlier: Vec::new(),
            node: Some(node),
            text,
            is_strict: shape.is_some(),
            has_mounts: false,
            is_excused: false,
            is_computed: false,
        }
    }
}

pub(crate) fn probe_path(shape: &Type, path: &Path, krate: &Krate) -> TokenStream {
    let analysed = Outlined { graph: ShapeGraph::new(), effects: HashMap::new() };
    let (private, subject) =
        (quote!(#krate::__private), Subject { krate, shape: Some(shape), table: None });
    let mut prober = Prober::new(&analysed, &subject, &private);
    let names = if let Path::Names { names, .. } = path { &names[..] } else { &[] };
    let end = prober.follow(Position::start(ROOT, Some(shape), String::new()), names);
    prober.code(&end.trail)
}

pub(crate) fn probe_body(
    body: &Body,
    analysed: &Outlined,
    subject: &Subject<'_>,
    checked: &Checked,
) -> Probes {
    let (krate, root) = (subject.krate, Position::start(ROOT, subject.shape, String::new()));
    let private = quote!(#krate::__private);
    let mut walker = Walker {
        prober: Prober::new(analysed, subject, &private),
        body,
        rejected: &checked.rejected,
        probes: Probes::default(),
    };
    walker.steps(&body.steps, &root, Some(&root));
    let Walker { mut prober, mut probes, .. } = walker;
    if !completion::is_for_an_editor() {
        let mount_of = |verb| {
            let (node, mount) = analysed.effects[&verb].mounts.expect("the verb is a mount");
            (prober.table.entry_of(node).expect("a node with a mount has an entry"), mount)
        };
        let (events, constants) = clash::checks(body, checked, (&prober.own(), &private), mount_of);
        prober.needs_table |= !constants.is_empty();
        probes.prelude = events;
        for (verb, constant) in constants {
            probes.verbs.entry(verb).or_default().extend(constant);
        }
    }
    let is_declared = analysed.graph.nodes.iter().any(|node| node.source == Source::Declared);
    if subject.table.is_none() && (prober.needs_table || is_declared) {
        let search =
            |node| if prober.strict.contains(&node) { Search::Scopes } else { Search::Module };
        let table = prober.table.to_tokens(("", Span::call_site()), search);
        probes.prelude.extend(quote!(static __TREE_CORE_TABLE: #private::Table = #table;));
    }
    probes
}

/// Follows paths.
struct Prober<'a> {
    analysed: &'a Outlined,
    subject: &'a Subject<'a>,
    private: &'a TokenStream,
    table: Table<'a>,
    needs_table: bool,
    /// The nodes in whose scopes a shape has been asked for.
    strict: BTreeSet<NodeIndex>,
    /// The *fresh* nodes: the body is certain to have created them, and the graph has every name in
    /// their scopes.
    fresh: BTreeSet<NodeIndex>,
}

impl<'a> Prober<'a> {
    fn new(analysed: &'a Outlined, subject: &'a Subject<'a>, private: &'a TokenStream) -> Self {
        let table = Table::of(&analysed.graph, private);
        Self {
            analysed,
            subject,
            private,
            table,
            needs_table: false,
            strict: BTreeSet::new(),
            fresh: BTreeSet::new(),
        }
    }

    fn follow(&mut self, mut at: Position<'a>, names: &'a [Name]) -> Position<'a> {
        let graph = &self.analysed.graph;
        for name in names {
            if let Some(node) = at.node {
                let is_shaped = |prefab| !matches!(prefab, &Mounted::Unknown);
                at.has_mounts |=
                    graph.nodes[node].mounts.iter().any(|mount| is_shaped(&mount.prefab));
                at.has_mounts |= !graph.nodes[node].moves.is_empty();
                self.strict.extend(at.is_strict.then_some(node));
            }
            let child = at.node.and_then(|node| graph.find(node, name));
            let is_word = matches!(name.kind, NameKind::Ident(_)) && name.text().is_some();
            let source = child.map_or(Source::Reached, |child| graph.nodes[child].source);
            at.is_excused |= child.is_some_and(|child| graph.nodes[child].is_excused);
            // A node that the body has created is not the node that the shape describes.
            let is_constant =
                |child: NodeIndex| matches!(graph.nodes[child].place, Some((_, Some(_))));
            let is_own = source > Source::Reached && child.is_some_and(is_constant);
            let is_checked = is_word
                && source == Source::Reached
                && (at.is_strict || (at.has_mounts && !at.is_excused));
            let scope = if at.text.is_empty() { "root" } else { &at.text };
            at.trail.hops.push(TrailStep {
                name,
                is_listed: is_word || is_own,
                is_strict: at.is_strict,
                checked_in: is_checked.then(|| scope.to_owned()),
            });
            at.node = child;
            at.is_computed |= !child.is_some_and(is_constant);
            push(&mut at.text, name);
            if is_own || source == Source::Declared {
                at.is_strict = source == Source::Declared;
            }
            let is_fresh = |child: &_| is_own && !at.is_computed && self.fresh.contains(child);
            if let Some(child) = child.filter(is_fresh) {
                let before = std::mem::replace(
                    &mut at.trail,
                    Trail { start: child, shape: None, hops: Vec::new() },
                );
                at.earlier.extend(Some(before).filter(Trail::is_checked));
            }
        }
        at
    }

    /// Returns an expression for the body's table.
    fn own(&self) -> TokenStream {
        self.subject.table.clone().unwrap_or_else(|| quote!(&__TREE_CORE_TABLE))
    }

    fn code(&mut self, trail: &Trail<'_>) -> TokenStream {
        // An editor uses the first token that has a name's span, so the walk is left out for
        // editors.
        if completion::is_for_an_editor() {
            let (start, names) =
                ((&self.analysed.graph, Some(trail.start)), trail.hops.iter().map(|hop| hop.name));
            return completion::follow(start, trail.shape, names, self.private);
        }
        let own = self.own();
        let entry = self.table.entry_of(trail.start).filter(|_| self.table.adds(trail.start));
        self.needs_table |= entry.is_some();
        trail.to_tokens(entry.map(|entry| (&own, entry)), self.subject.krate)
    }

    /// Forgets the fresh nodes that this verb may change in a way that the graph does not show.
    fn forget(&mut self, effect: &Effect) {
        let graph = &self.analysed.graph;
        let tops = [effect.mounts.map(|(node, _)| node), effect.clears, effect.removes];
        for top in tops.into_iter().flatten() {
            self.fresh.retain(|&node| !graph.is_below(node, top) && Some(node) != effect.removes);
        }
        if effect.is_aliased {
            self.fresh.clear();
        }
    }
}

fn push(path: &mut String, name: &Name) {
    match name.text() {
        Some(text) => push_name(path, &text),
        None => path.push_str(&spell(false, [name])),
    }
}

/// Goes through a body's verbs.
struct Walker<'a> {
    prober: Prober<'a>,
    body: &'a Body,
    rejected: &'a BTreeSet<HoleId>,
    probes: Probes,
}

impl<'a> Walker<'a> {
    /// `root` is `None` inside `anonymous`.
    fn steps(&mut self, steps: &[Step], here: &Position<'a>, root: Option<&Position<'a>>) {
        for step in steps {
            match step {
                Step::Verb(verb, block) => self.verb(*verb, block, here, root),
                Step::Either(branches) => {
                    branches.iter().for_each(|branch| self.maybe(branch, here, root));
                }
                Step::Loop { body, .. } | Step::Labelled(_, body) => {
                    self.forget_for(body);
                    self.maybe(body, here, root);
                }
                Step::Configured(body) => self.maybe(body, here, root),
                _ => {}
            }
        }
    }

    fn maybe(&mut self, steps: &[Step], here: &Position<'a>, root: Option<&Position<'a>>) {
        let before = self.prober.fresh.clone();
        self.steps(steps, here, root);
        self.prober.fresh.retain(|node| before.contains(node));
    }

    /// Forgets what may have changed before a jump, or in an earlier pass of a loop.
    fn forget_for(&mut self, steps: &[Step]) {
        for_each_verb(steps, &mut |id, block| {
            self.prober.forget(&self.prober.analysed.effects[&id]);
            self.forget_for(block);
        });
    }

    fn verb(
        &mut self,
        id: HoleId,
        block: &[Step],
        here: &Position<'a>,
        root: Option<&Position<'a>>,
    ) {
        let (action, effect) = (&self.body.verb(id).action, &self.prober.analysed.effects[&id]);
        let (mut code, mut end) = (TokenStream::new(), None);
        for path in action.paths().filter(|_| !self.rejected.contains(&id)) {
            if let Path::Names { root: is_absolute, names, .. } = path
                && let Some(start) = if *is_absolute { root } else { Some(here) }
            {
                let mut at = self.prober.follow(start.clone(), names);
                at.earlier.drain(..).for_each(|trail| code.extend(self.prober.code(&trail)));
                if at.trail.is_checked()
                    || (completion::is_for_an_editor()
                        && at.trail.hops.iter().any(|hop| hop.is_strict || at.has_mounts))
                {
                    code.extend(self.prober.code(&at.trail));
                }
                at.trail.hops.iter_mut().for_each(|hop| hop.checked_in = None);
                end = Some(at);
            }
        }
        self.prober.forget(effect);
        let text = |end: Option<Position<'_>>| match (end, action.paths().next()) {
            (Some(end), _) => end.text,
            (_, Some(Path::Value(value))) => excerpt(&value.expr),
            _ => "…".to_owned(),
        };
        let mut inside = match action {
            Action::With { shape: Some(shape), .. } => {
                let inside = Position::start(effect.opens, Some(shape), text(end));
                code.extend(inside.trail.to_tokens(None, self.prober.subject.krate));
                inside
            }
            Action::With { .. } => end.unwrap_or_else(|| Position {
                is_excused: true,
                ..Position::start(effect.opens, None, text(None))
            }),
            Action::Create { name: Some(name), .. } => {
                self.prober.fresh.extend((!effect.is_aliased).then_some(effect.opens));
                let mut inside = Position::start(effect.opens, None, here.text.clone());
                inside.is_strict =
                    self.prober.analysed.graph.nodes[effect.opens].source == Source::Declared;
                push(&mut inside.text, name);
                inside
            }
            Action::Anonymous => Position::start(effect.opens, None, "self".to_owned()),
            _ => here.clone(),
        };
        inside.is_excused |= self.prober.analysed.graph.nodes[effect.opens].is_bypassed;
        self.probes.verbs.insert(id, code);
        self.steps(block, &inside, root.filter(|_| !matches!(action, Action::Anonymous)));
    }
}
