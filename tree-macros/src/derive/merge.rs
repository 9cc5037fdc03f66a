//! `#[derive(Merge)]`. Each method handles each field by its attribute, or else by its own `Merge`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse_quote;

use super::variants::{Field, Input, Marked, Variant};

/// What each method of the trait does for one field.
#[derive(Default)]
struct Calls {
    is_same: TokenStream,
    merge: TokenStream,
    fingerprint: TokenStream,
    print: TokenStream,
    visit: TokenStream,
    has_source_fields: TokenStream,
}

fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// `variables` are the field in the own, the old and the new value.
fn calls(field: &Field, krate: &syn::Path, variables: [&Ident; 3]) -> Calls {
    let (ty, name, span) = (&field.ty, field.name(), field.span());
    // With one span for all calls, the compiler reports a missing trait once. A method that is passed
    // as a value would be reported again, so it is called in a closure.
    let at_field = |variable: &Ident| Ident::new(&variable.to_string(), span);
    let ([own, old, new], out) = (variables.map(at_field), at_field(&local("__out")));
    let fields = quote!(#krate::__private::fields);
    match field.marked {
        None => {
            let merge = quote_spanned!(span=> <#ty as #krate::live::Merge>);
            Calls {
                is_same: quote_spanned!(span=> && #merge::is_same(#own, #new)),
                merge: quote_spanned!(span=> | #merge::merge(#own, #old, #new)),
                fingerprint: quote_spanned!(span=> #merge::fingerprint(#own, #out);),
                print: quote_spanned!(span=> #merge::__print(#own, #out);),
                visit: quote_spanned! {span=>
                    #out.visit(
                        #name,
                        (#own, #new),
                        |#own, #out| #merge::__print(#own, #out),
                        |#own, #new, #out| #merge::__fields(#own, #new, #out),
                    );
                },
                has_source_fields: quote_spanned!(span=> || #merge::__has_source_fields(#own)),
            }
        }
        Some(Marked::Whole) => {
            let probe = quote!((&&#fields::Field::<#ty>::NEW));
            let is_same =
                quote_spanned!(span=> |a, b| #fields::is_same::<#ty>(a, b, |it| #probe.__text(it)));
            let print = quote! {
                |it: &#ty, out: &mut #fields::Printer<'_>| {
                    #fields::print(out, &#probe.__text(it), |out| #probe.__fingerprint(it, out))
                }
            };
            Calls {
                is_same: quote_spanned!(span=> && #fields::is_same::<#ty>(#own, #new, |it| #probe.__text(it))),
                merge: quote_spanned!(span=> | #fields::replace_whole(#own, #old, #new, #is_same)),
                fingerprint: quote!(#probe.__fingerprint(#own, #out);),
                print: quote!(#fields::print(#out, &#probe.__text(#own), |out| #probe.__fingerprint(#own, out));),
                visit: quote_spanned!(span=> #out.visit(#name, (#own, #new), #print, |_, _, _| false);),
                has_source_fields: TokenStream::new(),
            }
        }
        Some(Marked::Source) => Calls {
            merge: quote_spanned!(span=> | { <#ty as ::core::clone::Clone>::clone_from(#own, #new); false }),
            has_source_fields: quote!(|| true),
            ..Calls::default()
        },
    }
}

/// Returns the arm of each method's `match` for one variant.
fn arms(variant: &Variant, krate: &syn::Path) -> Calls {
    let [(own, a), (old, b), (new, c)] = ["own", "old", "new"].map(|it| variant.pattern(it));
    let fields = variant.fields.iter().enumerate();
    let calls: Vec<_> =
        fields.map(|(at, field)| calls(field, krate, [&a[at], &b[at], &c[at]])).collect();
    let all =
        |call: fn(&Calls) -> &TokenStream| calls.iter().map(call).cloned().collect::<TokenStream>();
    let (is_same, merge, visit) = (all(|it| &it.is_same), all(|it| &it.merge), all(|it| &it.visit));
    let (fingerprint, print) = (all(|it| &it.fingerprint), all(|it| &it.print));
    let has_source_fields = all(|it| &it.has_source_fields);
    // A variant goes by its name, which stays the same when a later version adds others.
    let out = local("__out");
    let name = variant.name.as_ref().map(|name| quote!(::core::hash::Hash::hash(#name, #out);));
    Calls {
        is_same: quote!((#own, #new) => true #is_same,),
        merge: quote!((#own, #old, #new) => false #merge,),
        fingerprint: quote!(#own => { #name #fingerprint }),
        print: quote!(#own => { #name #print }),
        visit: variant.name.as_ref().map_or(quote!((#own, #new) => { #visit true }), |name| {
            let has_fields = !visit.is_empty();
            quote!((#own, #new) => { #out.variant(#name); #visit #has_fields })
        }),
        has_source_fields: quote!(#own => false #has_source_fields,),
    }
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let marks = [("whole", Marked::Whole), ("source", Marked::Source)];
    let input = match Input::parse(input, "merge", &marks) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let (krate, subject) = (&input.krate, input.subject());
    let [old, new, out] = ["__old", "__new", "__out"].map(local);
    let arms: Vec<_> = input.variants.iter().map(|variant| arms(variant, krate)).collect();
    let all =
        |arm: fn(&Calls) -> &TokenStream| arms.iter().map(arm).cloned().collect::<TokenStream>();
    let (is_same, merge, visit) = (all(|it| &it.is_same), all(|it| &it.merge), all(|it| &it.visit));
    let (fingerprint, print) = (all(|it| &it.fingerprint), all(|it| &it.print));
    let has_source_fields = all(|it| &it.has_source_fields);

    // The `_ =>` arms would be unreachable with exactly one variant. They are needed with several
    // variants, and also with none.
    let (fields, is_enum) = (quote!(#krate::__private::fields), input.variants.len() != 1);
    let or_false = is_enum.then(|| quote!(_ => false,));
    let or_whole = is_enum.then(|| {
        quote!(_ => #fields::replace_whole(self, #old, #new, <Self as #krate::live::Merge>::is_same),)
    });
    let probes =
        quote!(use #fields::{WithDebug as _, WithHash as _, WithoutDebug as _, WithoutHash as _};);
    let methods = quote! {
        #[inline]
        fn is_same(&self, #new: &Self) -> bool {
            #probes
            match (self, #new) { #is_same #or_false }
        }

        fn merge(&mut self, #old: &Self, #new: &Self) -> bool {
            #probes
            match (&mut *self, #old, #new) { #merge #or_whole }
        }

        #[inline]
        fn fingerprint<__H: ::core::hash::Hasher>(&self, #out: &mut __H) {
            #probes
            match #subject { #fingerprint }
        }

        fn __print(&self, #out: &mut #fields::Printer<'_>) {
            #probes
            match #subject { #print }
        }

        fn __fields(&mut self, #new: &Self, #out: &mut #fields::Parts<'_>) -> bool {
            #probes
            match (self, #new) { #visit #or_false }
        }

        #[inline]
        fn __has_source_fields(&self) -> bool {
            match #subject { #has_source_fields }
        }
    };
    let marked = input.fields().filter_map(|Field { ty, marked, .. }| match (*marked)? {
        Marked::Whole => Some(parse_quote!(#ty: #fields::Whole)),
        Marked::Source => Some(parse_quote!(#ty: ::core::clone::Clone)),
    });
    let bounds = marked.chain([parse_quote!(Self: ::core::clone::Clone)]).collect();
    input.implement("Merge", bounds, &methods)
}
