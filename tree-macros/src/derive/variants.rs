//! What the derives of `Merge` and `MapIds` share: a struct or an enum as a list of variants.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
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
    /// `None` for a struct.
    pub(super) name: Option<String>,
    /// Without those that are skipped.
    pub(super) fields: Vec<Field>,
}

pub(super) struct Field {
    member: Member,
    pub(super) ty: Type,
    /// `None` if the field needs the trait itself.
    pub(super) marked: Option<Marked>,
}

/// The attributes of `Merge` for a field, besides `skip`.
#[derive(Clone, Copy)]
pub(super) enum Marked {
    Whole,
    Source,
}

impl Field {
    pub(super) fn name(&self) -> String {
        self.member.to_token_stream().to_string()
    }

    /// Returns the span for code whose errors are about the field's type.
    pub(super) fn span(&self) -> Span {
        Span::mixed_site().located_at(self.ty.span())
    }
}

impl Input {
    /// `attribute` is the name of the derive's own attribute, and `marks` are its options for a field.
    pub(super) fn parse(
        input: TokenStream,
        attribute: &str,
        marks: &[(&str, Marked)],
    ) -> syn::Result<Self> {
        let item: DeriveInput = syn::parse2(crate::syntax::prepare(input))?;
        let (mut errors, mut krate) = (Errors::default(), parse_quote!(::tree_core));
        options(&item.attrs, attribute, &["crate"], &mut errors, |_, option| {
            option.value()?.parse().map(|path| krate = path)
        });
        let names: Vec<_> = marks.iter().map(|(name, _)| *name).chain(["skip"]).collect();
        let mut variant = |name: Option<&Ident>, fields: &Fields| {
            let fields = fields.members().zip(fields).filter_map(|(member, field)| {
                let mut chosen = None;
                options(&field.attrs, attribute, &names, &mut errors, |index, option| {
                    chosen.replace(index).map_or(Ok(()), |first| {
                        Err(option
                            .error(format!("this field is marked `{}` already", names[first])))
                    })
                });
                let marked = match chosen {
                    Some(index) => Some(marks.get(index)?.1),
                    None => None,
                };
                Some(Field { member, ty: field.ty.clone(), marked })
            });
            let path = name.map_or(quote!(Self), |name| quote!(Self::#name));
            Variant { path, name: name.map(Ident::to_string), fields: fields.collect() }
        };
        let variants = match &item.data {
            Data::Struct(data) => vec![variant(None, &data.fields)],
            Data::Enum(data) => {
                data.variants.iter().map(|it| variant(Some(&it.ident), &it.fields)).collect()
            }
            Data::Union(data) => {
                return Err(syn::Error::new(data.union_token.span, "expected a struct or an enum"));
            }
        };
        Ok(Self { item, krate, variants, errors })
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// Returns what a method matches its variants against. A `&` to an empty enum is not empty.
    pub(super) fn subject(&self) -> TokenStream {
        if self.variants.is_empty() { quote!(*self) } else { quote!(self) }
    }

    /// Returns an impl of the trait `name` with these methods. A generic type also gets the `extra` bounds.
    pub(super) fn implement(
        &self,
        name: &str,
        extra: Vec<syn::WherePredicate>,
        methods: &TokenStream,
    ) -> TokenStream {
        let Self { item, krate, errors, .. } = self;
        let name = Ident::new(name, Span::call_site());
        let is_phantom = |ty: &syn::Type| matches!(ty, syn::Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "PhantomData"));
        let types = self.fields().filter(|it| it.marked.is_none() && !is_phantom(&it.ty));
        let types = types.map(|it| it.ty.to_token_stream());
        let used = crate::syntax::words(types.collect());
        let mut generics = item.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        for param in item.generics.type_params().map(|param| &param.ident) {
            if used.contains(&param.to_string()) {
                bounds.push(parse_quote!(#param: #krate::live::#name));
            }
        }
        bounds.extend(extra.into_iter().filter(|_| item.generics.type_params().next().is_some()));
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
        let (path, members) = (&self.path, self.fields.iter().map(|field| &field.member));
        (quote!(#path { #(#members: #names,)* .. }), names)
    }
}

/// Passes `read` each `#[attribute(option …)]` with its index in `known`, and reports any other option.
fn options(
    attrs: &[Attribute],
    attribute: &str,
    known: &[&str],
    errors: &mut Errors,
    mut read: impl FnMut(usize, &syn::meta::ParseNestedMeta<'_>) -> syn::Result<()>,
) {
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(attribute)) {
        let parsed = attr.parse_nested_meta(|meta| {
            match known.iter().position(|it| meta.path.is_ident(it)) {
                Some(index) => read(index, &meta),
                None => Err(meta.error(format!("expected `{}`", known.join("` or `")))),
            }
        });
        if let Err(error) = parsed {
            errors.syntax(&error);
        }
    }
}
