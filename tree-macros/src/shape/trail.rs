//! The steps from a shape to the end of a path, and the constant that makes the compiler check
//! them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;
use tree_shared::{Step, name_hash};

use super::graph::NodeIndex;
use crate::syntax::{Name, NameKind, words};

/// The methods of `Missing`, for the last names of a path that may warn.
const WARNINGS: [&str; 4] = ["last", "second_last", "third_last", "earlier"];

#[derive(Clone)]
pub(super) struct Trail<'a> {
    /// The node of the body's graph that it starts at.
    pub(super) start: NodeIndex,
    /// What `as` says of that node.
    pub(super) shape: Option<&'a Type>,
    pub(super) hops: Vec<TrailStep<'a>>,
}

#[derive(Clone)]
pub(super) struct TrailStep<'a> {
    pub(super) name: &'a Name,
    /// Whether a shape has been asked for in the scope of this name.
    pub(super) is_strict: bool,
    pub(super) check: Check,
}

/// What happens if a name is missing.
#[derive(Clone, PartialEq)]
pub(super) enum Check {
    Nothing,
    Warning,
    /// With the path of its scope.
    Error(String),
}

impl Trail<'_> {
    /// Returns a statement that checks the hops. `own` is the body's table, and the entry to start at.
    pub(super) fn to_tokens(
        &self,
        own: Option<(&TokenStream, usize)>,
        krate: &TokenStream,
    ) -> TokenStream {
        let (private, empty) = (quote!(#krate::__private), quote!(#krate::__private::NO_NAMES));
        let (own, start) = own.unwrap_or((&empty, 0));
        let shape = self.shape.map_or_else(
            || empty.clone(),
            |shape| quote_spanned!(shape.span()=> <#shape as #krate::SceneShape>::TABLE),
        );
        let is_checked = |hop: &&TrailStep<'_>| hop.check != Check::Nothing;
        let hops = &self.hops
            [..self.hops.iter().rposition(|hop| is_checked(&hop)).map_or(0, |last| last + 1)];
        let (hashes, steps): (Vec<_>, String) = (0..hops.len()).map(|at| self.step(at)).unzip();

        // The error underlines this call, so it reaches from the first checked name to the last.
        let mut spans = hops.iter().filter(is_checked).map(|hop| hop.name.span);
        let first = spans.next().unwrap_or_else(Span::call_site);
        let arguments = quote_spanned!(near(spans.next_back().unwrap_or(first))=> (#shape, #own, #start, &[#(#hashes),*], #steps));
        let call =
            quote_spanned!(near(first)=> { use #private::check as __check; __check #arguments });

        let warnings: Vec<_> =
            hops.iter().rev().filter(|hop| hop.check == Check::Warning).collect();
        let methods =
            warnings.iter().zip(WARNINGS).map(|(hop, method)| Ident::new(method, hop.name.span));
        // An item cannot say `Self`. An inline constant can, but is checked only when code is generated.
        if self.shape.is_some_and(|shape| words(shape.to_token_stream()).contains("Self")) {
            quote!(let _ = const #call;)
        } else if warnings.is_empty() {
            quote!(const _: ::core::primitive::usize = #call;)
        } else {
            quote!(#private::Missing::<#call> #(.#methods())*;)
        }
    }

    /// Returns the hash and the text of one hop, as `check` takes them.
    fn step(&self, at: usize) -> (u64, String) {
        let TrailStep { name, is_strict, check } = &self.hops[at];
        let Some(name) = &name.text().filter(|_| matches!(name.kind, NameKind::Ident(_))) else {
            return (0, Step::Bracket { is_strict: *is_strict }.encode());
        };
        let next = self.hops.get(at + 1).and_then(|next| next.name.text());
        let dotted = &format!("{name}.{}", next.unwrap_or_default());
        let step = match check {
            Check::Nothing => Step::Unchecked(name),
            Check::Warning => Step::Warning(name),
            Check::Error(scope) => Step::Error { name, scope, dotted },
        };
        (name_hash(name), step.encode())
    }
}

fn near(span: Span) -> Span {
    Span::call_site().located_at(span)
}
