//! `#[derive(Merge)]`. Each field is handled by the `merger` that its type's traits select.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Type, parse_quote};

use super::variants::{Input, Variant};

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input = match Input::parse(input, "merge") {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let krate = &input.krate;
    let [old, new, hasher] =
        ["__old", "__new", "__hasher"].map(|it| Ident::new(it, Span::mixed_site()));
    let call = |ty: &Type, method: &str, arguments: &[&Ident]| {
        let span = Span::mixed_site().located_at(ty.span());
        let method = Ident::new(method, span);
        let arguments = arguments.iter().map(|it| Ident::new(&it.to_string(), span));
        quote_spanned! {span=>
            (&&&&#krate::__private::fields::Field::<#ty>::NEW).__merger().#method(#(#arguments),*)
        }
    };
    let arms = |variant: &Variant| {
        let [(own, a), (before, b), (after, c)] =
            ["own", "old", "new"].map(|it| variant.pattern(it));
        let fields = variant.fields.iter().enumerate();
        let same = fields.clone().map(|(at, (_, ty))| call(ty, "is_same", &[&a[at], &c[at]]));
        let merges =
            fields.clone().map(|(at, (_, ty))| call(ty, "merge", &[&a[at], &b[at], &c[at]]));
        let prints = fields.map(|(at, (_, ty))| call(ty, "fingerprint", &[&a[at], &hasher]));
        (
            quote!((#own, #after) => true #(&& #same)*,),
            (
                quote!((#own, #before, #after) => false #(| #merges)*,),
                quote!(#own => { #(#prints;)* }),
            ),
        )
    };
    let (same, (merge, fingerprint)): (TokenStream, (TokenStream, TokenStream)) =
        input.variants.iter().map(arms).unzip();

    // The `_ =>` arms would be unreachable with exactly one variant. They are needed with several
    // variants, and also with none.
    let is_enum = input.variants.len() != 1;
    let other_same = is_enum.then(|| quote!(_ => false,));
    let other_merge = is_enum.then(|| {
        quote!(_ => #krate::__private::replace_whole(self, #old, #new, <Self as #krate::live::Merge>::is_same),)
    });
    let variant = is_enum
        .then(|| quote!(::core::hash::Hash::hash(&::core::mem::discriminant(self), #hasher);));
    let subject = if input.variants.is_empty() { quote!(*self) } else { quote!(self) };
    let imports = quote!(use #krate::__private::fields::*;);
    let methods = quote! {
        #[inline]
        fn is_same(&self, #new: &Self) -> bool {
            #imports
            match (self, #new) { #same #other_same }
        }

        fn merge(&mut self, #old: &Self, #new: &Self) -> bool {
            #imports
            match (&mut *self, #old, #new) { #merge #other_merge }
        }

        #[inline]
        fn fingerprint<__H: ::core::hash::Hasher>(&self, #hasher: &mut __H) {
            #imports
            #variant
            match #subject { #fingerprint }
        }
    };
    input.implement("Merge", Some(parse_quote!(Self: ::core::clone::Clone)), &methods)
}
