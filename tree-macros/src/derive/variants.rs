//! What the derives of `Merge` and `MapIds` share: a struct or an enum as a list of variants.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Fields, Member, Type, parse_quote};

use crate::errors::Errors;

pub(super) struct Input {
    item: DeriveInput,
    pub(super) krate: syn::Path,
    /// A struct has one.
    pub(super) variants: Vec<Variant>,
    errors: Errors,
}

pub(super) struct Variant {
    path: TokenStream,
    /// Without those that are skipped.
    pub(super) fields: Vec<(Member, Type)>,
}

impl Input {
    /// `attribute` is the name of the derive's own attribute.
    pub(super) fn parse(input: TokenStream, attribute: &str) -> syn::Result<Self> {
        let item: DeriveInput = syn::parse2(crate::syntax::prepare(input))?;
        let (mut errors, mut krate) = (Errors::default(), parse_quote!(::tree_core));
        options(&item.attrs, attribute, "crate", &mut errors, |option| {
            option.value()?.parse().map(|path| krate = path)
        });
        let mut variant = |path, fields: &Fields| {
            let kept = fields.members().zip(fields).filter(|(_, field)| {
                let mut is_kept = true;
                options(&field.attrs, attribute, "skip", &mut errors, |_| {
                    is_kept = false;
                    Ok(())
                });
                is_kept
            });
            Variant { path, fields: kept.map(|(member, it)| (member, it.ty.clone())).collect() }
        };
        let variants = match &item.data {
            Data::Struct(data) => vec![variant(quote!(Self), &data.fields)],
            Data::Enum(data) => {
                let paths = data.variants.iter().map(|it| (&it.ident, &it.fields));
                paths.map(|(name, fields)| variant(quote!(Self::#name), fields)).collect()
            }
            Data::Union(data) => {
                return Err(syn::Error::new(data.union_token.span, "expected a struct or an enum"));
            }
        };
        Ok(Self { item, krate, variants, errors })
    }

    /// Returns an impl of the trait `name` with these methods. `extra` is a further bound.
    pub(super) fn implement(
        &self,
        name: &str,
        extra: Option<syn::WherePredicate>,
        methods: &TokenStream,
    ) -> TokenStream {
        let Self { item, krate, errors, .. } = self;
        let name = Ident::new(name, Span::call_site());
        let types = self.variants.iter().flat_map(|it| &it.fields).map(|(_, ty)| quote!(#ty));
        let used = crate::syntax::words(types.collect());
        let mut generics = item.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        for param in item.generics.type_params().map(|param| &param.ident) {
            if used.contains(&param.to_string()) {
                bounds.push(parse_quote!(#param: #krate::live::#name));
            }
        }
        bounds.extend(extra.filter(|_| item.generics.type_params().next().is_some()));
        let (ty, (params, arguments, bounds)) = (&item.ident, generics.split_for_impl());
        quote! {
            #errors
            #[automatically_derived]
            impl #params #krate::live::#name for #ty #arguments #bounds { #methods }
        }
    }
}

impl Variant {
    /// Returns a pattern for this variant, and the variables that it binds the fields to.
    pub(super) fn pattern(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let name = |at| format_ident!("__{prefix}{at}", span = Span::mixed_site());
        let names: Vec<_> = (0..self.fields.len()).map(name).collect();
        let (path, members) = (&self.path, self.fields.iter().map(|(member, _)| member));
        (quote!(#path { #(#members: #names,)* .. }), names)
    }
}

/// Passes `read` each `#[attribute(option …)]`, and reports any other option.
fn options(
    attrs: &[Attribute],
    attribute: &str,
    option: &str,
    errors: &mut Errors,
    mut read: impl FnMut(&syn::meta::ParseNestedMeta<'_>) -> syn::Result<()>,
) {
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(attribute)) {
        let parsed = attr.parse_nested_meta(|meta| {
            if meta.path.is_ident(option) {
                read(&meta)
            } else {
                Err(meta.error(format!("expected `{option}`")))
            }
        });
        if let Err(error) = parsed {
            errors.syntax(&error);
        }
    }
}
