//! Finds out whether a mounted prefab has a shape.
//!
//! A macro cannot look a name up, but an import can. Each shape exports a marker macro under its
//! name. Importing that name shadows a fallback macro only if such a marker exists.
//!
//! The compiler refuses to import a bare name that a macro has defined, if that name shadows a glob
//! import. So each shape has a second marker with a unique name, and that marker is tried first.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

/// Where a name is looked for if its second marker is not in scope, as after `use people::Knight`.
#[derive(Clone, Copy)]
pub(super) enum Search {
    /// In every enclosing scope. This is an error for a few kinds of shadowing, so it is only for
    /// where a shape has been asked for.
    Scopes,
    /// First in the module, and then in the enclosing functions. It allows for that shadowing, but
    /// misses a function's `use` of a name that another type has in the module.
    Module,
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

/// Returns whether an import in a block keeps the compiler from reporting that the same name is
/// ambiguous in the module. Rust 1.89 reports it anyway, and 1.95 does not.
fn can_hide_ambiguities() -> bool {
    option_env!("TREE_MACROS_RUST_MINOR").and_then(|minor| minor.parse().ok()) >= Some(95_u32)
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
            let module = |stand_in: TokenStream| {
                quote! {
                    mod __tree_core_module {
                        pub(super) use super::*;
                        pub(super) fn #name() {}
                        #stand_in
                    }
                }
            };
            // This import hides whatever is ambiguous in the module, and leaves the rest in sight.
            let (plain, inner) = (module(quote!()), quote!(__tree_core_module::#name));
            let in_functions = if can_hide_ambiguities() {
                by_import(quote!(#plain use #inner;), path, without)
            } else {
                without.clone()
            };
            by_import(module(quote!(pub(super) struct #name {})), &inner, &in_functions)
        }
    };
    let marker = second_marker(&name);
    by_import(quote!(fn #marker() {}), &marker, &otherwise)
}
