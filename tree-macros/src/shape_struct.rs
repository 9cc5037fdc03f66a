//! `#[shape]`, which declares a shape with no code that builds it.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Fields, Ident, ItemStruct};

use crate::errors::{Errors, location};
use crate::shape::{Definition, ROOT, ShapeGraph, module_of, own};
use crate::syntax::{self, Declared, condition, optional};

pub(crate) fn expand(options: TokenStream, item: &TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let krate = syntax::crate_option(options, &mut errors);
    let Ok(mut item) = syn::parse2::<ItemStruct>(syntax::prepare(item.clone())) else {
        errors.at(Span::call_site(), "`#[shape]` goes on a struct with braces");
        return quote!(#item #errors);
    };
    if !matches!(item.fields, Fields::Named(_)) {
        errors
            .on(&item.ident, "a shape is a struct with braces")
            .help("write a field for each name: `{ gate: () }`");
    }
    if !item.generics.params.is_empty() {
        errors.on(&item.generics, "a shape cannot be generic");
    }
    SelfAs(item.ident.clone()).visit_fields_mut(&mut item.fields);

    let mut graph = ShapeGraph::new();
    for field in &item.fields {
        let Some(ident) = &field.ident else { continue };
        let node = graph.child(ROOT, Some(&ident.unraw().to_string()));
        if graph.nodes[node].field.replace(ident.clone()).is_some() {
            errors.on(ident, format!("the shape has `{}` twice", ident.unraw()));
        }
        let (inner, conditions) =
            (optional(&field.ty), field.attrs.iter().filter_map(|attr| condition(&attr.meta)));
        let conditions: Vec<_> = conditions.collect();
        graph.declare(
            node,
            &Declared::parse(inner.unwrap_or(&field.ty), &mut errors),
            &conditions,
            true,
        );
        graph.nodes[node].required = inner.is_none().into();
        graph.nodes[node].origin = location(ident.span());
        graph.nodes[node].conditions = conditions;
    }
    graph.declare(ROOT, &Declared { lists: 0, shape: None }, &[], true);

    let ItemStruct { attrs, vis, ident, .. } = &item;
    let definition =
        Definition { krate: &krate, attrs, vis, name: ident, graph: &graph }.to_tokens();
    let (name, module) = (own(ident), module_of(ident));
    let doc = format!(
        "Mounts `prefab`, and fails unless it has made the names that `{}` requires.",
        ident.unraw()
    );
    quote! {
        #definition
        #[doc = #doc]
        #vis fn #name<T>(prefab: impl #krate::Prefab<T>) -> impl #krate::Prefab<T> {
            #krate::__private::checked::<#module::#name, _>(prefab)
        }
        #errors
    }
}

/// Writes the shape's name for `Self`, which means nothing in the `static` that the fields go into.
struct SelfAs(Ident);

impl VisitMut for SelfAs {
    fn visit_ident_mut(&mut self, ident: &mut Ident) {
        if ident == "Self" {
            ident.clone_from(&self.0);
        }
    }
}
