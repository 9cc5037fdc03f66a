//! The way from a shape to the end of a path, and the constants by which the compiler walks it.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::outline::NodeIndex;
use crate::syntax::{Name, NameKind, words};

#[derive(Clone)]
pub(super) struct Trail<'a> {
    /// The node of the body's outline that it starts at.
    pub(super) start: NodeIndex,
    /// What `as` says of that node.
    pub(super) shape: Option<&'a Type>,
    pub(super) hops: Vec<Hop<'a>>,
}

#[derive(Clone)]
pub(super) struct Hop<'a> {
    pub(super) name: &'a Name,
    /// Whether a shape has been asked for in the scope of this name.
    pub(super) is_strict: bool,
    pub(super) check: Check,
}

/// What becomes of a name that is missing.
#[derive(Clone, PartialEq)]
pub(super) enum Check {
    Nothing,
    Warning,
    /// With the path of its scope.
    Error(String),
}

impl Trail<'_> {
    /// Returns the statements that check the hops. `own` is the body's table, and the entry to start at.
    pub(super) fn to_tokens(
        &self,
        own: Option<(&TokenStream, usize)>,
        krate: &TokenStream,
    ) -> TokenStream {
        let (private, walk) = (quote!(#krate::__private), Ident::new("walk", Span::mixed_site()));
        let own = own.map(|(table, entry)| quote!(#walk.add_own(#table, #entry);));
        let shape = self.shape.map(|shape| {
            let table = quote_spanned!(shape.span()=> <#shape as #krate::SceneShape>::TABLE);
            quote!(#walk.add_shape(#table);)
        });
        let (missing, mut steps, mut warnings) = (quote!(__TREE_CORE_MISSING), quote!(), quote!());
        let checked = self
            .hops
            .iter()
            .rposition(|hop| hop.check != Check::Nothing)
            .map_or(0, |last| last + 1);
        for (at, Hop { name, is_strict, check }) in self.hops[..checked].iter().enumerate() {
            let text = name.text().filter(|_| matches!(name.kind, NameKind::Ident(_)));
            steps.extend(match (text, check) {
                (None, _) => quote!(#walk.bracket(#is_strict);),
                (Some(text), Check::Nothing) => quote!(#walk.pass(#text);),
                (Some(text), Check::Warning) => {
                    let node = quote_spanned!(name.span=> node);
                    warnings.extend(quote!(#private::Missing::<{ #missing == #at }>::#node();));
                    quote!(if #walk.lacks(#text) { break 'walk #at })
                }
                (Some(text), Check::Error(scope)) => {
                    let next = self.hops.get(at + 1).and_then(|next| next.name.text());
                    let dotted = format!("{text}.{}", next.unwrap_or_default());
                    let (walk, place) = (
                        Ident::new("walk", Span::mixed_site().located_at(name.span)),
                        format!("under `{scope}`"),
                    );
                    quote_spanned!(name.span=> #walk.require(#text, #place, #dotted);)
                }
            });
        }
        let walk = quote!(let #walk = &mut #private::Walk::new(); #own #shape #steps);
        // An item cannot say `Self`. An inline constant can, but is checked only when code is generated.
        if self.shape.is_some_and(|shape| words(shape.to_token_stream()).contains("Self")) {
            quote!(let _ = const { 'walk: { #walk 0_usize } };)
        } else if warnings.is_empty() {
            quote!(const _: () = { #walk };)
        } else {
            quote!({ const #missing: ::core::primitive::usize = 'walk: { #walk !0 }; #warnings })
        }
    }
}
