//! `#[model]`, which reads a glTF file and makes a prefab with its shape.

mod options;
mod read;

use std::path::PathBuf;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{FnArg, ItemFn, ReturnType};
use tree_shared::gltf::Compiled;

use self::options::Options;
use crate::errors::{Errors, location};
use crate::expand::allow_case_of;
use crate::shape::{Definition, ROOT, ShapeGraph, Source, module_of, own};
use crate::syntax::{self, field_ident};

pub(crate) fn expand(options: TokenStream, item: &TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Ok(ItemFn { attrs, vis, mut sig, block, .. }) = syn::parse2(syntax::prepare(item.clone()))
    else {
        errors.at(Span::call_site(), "`#[model]` goes on a function with a body");
        return quote!(#item #errors);
    };
    let options =
        syn::parse2::<Options>(options).inspect_err(|error| _ = errors.syntax(error)).ok();
    let krate =
        options.as_ref().map_or_else(|| quote!(::tree_core), |options| options.krate.clone());
    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let path = options.as_ref().map(|options| folder.join(options.file.value()));
    let compiled = path
        .as_ref()
        .zip(options.as_ref())
        .and_then(|(path, options)| read::compile(path, options, &mut errors));

    let mut inputs = std::mem::take(&mut sig.inputs).into_iter();
    let node = if let Some(FnArg::Typed(node)) = inputs.next() { Some(node) } else { None };
    if node.is_none() || sig.asyncness.is_some() || sig.constness.is_some() {
        errors
            .on(
                &sig.ident,
                "a model is a plain function that makes a value from a node of the file",
            )
            .help(format!("write `fn {}(node: &gltf::Node) -> Node`", sig.ident));
    }
    let value = match &sig.output {
        ReturnType::Type(_, value) => quote!(#value),
        ReturnType::Default => quote!(()),
    };
    (sig.inputs, sig.asyncness, sig.constness) = (inputs.collect(), None, None);
    sig.output = syn::parse_quote!(-> #krate::gltf::ModelPrefab<'static, impl ::core::ops::FnMut(&'static #krate::gltf::Node) -> #value>);

    let graph = graph(compiled.as_ref().zip(options.as_ref()));
    let definition =
        Definition { krate: &krate, attrs: &[], vis: &vis, name: &sig.ident, graph: &graph }
            .to_tokens();
    let bytes =
        Literal::byte_string(&compiled.as_ref().map(Compiled::to_bytes).unwrap_or_default());
    // This makes Cargo watch the files. A constant would be stored in the library, but a function
    // that nothing calls is not.
    let files = compiled.iter().flat_map(|compiled| path.iter().chain(&compiled.model.files));
    let files = files.map(|file| file.to_string_lossy());
    let watch =
        quote!(const _: () = { fn __watch() { #(let _ = ::core::include_bytes!(#files);)* } };);
    let (name, module, private) =
        (own(&sig.ident), module_of(&sig.ident), quote!(#krate::__private));
    let allow = allow_case_of(&sig.ident);
    let given = syn::Ident::new("node", Span::mixed_site());
    let (node, stmts) = (node.map(|node| quote!(let #node = #given;)), &block.stmts);
    let body = quote_spanned!(block.brace_token.span.join()=> { #node #(#stmts)* });
    quote! {
        #(#attrs)*
        #allow
        #vis #sig {
            #private::model_prefab(<#module::#name>::__compiled(), move |#given| -> #value #body)
        }
        #definition
        impl #module::#name {
            /// Returns the model, as it was read when the crate was compiled.
            #[must_use]
            pub fn model() -> &'static #krate::gltf::Model {
                Self::__compiled().model()
            }

            fn __compiled() -> &'static #private::CompiledModel {
                static __MODEL: #private::CompiledModel = #private::CompiledModel::new(#bytes);
                &__MODEL
            }
        }
        #watch
        #errors
    }
}

/// A model that could not be read accepts any path, so that its error is the only one.
fn graph(model: Option<(&Compiled, &Options)>) -> ShapeGraph {
    let mut graph = ShapeGraph::new();
    graph.nodes[ROOT].is_broken = model.is_none();
    let Some((compiled, options)) = model else { return graph };
    // For each ancestor, the node whose scope its children are in.
    let mut scopes = vec![ROOT];
    for planned in &compiled.plan {
        scopes.truncate(planned.depth + 1);
        let mut scope = scopes[planned.depth];
        if let Some(name) = &planned.name {
            scope = graph.child(scope, Some(name));
            let node = &mut graph.nodes[scope];
            (node.source, node.required, node.field) =
                (Source::Created, 1, field_ident(name, Span::call_site()));
            let slot = options.slots.iter().flatten().find(|slot| slot.in_tree.text == *name);
            node.origin = location(slot.map_or(options.file.span(), |slot| slot.in_tree.span));
        }
        scopes.push(scope);
    }
    graph
}
