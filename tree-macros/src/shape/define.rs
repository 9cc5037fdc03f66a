//! Writes the types of a prefab's shape.
//!
//! ```text
//! #[prefab] fn Village() {                    struct Village<Tail> { hero: Village_hero }
//!     create(hero, { mount(Knight()) });      Village<Tail>: Deref<Target = Well<Tail>>
//!     mount(Well());                          Village_hero: Deref<Target = Knight<End>>
//! }
//! ```
//!
//! The `Tail` is what lets several prefabs be mounted on one node. The structs are `pub` in a
//! private module, so a public prefab may mount a private one. Type parameters are not hygienic, so
//! the tail is spelt `__Tail`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;

use super::mount::{is_capitalised, own};
use super::outline::{Node, NodeIndex, Outline, ROOT};
use crate::syntax::{PrefabFn, words};

/// Nothing, unless the prefab is a capitalised free function.
pub(crate) fn define(prefab: &PrefabFn) -> TokenStream {
    let PrefabFn { krate, vis, sig, body, .. } = prefab;
    let name =
        Ident::new(&sig.ident.unraw().to_string(), Span::call_site().located_at(sig.ident.span()));
    let is_method = sig.receiver().is_some() || words(sig.to_token_stream()).contains("Self");
    if !is_capitalised(&name) || is_method {
        return TokenStream::new();
    }
    let mut outline = Outline::of(body);
    // A prefab that mounts itself on its own scope brings no new names there.
    outline.nodes[ROOT].mounts.retain(|mount| !mount.path.is_ident(&name));
    let mut shape = Definition {
        outline: &outline,
        private: quote!(#krate::__private),
        module: format_ident!("__tree_core_{name}"),
        taken: BTreeSet::from([name.to_string()]),
        structs: TokenStream::new(),
        impls: TokenStream::new(),
        names: BTreeMap::new(),
    };
    shape.node(ROOT, &name, &quote!(<__Tail as #krate::__private::Shape>::Chain));
    shape.alias_origins();
    let Definition { private, module, structs, impls, .. } = shape;
    let doc = format!("The shape of the prefab `{name}`, for checking paths.");
    quote! {
        mod #module {
            #[doc = #doc]
            #structs
        }
        #vis use #module::#name;
        #[doc(hidden)]
        #vis use #private::with_shape as #name;
        const _: () = {
            impl<__Tail> #private::Prefixed for #module::#name<__Tail> { type Tail = __Tail; }
            #impls
        };
    }
}

fn origin_alias(node: NodeIndex) -> Ident {
    format_ident!("__Origin{node}")
}

struct Definition<'a> {
    outline: &'a Outline,
    private: TokenStream,
    module: Ident,
    /// The names of the structs so far.
    taken: BTreeSet<String>,
    structs: TokenStream,
    impls: TokenStream,
    /// The struct of each node that has one so far.
    names: BTreeMap<NodeIndex, Ident>,
}

impl Definition<'_> {
    /// Whether the body adds anything at or below this node.
    fn adds(&self, index: NodeIndex) -> bool {
        let node = &self.outline.nodes[index];
        node.is_created || node.is_moved_from || self.adds_below(node)
    }

    fn adds_below(&self, node: &Node) -> bool {
        !node.mounts.is_empty()
            || node.named.values().chain(&node.computed).any(|&child| self.adds(child))
    }

    fn fresh(&mut self, parent: &Ident, suffix: &str) -> Ident {
        let mut name = format!("{parent}_{suffix}");
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        Ident::new(&name, Span::call_site())
    }

    /// Names the nodes that something was moved from, whose structs may be defined after its own.
    fn alias_origins(&mut self) {
        for (index, _) in
            self.outline.nodes.iter().enumerate().filter(|(_, node)| node.is_moved_from)
        {
            let alias = origin_alias(index);
            self.structs.extend(match self.names.get(&index) {
                Some(name) => quote!(pub type #alias = #name;),
                None => quote!(pub type #alias = ();),
            });
        }
    }

    /// Defines the struct `name`. Names that it and its mounts lack are looked for in `tail`.
    fn node(&mut self, index: NodeIndex, name: &Ident, tail: &TokenStream) {
        let (node, private, module) =
            (&self.outline.nodes[index], self.private.clone(), self.module.clone());
        let (params, bounds) = if index == ROOT {
            (quote!(<__Tail>), quote!(<__Tail: #private::Shape>))
        } else {
            Default::default()
        };
        self.names.insert(index, name.clone());
        let this = quote!(#module::#name #params);

        let mut fields = Vec::new();
        for (text, &child) in &node.named {
            if let Some(field) =
                self.outline.nodes[child].field.as_ref().filter(|_| self.adds(child))
            {
                fields.push((text, child, field, self.fresh(name, &field.unraw().to_string())));
            }
        }
        let declared = fields.iter().map(|(_, _, field, ty)| {
            let field = own(field);
            quote!(#[doc = "A node."] pub #field: #ty,)
        });
        self.structs.extend(match index {
            ROOT => quote!(pub struct #name<__Tail = ()> { #(#declared)* __tail: ::core::marker::PhantomData<__Tail> }),
            _ => quote!(pub struct #name { #(#declared)* }),
        });

        let mut next = tail.clone();
        for mount in node.mounts.iter().rev() {
            let (marker, path) = (self.fresh(name, "mount"), &mount.path);
            let over = |over| quote!(impl #private::Mounted for #module::#marker { type Over<__Tail: #private::Shape> = #over; });
            let choice =
                mount.choose(&private, &over(quote!(#path<__Tail>)), &over(quote!(__Tail)));
            self.structs.extend(quote!(pub struct #marker;));
            self.impls.extend(quote!(const _: () = #choice;));
            next = quote!(<#module::#marker as #private::Mounted>::Over<#next>);
        }

        let computed = node.computed.filter(|&child| self.adds(child));
        let target = match computed {
            _ if node.named.values().any(|&child| self.outline.nodes[child].is_created) => {
                quote!(#private::Brackets<#private::Stop, #next>)
            }
            Some(child) => {
                let item = self.fresh(name, "item");
                self.node(child, &item, &quote!(#private::End));
                quote!(#private::Brackets<#private::Each<#module::#item>, #next>)
            }
            None => next.clone(),
        };

        let mut listed = Vec::new();
        for (text, child, _, ty) in &fields {
            // A node that the body only reaches comes from a mount, and keeps the names it has there.
            let origin = self.outline.nodes[*child].origin;
            let tail = origin.map_or_else(|| quote!(#private::End), |origin| {
                let parent = if origin == index { name.clone() } else { origin_alias(origin) };
                let from = quote!(<#module::#parent as #private::Shape>::Next);
                quote!(#private::Found<#from, { #private::locate::<#from>(#text).0 }, { #private::locate::<#from>(#text).1 }>)
            });
            self.node(*child, ty, &tail);
            if origin.is_some() || self.adds_below(&self.outline.nodes[*child]) {
                listed.push(text);
                let number = listed.len();
                self.impls.extend(quote!(impl #bounds #private::Field<#number> for #this { type Shape = #module::#ty; }));
            }
        }
        self.impls.extend(quote! {
            impl #bounds #private::Shape for #this {
                const FIELDS: &'static [&'static str] = &[#(#listed),*];
                type Next = #next;
                type Chain = Self;
            }
            impl #bounds ::core::ops::Deref for #this {
                type Target = #target;
                fn deref(&self) -> &Self::Target { #private::unknown() }
            }
        });
    }
}
