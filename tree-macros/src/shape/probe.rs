//! Writes the dead code that makes the compiler check a path against a shape.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;

use super::mount::Mount;
use super::outline::{NodeIndex, Outline, ROOT, for_each_verb};
use crate::syntax::{Action, Body, HoleId, Krate, Name, NameKind, Path, Step, is_placeholder};

/// The statements to put in front of each verb.
pub(crate) type Probes = HashMap<HoleId, TokenStream>;

/// The way from a shape to one of its nodes.
#[derive(Clone)]
struct Trail<'a> {
    shape: &'a Type,
    hops: Vec<Hop<'a>>,
}

#[derive(Clone)]
enum Hop<'a> {
    /// An identifier, and the `.` that the user wrote before it.
    Field(&'a Ident, Option<Span>),
    Brackets,
    /// The body itself mounts this on the node.
    Mounted(&'a Mount),
}

/// Where a block runs. There is no trail where no shape applies.
#[derive(Clone)]
struct Position<'a> {
    trail: Option<Trail<'a>>,
    node: Option<NodeIndex>,
}

pub(crate) fn probe_path(shape: &Type, path: &Path, krate: &Krate) -> TokenStream {
    let names = if let Path::Names { names, .. } = path { &names[..] } else { &[] };
    Trail { shape, hops: names.iter().map(Hop::of).collect() }.to_tokens(&quote!(#krate::__private))
}

/// `rejected` is the verbs that have an error already.
pub(crate) fn probe_body(
    body: &Body,
    shape: Option<&Type>,
    rejected: &BTreeSet<HoleId>,
    krate: &Krate,
) -> Probes {
    let mut probes = Probes::new();
    if shape.is_some()
        || body.verbs().any(|verb| matches!(verb.action, Action::With { shape: Some(_), .. }))
    {
        let outline = Outline::of(body);
        let root = Position {
            trail: shape.map(|shape| Trail { shape, hops: Vec::new() }),
            node: Some(ROOT),
        };
        let walker =
            Prober { body, outline: &outline, rejected, private: &quote!(#krate::__private) };
        walker.block(&body.steps, &root, Some(&root), &mut probes);
    }
    probes
}

struct Prober<'a> {
    body: &'a Body,
    outline: &'a Outline,
    rejected: &'a BTreeSet<HoleId>,
    private: &'a TokenStream,
}

impl<'a> Prober<'a> {
    fn block(
        &self,
        steps: &[Step],
        here: &Position<'a>,
        root: Option<&Position<'a>>,
        probes: &mut Probes,
    ) {
        for_each_verb(steps, &mut |id, block| {
            let action = &self.body.verb(id).action;
            let (mut code, mut trail) = (TokenStream::new(), None);
            for path in action.paths().filter(|_| !self.rejected.contains(&id)) {
                if let Path::Names { root: is_absolute, names, .. } = path
                    && let Some(start) = if *is_absolute { root } else { Some(here) }
                    && let Some((checked, is_whole)) = self.follow(start, names)
                {
                    if !names.is_empty() {
                        code.extend(checked.to_tokens(self.private));
                    }
                    trail = is_whole.then_some(checked);
                }
            }
            match action {
                Action::With { shape: Some(shape), .. } => {
                    code.extend(
                        trail.insert(Trail { shape, hops: Vec::new() }).to_tokens(self.private),
                    );
                }
                Action::Create { name: None, .. } | Action::WithLast => {
                    trail.clone_from(&here.trail);
                }
                _ => {}
            }
            probes.insert(id, code);
            let inside = Position { trail, node: self.outline.opened.get(&id).copied() };
            self.block(
                block,
                &inside,
                root.filter(|_| !matches!(action, Action::Anonymous)),
                probes,
            );
        });
    }

    /// The trail as far as the first name that the body creates itself, and whether that is all.
    fn follow(&self, start: &Position<'a>, names: &'a [Name]) -> Option<(Trail<'a>, bool)> {
        let (mut trail, mut node) = (start.trail.clone()?, start.node);
        for name in names {
            let mounts = node.into_iter().flat_map(|node| &self.outline.nodes[node].mounts);
            trail.hops.extend(mounts.map(Hop::Mounted));
            node = node.and_then(|node| self.outline.find(node, name));
            if matches!(name.kind, NameKind::Ident(_))
                && node.is_some_and(|node| self.outline.nodes[node].is_created)
            {
                return Some((trail, false));
            }
            trail.hops.push(Hop::of(name));
        }
        Some((trail, true))
    }
}

impl<'a> Hop<'a> {
    fn of(name: &'a Name) -> Self {
        match &name.kind {
            NameKind::Ident(ident) => Self::Field(ident, name.dot),
            _ => Self::Brackets,
        }
    }
}

impl Trail<'_> {
    fn to_tokens(&self, private: &TokenStream) -> TokenStream {
        let (shape, node) = (self.shape, Ident::new("node", Span::mixed_site()));
        let hops = self.hops.iter().map(|hop| match hop {
            Hop::Field(field, dot) => {
                // After a bare dot, rust-analyzer makes up a name, and then takes every token that has
                // the name's place out of the expansion.
                let near = Span::mixed_site().located_at(dot.unwrap_or(field.span()));
                // The spare token puts a half-typed name at the end of its statement.
                let end = is_placeholder(field).then(|| quote_spanned!(field.span()=> ;));
                let node = Ident::new("node", near);
                // Until a name is typed, the dot is all by which an editor can find this place.
                let dot = syn::Token![.](dot.unwrap_or(near));
                quote_spanned!(near=> let #node = &(*#node) #dot #field #end;)
            }
            Hop::Brackets => quote! {
                let #node = #private::bracket::<_, _, __Unchecked>(&#node.__brackets.kind, &#node.__brackets.__brackets.kind);
            },
            Hop::Mounted(mount) => {
                let path = &mount.path;
                let choice = mount.choose(private, &quote!(#private::over::<#path<_>>(#node)), &quote!(#node));
                quote!(let #node = #choice;)
            }
        });
        // Past a bracket that stops the checking, the rest of the path must pass whatever it says. So
        // it goes on in a type that has just the fields that it needs.
        let mut rest = self.hops.iter().skip_while(|hop| !matches!(hop, Hop::Brackets)).peekable();
        let unchecked = rest.peek().is_some().then(|| {
            let fields = rest.filter_map(|hop| match hop {
                Hop::Field(field, _) if !is_placeholder(field) => {
                    Some((field.unraw().to_string(), *field))
                }
                _ => None,
            });
            let fields = fields.collect::<BTreeMap<_, _>>().into_values().map(|field| {
                let mut field = field.clone();
                field.set_span(Span::call_site());
                field
            });
            quote! {
                struct __Unchecked { #(#fields: #private::Unchecked<__Unchecked>),* }
            }
        });
        // Through `Chain`, a type that is no shape gives one error, and none for the fields that it lacks.
        quote! {
            if false {
                let #node = #private::shape::<<#shape as #private::Shape>::Chain>();
                #(#hops)*
                let _ = #node;
                #unchecked
            }
        }
    }
}
