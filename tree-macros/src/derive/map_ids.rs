//! `#[derive(MapIds)]`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::variants::Input;

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input = match Input::parse(input, "map_ids", &[]) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let (krate, map) = (&input.krate, Ident::new("__map", Span::mixed_site()));
    let arms = input.variants.iter().map(|variant| {
        let (pattern, names) = variant.pattern("field");
        let fields = variant.fields.iter().zip(&names).map(|(field, name)| {
            let ty = &field.ty;
            quote_spanned!(field.span()=> <#ty as #krate::live::MapIds>::map_ids(#name, #map);)
        });
        quote!(#pattern => { #(#fields)* })
    });
    let subject = input.subject();
    let methods = quote! {
        #[inline]
        fn map_ids(&mut self, #map: &mut dyn ::core::ops::FnMut(#krate::NodeId) -> #krate::NodeId) {
            match #subject { #(#arms)* }
        }
    };
    input.implement("MapIds", Vec::new(), &methods)
}
