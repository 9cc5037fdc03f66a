//! The steps from a shape to the end of a path, and the constant that makes the compiler check
//! them.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;
use tree_shared::{Step, name_hash};

use super::graph::NodeIndex;
use crate::syntax::{Name, words};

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
    /// Whether the tables list it by its text. Otherwise it counts as a computed name.
    pub(super) is_listed: bool,
    /// Whether a shape has been asked for in the scope of this name.
    pub(super) is_strict: bool,
    /// The path of its scope, if the name is to be checked.
    pub(super) checked_in: Option<String>,
}

impl Trail<'_> {
    pub(super) fn is_checked(&self) -> bool {
        self.hops.iter().any(|hop| hop.checked_in.is_some())
    }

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
        let checked = self.hops.iter().enumerate().filter(|(_, hop)| hop.checked_in.is_some());
        let count = checked.clone().next_back().map_or(0, |(last, _)| last + 1);
        let (hashes, steps): (Vec<_>, String) = (0..count).map(|at| self.step(at)).unzip();
        let reports = checked.map(|(at, hop)| {
            let mut at = Literal::usize_unsuffixed(at);
            at.set_span(reported_at(hop.name.span));
            quote_spanned!(reported_at(hop.name.span)=> __miss.report_at(#at);)
        });
        let check = quote!({
            if let ::core::option::Option::Some(__miss) =
                #private::check(#shape, #own, #start, &[#(#hashes),*], #steps)
            {
                #(#reports)*
            }
        });
        // An item cannot say `Self`. An inline constant can, but is checked only when code is generated.
        if self.shape.is_some_and(|shape| words(shape.to_token_stream()).contains("Self")) {
            quote!(let () = const #check;)
        } else {
            quote!(const _: () = #check;)
        }
    }

    /// Returns the hash and the text of one hop, as `check` takes them.
    fn step(&self, at: usize) -> (u64, String) {
        let TrailStep { name, is_listed, is_strict, ref checked_in } = self.hops[at];
        let Some(name) = &name.text().filter(|_| is_listed) else {
            return (0, Step::Bracket { is_strict }.encode());
        };
        let next = self.hops.get(at + 1).and_then(|next| next.name.text());
        let dotted = &format!("{name}.{}", next.unwrap_or_default());
        let step = match checked_in {
            Some(scope) => Step::Checked { name, scope, dotted, is_strict },
            None => Step::Unchecked(name),
        };
        (name_hash(name), step.encode())
    }
}

/// Returns a span that the compiler reports at the user's `span`, for tokens that must see `__miss`.
pub(super) fn reported_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}
