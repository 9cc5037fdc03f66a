//! Writes a graph as the `Table` that `tree-core` walks.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use tree_shared::name_hash;

use super::graph::{Mount, Mounted, Node, NodeIndex, ROOT, ShapeGraph, Source};
use super::lookup::{self, Search};
use crate::errors::in_compiler;

pub(super) struct Table<'a> {
    graph: &'a ShapeGraph,
    private: &'a TokenStream,
    additions: Vec<bool>,
    /// The entry of each node that needs one.
    entries: Vec<Option<usize>>,
}

impl<'a> Table<'a> {
    pub(super) fn of(graph: &'a ShapeGraph, private: &'a TokenStream) -> Self {
        let additions = graph.additions();
        let is_notable =
            graph.at_or_below(|node| node.removed > 0 || node.cleared > 0 || node.is_open);
        let mut is_kept: Vec<_> = additions
            .iter()
            .zip(is_notable)
            .map(|(adds, is_notable)| *adds || is_notable)
            .collect();
        is_kept[ROOT] = true;
        // A move's route may start at a node that a path value leads to.
        for &moved in graph.nodes.iter().flat_map(|node| &node.moves) {
            graph.lineage(moved).for_each(|node| is_kept[node] = true);
        }
        let mut numbers = 0..;
        let entries = is_kept.into_iter().map(|is_kept| is_kept.then(|| numbers.next())?).collect();
        Self { graph, private, additions, entries }
    }

    pub(super) fn entry_of(&self, node: NodeIndex) -> Option<usize> {
        self.entries[node]
    }

    /// Returns whether anything is added at or below `node`.
    pub(super) fn adds(&self, node: NodeIndex) -> bool {
        self.additions[node]
    }

    /// Returns the initialiser of a `static`. `place` distinguishes it from other tables with the
    /// same content.
    pub(super) fn to_tokens(
        &self,
        place: (&str, Span),
        search: impl Fn(NodeIndex) -> Search,
    ) -> TokenStream {
        let kept = (0..self.entries.len()).filter(|&node| self.entries[node].is_some());
        let entries = kept.map(|node| self.entry(node, search(node)));
        let (private, entries) = (self.private, quote!(#(#entries),*));
        let mut hasher = DefaultHasher::new();
        let line = in_compiler(place.1).map(|span| (span.line(), span.column()));
        (place.0, line, self.entries.len()).hash(&mut hasher);
        self.graph.nodes.iter().for_each(|node| node.place.hash(&mut hasher));
        let (hash, top) = (hasher.finish(), &self.graph.nodes[ROOT]);
        let others = if top.mounts.is_empty() && top.computed.is_none() { 0 } else { u64::MAX };
        let filter =
            top.named.keys().fold(others, |filter, name| filter | 1 << (name_hash(name) % 64));
        quote!(#private::Table { id: #private::table_id(::core::module_path!(), #hash), filter: #filter, entries: &[#entries] })
    }

    fn entry(&self, index: NodeIndex, search: Search) -> TokenStream {
        let (node, private) = (&self.graph.nodes[index], self.private);
        let Node { is_open, required, removed, cleared, .. } = node;
        let source = match node.source {
            Source::Declared => quote!(Declared),
            Source::Created => quote!(Created),
            Source::Reached if self.adds(index) => quote!(Reached),
            Source::Reached => quote!(Mentioned),
        };
        let mut names: Vec<_> =
            node.named.iter().map(|(name, child)| (name_hash(name), name, child)).collect();
        names.sort_unstable();
        let names = names.into_iter().filter_map(|(hash, name, &child)| {
            let (entry, cfg) = (self.entries[child]?, cfg(&self.graph.nodes[child].conditions));
            Some(quote!(#cfg (#hash, #name, #entry)))
        });
        let list = |field: TokenStream, items: Vec<TokenStream>| {
            (!items.is_empty()).then(|| quote!(#field: &[#(#items),*],))
        };
        let fields = [
            node.origin.as_ref().map(|origin| quote!(origin: #origin,)),
            list(quote!(names), names.collect()),
            list(
                quote!(mounts),
                node.mounts.iter().map(|mount| self.mount(mount, search)).collect(),
            ),
            list(quote!(moves), node.moves.iter().map(|&moved| self.route_to(moved)).collect()),
            node.computed
                .and_then(|child| self.entries[child])
                .map(|entry| quote!(computed: ::core::option::Option::Some(#entry),)),
            is_open.then(|| quote!(is_open: true,)),
            node.is_broken.then(|| quote!(is_broken: true,)),
            (*required > 0).then(|| quote!(required: #required,)),
            (*removed > 0).then(|| quote!(removed: #removed,)),
            (*cleared > 0).then(|| quote!(cleared: #cleared,)),
        ];
        quote!(#private::Entry { source: #private::Source::#source, #(#fields)* ..#private::Entry::EMPTY })
    }

    fn mount(
        &self,
        Mount { prefab, conditions, time, is_certain }: &Mount,
        search: Search,
    ) -> TokenStream {
        let (private, none) = (self.private, quote!(::core::option::Option::None));
        let table_of = |shape: &dyn quote::ToTokens| {
            let span = Span::call_site().located_at(shape.span());
            let table = quote_spanned!(span=> #private::table_of::<#shape>(<#shape>::__table()));
            quote!({ use #private::NoTable as _; ::core::option::Option::Some(#table) })
        };
        let table = match (prefab, search) {
            (Mounted::Unknown, _) => none,
            (Mounted::Declared(shape), _) => table_of(shape),
            (Mounted::Call(path), Search::Scopes) => {
                lookup::choose(path, search, private, [&table_of(path), &none])
            }
            (Mounted::Call(path), Search::Module) => {
                // A type of the user's own may shadow the shape and not its marker.
                let table =
                    quote!({ use #private::NoShape as _; #private::MaybeShape::<#path>::TABLE });
                lookup::choose(path, search, private, [&table, &none])
            }
        };
        let mount = quote!(#private::Mount { table: #table, time: #time, is_certain: #is_certain });
        let Some(cfg) = cfg(conditions) else { return mount };
        // Code behind an `if cfg!(…)` may use the names of a mount that this build leaves out.
        quote! {
            #cfg #mount,
            #[cfg(not(all(#(#conditions),*)))]
            #private::Mount { table: ::core::option::Option::None, time: #time, is_certain: false }
        }
    }

    fn route_to(&self, node: NodeIndex) -> TokenStream {
        let mut lineage: Vec<_> = self.graph.lineage(node).collect();
        let (private, start) = (self.private, lineage.pop().and_then(|top| self.entries[top]));
        let route = lineage.iter().rev().map(|&node| match &self.graph.nodes[node].place {
            Some((_, Some(name))) => quote!(::core::option::Option::Some(#name)),
            _ => quote!(::core::option::Option::None),
        });
        quote!(#private::Move { start: #start, route: &[#(#route),*] })
    }
}

pub(super) fn cfg(conditions: &[TokenStream]) -> Option<TokenStream> {
    (!conditions.is_empty()).then(|| quote!(#[cfg(all(#(#conditions),*))]))
}
