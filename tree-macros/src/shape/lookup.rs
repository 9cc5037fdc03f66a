//! Finds out whether a mounted prefab has a shape.
//!
//! A macro cannot look a name up, but an import can. Each shape exports a marker macro under its
//! name. Importing that name shadows a fallback macro only if such a marker exists.
//!
//! The compiler refuses to import a bare name that a macro has defined, if that name shadows a glob
//! import. So each shape has a second marker with a unique name, and that marker is tried first.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::syntax::visible;

/// Where a name is looked for if its second marker is not in scope, as after `use people::Knight`.
#[derive(Clone, Copy)]
pub(super) enum Search {
    /// In every enclosing scope. This is an error for a few kinds of shadowing, so it is only for
    /// where a shape has been asked for.
    Scopes,
    /// Only in the module, which misses a `use` inside a function.
    Module,
}

pub(crate) fn is_capitalised(ident: &Ident) -> bool {
    ident.unraw().to_string().starts_with(char::is_uppercase)
}

/// Returns `ident` as the macro's own token, which the user's lints leave alone.
pub(crate) fn own(ident: &Ident) -> Ident {
    let mut own = ident.clone();
    own.set_span(Span::call_site().located_at(ident.span()));
    own
}

pub(super) fn second_marker(name: &Ident) -> Ident {
    format_ident!("__tree_core_has_{}", name.unraw().to_string())
}

/// Returns the `Name` of `Name(…)`, `module::Name(…)` or `Name(…).report(…)`, if it may be a shape.
///
/// `local` is the names that the body itself declares, which mean nothing outside it.
pub(super) fn callee(prefab: &Expr, local: &BTreeSet<String>) -> Option<syn::Path> {
    let call = match visible(prefab) {
        Expr::MethodCall(call) if call.method == "report" => return callee(&call.receiver, local),
        Expr::Call(call) => call,
        _ => return None,
    };
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = visible(&call.func) else {
        return None;
    };
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    let mut outwards = path.segments.iter().rev().map(|segment| &segment.ident);
    // `Type::Name(…)` could not be imported.
    let is_importable = outwards.next().is_some_and(|name| is_capitalised(name) && name != "Self")
        && !outwards.any(is_capitalised);
    let first = path.segments.first()?.ident.to_string();
    let is_local = local.contains(&first) || (local.contains("*") && first != "crate");
    (is_importable && !is_local).then_some(path)
}

/// Returns a block that holds `with` if `path` names a shape, and otherwise `without`.
pub(super) fn choose(
    path: &syn::Path,
    search: Search,
    private: &TokenStream,
    [with, without]: [&TokenStream; 2],
) -> TokenStream {
    let by_import = |prelude: TokenStream, import: &dyn ToTokens, without: &TokenStream| {
        // If a module has no such name, the error points at it.
        let span = Span::call_site().located_at(path.span());
        let import = quote_spanned!(span=> {#import as __tree_core_choose});
        quote!({
            use #private::without_shape as __tree_core_choose;
            #prelude
            {
                use #import;
                // This needs a block of its own. If the call were in the same block as the import,
                // the compiler would have to assume that its expansion may define the imported
                // name.
                { __tree_core_choose! { { #with } { #without } } }
            }
        })
    };
    let Some(name) = path.get_ident().map(own) else { return by_import(quote!(), path, without) };
    // Defining a function of this name makes the import succeed in any case, and hides neither the
    // marker nor the shape. So a misspelt name is reported only once, at its call.
    let otherwise = match search {
        Search::Scopes => by_import(quote!(fn #name() {}), path, without),
        Search::Module => {
            let module = quote! {
                mod __tree_core_module {
                    pub(super) use super::*;
                    pub(super) fn #name() {}
                    pub(super) struct #name {}
                }
            };
            by_import(module, &quote!(__tree_core_module::#name), without)
        }
    };
    let marker = second_marker(&name);
    by_import(quote!(fn #marker() {}), &marker, &otherwise)
}
