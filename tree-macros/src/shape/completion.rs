//! Writes shapes and paths as structs and field accesses, which an editor knows how to complete.
//!
//! ```text
//! #[prefab] fn Village() {                    struct Village<Tail> { hero: Village_hero }
//!     create(hero, { mount(Knight()) });      Village<Tail>: Deref<Target = Well<Tail>>
//!     mount(Well());                          Village_hero: Deref<Target = Knight<()>>
//! }
//! ```
//!
//! The compiler never gets this code. A long chain of `Deref`s would pass its recursion limit, and
//! a missing field would be a second error beside the shape's own.

use std::sync::LazyLock;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Type;

use super::graph::{Mounted, NodeIndex, ROOT, ShapeGraph, Source};
use super::lookup::{self, Search};
use crate::syntax::{Name, NameKind, is_placeholder};

/// An editor follows about this many `Deref`s.
const MAX_MOUNTS: usize = 20;

/// Returns whether rust-analyzer is running this macro. Its `cfg` cannot be used, because that is
/// not set for a workspace's dependencies.
pub(super) fn is_for_an_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        program.file_name().is_some_and(|name| name.to_string_lossy().contains("rust-analyzer"))
    });
    *IS_EDITOR
}

/// Returns the structs, of which the first is `name`, and their impls.
pub(super) fn define(
    graph: &ShapeGraph,
    name: &Ident,
    module: &Ident,
    private: &TokenStream,
) -> (TokenStream, TokenStream) {
    let (mut structs, additions) = (TokenStream::new(), graph.additions());
    let mut impls = quote!(impl<__Tail> #private::completion::Prefixed for #module::#name<__Tail> { type Tail = __Tail; });
    let struct_of = |node: NodeIndex| match &graph.nodes[node].field {
        _ if node == ROOT => name.clone(),
        Some(field) => format_ident!("{name}_{}_{node}", field, span = Span::call_site()),
        None => format_ident!("{name}_{node}"),
    };
    for (index, node) in
        graph.nodes.iter().enumerate().filter(|&(index, _)| index == ROOT || additions[index])
    {
        let this = struct_of(index);
        let fields = node.named.values().filter(|&&child| additions[child]).filter_map(|&child| {
            let (field, ty) = (graph.nodes[child].field.as_ref()?, struct_of(child));
            Some(quote!(pub #field: #ty,))
        });
        structs.extend(quote!(pub struct #this<__Tail = ()> { #(#fields)* __tail: ::core::marker::PhantomData<__Tail> }));
        let mut next =
            match node.moves.iter().find(|&&moved| additions[moved]).map(|&moved| struct_of(moved))
            {
                Some(origin) => quote!(#module::#origin<__Tail>),
                None => quote!(__Tail),
            };
        for (number, mount) in node.mounts.iter().enumerate().take(MAX_MOUNTS).rev() {
            match &mount.prefab {
                Mounted::Declared(shape) => next = quote!(#shape),
                Mounted::Call(path) => {
                    let marker = format_ident!("{this}_mount_{number}");
                    let over = |over| quote!(impl #private::completion::Mounted for #module::#marker { type Over<__Tail> = #over; });
                    let branches = [&over(quote!(#path<__Tail>)), &over(quote!(__Tail))];
                    let choice = lookup::choose(path, Search::Scopes, private, branches);
                    structs.extend(quote!(pub struct #marker;));
                    impls.extend(quote!(const _: () = #choice;));
                    next = quote!(<#module::#marker as #private::completion::Mounted>::Over<#next>);
                }
                Mounted::Unknown => {}
            }
        }
        impls.extend(quote! {
            impl<__Tail> ::core::ops::Deref for #module::#this<__Tail> {
                type Target = #next;
                fn deref(&self) -> &Self::Target { #private::unknown() }
            }
        });
        impls.extend(node.computed.filter(|&child| additions[child]).map(struct_of).map(|item| {
            quote! {
                impl<__Tail> ::core::ops::Index<usize> for #module::#this<__Tail> {
                    type Output = #module::#item;
                    fn index(&self, _: usize) -> &Self::Output { #private::unknown() }
                }
            }
        }));
    }
    (structs, quote!(const _: () = { #impls };))
}

/// Returns dead code that follows `names` from a shape, or from a node of the body's graph.
pub(super) fn follow<'a>(
    (graph, mut at): (&ShapeGraph, Option<NodeIndex>),
    shape: Option<&Type>,
    names: impl Iterator<Item = &'a Name>,
    private: &TokenStream,
) -> TokenStream {
    let node = Ident::new("node", Span::mixed_site());
    let restart =
        |shape: &dyn quote::ToTokens| quote!(let #node = #private::completion::fields::<#shape>(););
    let mut code = shape.map_or_else(|| restart(&quote!(())), |shape| restart(shape));
    for name in names {
        for mount in at.iter().flat_map(|&at| &graph.nodes[at].mounts).take(MAX_MOUNTS) {
            match &mount.prefab {
                Mounted::Declared(shape) => code.extend(restart(shape)),
                Mounted::Call(path) => {
                    let over = quote!(#private::completion::over::<#path<_>>(#node));
                    let choice =
                        lookup::choose(path, Search::Scopes, private, [&over, &quote!(#node)]);
                    code.extend(quote!(let #node = #choice;));
                }
                Mounted::Unknown => {}
            }
        }
        at = at.and_then(|at| graph.find(at, name));
        code.extend(match &name.kind {
            _ if at.is_some_and(|at| graph.nodes[at].source > Source::Reached) => {
                restart(&quote!(()))
            }
            NameKind::Ident(field) => {
                // After a bare dot, rust-analyzer inserts a made-up name. It then removes every
                // token with that name's span from the expansion.
                let near = Span::mixed_site().located_at(name.dot.unwrap_or(field.span()));
                // The spare token puts a half-typed name at the end of its statement.
                let end = is_placeholder(field).then(|| quote_spanned!(field.span()=> ;));
                // Until a name is typed, the dot is the only token by which an editor can find this
                // position.
                let (node, dot) =
                    (Ident::new("node", near), syn::Token![.](name.dot.unwrap_or(near)));
                quote_spanned!(near=> let #node = &(*#node) #dot #field #end;)
            }
            _ => quote!(let #node = &#node[0_usize];),
        });
    }
    quote!(if false { #code let _ = #node; })
}
