//! Writes the items that define a shape: its type, its table and its markers.
//!
//! The type is `pub` in a private module, so a public prefab may mount a private one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Visibility};

use super::completion;
use super::graph::ShapeGraph;
use super::lookup::{Search, own, second_marker};
use super::table::Table;
use crate::syntax::Krate;

pub(crate) struct Definition<'a> {
    pub(crate) krate: &'a Krate,
    /// For the type.
    pub(crate) attrs: &'a [Attribute],
    pub(crate) vis: &'a Visibility,
    pub(crate) name: &'a Ident,
    pub(crate) graph: &'a ShapeGraph,
}

/// Returns the module that holds the type of the shape `name`.
pub(crate) fn module_of(name: &Ident) -> Ident {
    format_ident!("__tree_core_{}", name.unraw().to_string())
}

impl Definition<'_> {
    pub(crate) fn to_tokens(&self) -> TokenStream {
        let Self { krate, attrs, vis, graph, .. } = self;
        let (name, text) = (own(self.name), self.name.unraw().to_string());
        let (private, module, marker) =
            (quote!(#krate::__private), module_of(&name), second_marker(&name));
        let table = Table::of(graph, &private).to_tokens((&text, name.span()), |_| Search::Scopes);
        let is_documented = attrs.iter().any(|attr| attr.path().is_ident("doc"));
        let doc = format!("The shape `{text}`, for checking paths.");
        let doc = (!is_documented).then(|| quote!(#[doc = #doc]));
        let (structs, impls) = if completion::is_for_an_editor() {
            completion::define(graph, &name, &module, &private)
        } else {
            (quote!(pub struct #name<__Tail = ()>(::core::marker::PhantomData<__Tail>);), quote!())
        };
        quote! {
            mod #module {
                #doc
                #(#attrs)*
                #structs
            }
            #vis use #module::#name;
            #[doc(hidden)]
            #vis use #private::{with_shape as #name, with_shape as #marker};
            impl #module::#name {
                #[doc(hidden)]
                pub const fn __table() -> &'static #private::Table {
                    static __TABLE: #private::Table = #table;
                    &__TABLE
                }
            }
            impl #krate::SceneShape for #module::#name {
                const TABLE: &'static #private::Table = Self::__table();
                const NAME: &'static ::core::primitive::str = #text;
            }
            #impls
        }
    }
}
