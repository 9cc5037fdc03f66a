//! `#[derive(MapIds)]`. Each field is handled by the `mapper` that its type's traits select.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type, parse_quote};

use super::variants::Input;

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input = match Input::parse(input, "map_ids") {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let (krate, map) = (&input.krate, Ident::new("__map", Span::mixed_site()));
    let arms = input.variants.iter().map(|variant| {
        let (pattern, names) = variant.pattern("field");
        let fields =
            variant.fields.iter().zip(&names).map(|((_, ty), name)| map_ids(ty, name, krate));
        quote!(#pattern => { #(#fields)* })
    });
    let subject = if input.variants.is_empty() { quote!(*self) } else { quote!(self) };
    let methods = quote! {
        #[inline]
        fn map_ids(&mut self, #map: &mut dyn ::core::ops::FnMut(#krate::NodeId) -> #krate::NodeId) {
            use #krate::__private::fields::*;
            match #subject { #(#arms)* }
        }
    };
    input.implement("MapIds", None, &methods)
}

/// Returns a statement that maps the ids in `value`, which is a `&mut` to a `ty`.
///
/// It looks into containers, because `HashMap<Color, NodeId>` is not `MapIds` unless `Color` is.
fn map_ids(ty: &Type, value: &Ident, krate: &syn::Path) -> TokenStream {
    let span = Span::mixed_site().located_at(ty.span());
    let [map, item, value] = ["__map", "__item", &value.to_string()].map(|it| Ident::new(it, span));
    match ty {
        Type::Group(group) => map_ids(&group.elem, &value, krate),
        Type::Paren(paren) => map_ids(&paren.elem, &value, krate),
        Type::Tuple(tuple) => {
            let names: Vec<_> = (0..tuple.elems.len())
                .map(|at| format_ident!("{value}_{at}", span = span))
                .collect();
            let parts = tuple.elems.iter().zip(&names).map(|(ty, name)| map_ids(ty, name, krate));
            quote!({ let (#(#names,)*) = #value; #(#parts)* })
        }
        _ => {
            let fields = quote_spanned!(span=> #krate::__private::fields);
            let mentions_ids = matches!(ty, Type::Path(_) | Type::Array(_))
                && crate::syntax::words(quote!(#ty)).contains("NodeId");
            let (mapper, inner) = match item_type(ty) {
                Some(inner) => (quote_spanned!(span=> __mapper), inner),
                None => (quote_spanned!(span=> __leaf_mapper), parse_quote!(())),
            };
            let body = map_ids(&inner, &item, krate);
            quote_spanned! {span=>
                (&&&#fields::Field::<#ty>::NEW).#mapper().map(
                    (#value, #fields::MentionsIds::<#mentions_ids>, #fields::Field::<#inner>::NEW),
                    #map,
                    |#item, #map| { #body },
                );
            }
        }
    }
}

/// Returns the type of the items, if `ty` is written as one of the standard containers.
fn item_type(ty: &Type) -> Option<Type> {
    let last = match ty {
        Type::Array(array) => return Some((*array.elem).clone()),
        Type::Slice(slice) => return Some((*slice.elem).clone()),
        Type::Path(path) => path.path.segments.last()?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match (last.ident.to_string().as_str(), &arguments.args.iter().collect::<Vec<_>>()[..]) {
        (
            "Option" | "Box" | "Vec" | "VecDeque" | "HashSet" | "BTreeSet",
            [GenericArgument::Type(item), ..],
        ) => Some(item.clone()),
        (
            "HashMap" | "BTreeMap",
            [GenericArgument::Type(key), GenericArgument::Type(value), ..],
        ) => Some(parse_quote!((#key, #value))),
        _ => None,
    }
}
