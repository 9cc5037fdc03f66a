//! Tells whether what is mounted has a shape.
//!
//! A macro cannot look a name up, but an import can. `#[prefab]` exports a marker macro under the
//! prefab's name, and importing that name shadows a fallback macro only if there is such a marker.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use crate::syntax::visible;

/// The `Name` of `mount(Name(…))` or `mount(module::Name(…))`.
#[derive(Clone)]
pub(super) struct Mount {
    pub(super) path: syn::Path,
    /// The conditions of the `#[cfg]`s around it, under which alone the name need exist.
    pub(super) conditions: Vec<TokenStream>,
}

pub(super) fn is_capitalised(ident: &syn::Ident) -> bool {
    ident.to_string().starts_with(char::is_uppercase)
}

/// Returns `ident` as the macro's own token, which the user's lints leave alone.
pub(super) fn own(ident: &syn::Ident) -> syn::Ident {
    let mut own = ident.clone();
    own.set_span(proc_macro2::Span::call_site().located_at(ident.span()));
    own
}

impl Mount {
    /// `local` is the names that the body itself declares, which mean nothing outside it.
    pub(super) fn of(
        prefab: &Expr,
        conditions: &[TokenStream],
        local: &BTreeSet<String>,
    ) -> Option<Self> {
        let Expr::Call(call) = visible(prefab) else { return None };
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = &*call.func else { return None };
        let mut path = path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
        let mut outwards = path.segments.iter().rev().map(|segment| &segment.ident);
        // `Type::Name(…)` could not be imported.
        let is_importable =
            outwards.next().is_some_and(|name| is_capitalised(name) && name != "Self")
                && !outwards.any(is_capitalised);
        let first = path.segments.first()?.ident.to_string();
        let is_local = local.contains(&first) || (local.contains("*") && first != "crate");
        (is_importable && !is_local).then(|| Self { path, conditions: conditions.to_vec() })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        let text = |Self { path, conditions }: &Self| quote!(#path #(#conditions)*).to_string();
        text(self) == text(other)
    }

    /// A block that holds `with_shape` if the prefab has one, and otherwise `without`.
    pub(super) fn choose(
        &self,
        private: &TokenStream,
        with_shape: &TokenStream,
        without: &TokenStream,
    ) -> TokenStream {
        let (path, conditions) = (&self.path, &self.conditions);
        // If a module has no such name, the error points at it.
        let import = quote_spanned!(proc_macro2::Span::call_site().located_at(path.span())=> {#path as __tree_core_choose});
        // A function of that name lets the import succeed whatever the name means, and hides neither
        // the marker nor the shape. So a misspelt name is reported once, at its call.
        let stand_in = path.get_ident().map(own).map(|name| quote!(fn #name() {}));
        quote!({
            use #private::without_shape as __tree_core_choose;
            #stand_in
            {
                #[cfg(all(#(#conditions),*))]
                use #import;
                // In a block of its own: beside the import, it might itself define the name to import.
                { __tree_core_choose! { { #with_shape } { #without } } }
            }
        })
    }
}
