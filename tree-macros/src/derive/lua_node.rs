//! `#[derive(LuaNode)]`, which writes the calls that a `Description` would get by hand.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Fields, Ident, LitStr, Member, Meta, parse_quote};

use crate::errors::Errors;

/// What `#[lua(…)]` says.
#[derive(Default)]
struct Options {
    skip: bool,
    read_only: bool,
    rename: Option<LitStr>,
    methods: Vec<Ident>,
    krate: Option<syn::Path>,
}

impl Options {
    fn parse(attrs: &[Attribute], allowed: &[&str], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for attr in attrs.iter().filter(|attr| attr.path().is_ident("lua")) {
            let parsed = attr.parse_nested_meta(|meta| {
                match allowed.iter().copied().find(|word| meta.path.is_ident(word)) {
                    Some("skip") => options.skip = true,
                    Some("read_only") => options.read_only = true,
                    Some("rename") => options.rename = Some(meta.value()?.parse()?),
                    Some("crate") => options.krate = Some(meta.value()?.parse()?),
                    Some("methods") => meta.parse_nested_meta(|method| {
                        options.methods.push(method.path.require_ident()?.clone());
                        Ok(())
                    })?,
                    _ => return Err(meta.error(format!("expected `{}`", allowed.join("` or `")))),
                }
                Ok(())
            });
            if let Err(error) = parsed {
                errors.syntax(&error);
            }
        }
        options
    }

    fn name_or(&self, own: String) -> String {
        self.rename.as_ref().map_or(own, LitStr::value)
    }
}

struct Derive<'a> {
    /// The `Description`.
    this: Ident,
    /// The types of the fields that Lua sees.
    shown: Vec<&'a syn::Type>,
    errors: Errors,
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(crate::syntax::prepare(input)) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let this = Ident::new("this", proc_macro2::Span::mixed_site());
    let mut derive = Derive { this: this.clone(), shown: Vec::new(), errors: Errors::default() };
    let options = Options::parse(&input.attrs, &["methods", "crate"], &mut derive.errors);
    let krate = options.krate.unwrap_or_else(|| parse_quote!(::tree_core));
    let members = match &input.data {
        Data::Struct(data) => derive.of_struct(&data.fields, options.methods.is_empty(), &krate),
        Data::Enum(data) => {
            data.variants.iter().map(|variant| derive.of_variant(variant)).collect()
        }
        Data::Union(data) => {
            derive.errors.at(data.union_token.span, "a union cannot be shown to Lua");
            TokenStream::new()
        }
    };
    let methods = options.methods.iter().map(|method| {
        let (name, this) = (method.unraw().to_string(), located(&this, method));
        quote_spanned!(method.span()=> #this.method(#name, Self::#method);)
    });

    let mut generics = input.generics.clone();
    if !generics.params.is_empty() {
        let bounds = &mut generics.make_where_clause().predicates;
        bounds.push(parse_quote!(Self: 'static));
        for ty in &derive.shown {
            bounds.push(parse_quote!(#ty: #krate::lua::LuaNode));
        }
        if let Data::Enum(data) = &input.data {
            for syn::Field { ty, .. } in data.variants.iter().flat_map(|variant| &variant.fields) {
                bounds.push(parse_quote!(#ty: ::core::default::Default));
            }
        }
    }
    let (name, errors) = (&input.ident, &derive.errors);
    let (params, arguments, bounds) = generics.split_for_impl();
    quote! {
        #errors
        #[automatically_derived]
        impl #params #krate::lua::LuaNode for #name #arguments #bounds {
            fn describe(#this: &mut #krate::lua::Description<'_, Self>) {
                #members
                #(#methods)*
                use #krate::__private::{WithSpatial as _, WithoutSpatial as _};
                (&#krate::__private::Probe::<Self>::NEW).tell_spatial(#this);
            }
        }
    }
}

/// `ident`, with errors about it shown at `place`.
fn located(ident: &Ident, place: &impl Spanned) -> Ident {
    Ident::new(&ident.to_string(), ident.span().located_at(place.span()))
}

impl<'a> Derive<'a> {
    fn of_struct(&mut self, fields: &'a Fields, is_plain: bool, krate: &syn::Path) -> TokenStream {
        let this = self.this.clone();
        if let (Fields::Unnamed(_), [only]) = (fields, &fields.iter().collect::<Vec<_>>()[..])
            && is_plain
            && !only.attrs.iter().any(|attr| attr.path().is_ident("lua"))
        {
            self.shown.push(&only.ty);
            return quote!(#this.wraps(|#this| &mut #this.0, Self););
        }
        let fields = self.fields(fields, "field", &|member| quote!(&mut #this.#member));
        quote! {
            use #krate::__private::{WithDefault as _, WithoutDefault as _};
            (&#krate::__private::Probe::<Self>::NEW).tell(#this);
            #fields
        }
    }

    fn of_variant(&mut self, variant: &'a syn::Variant) -> TokenStream {
        let (this, ident) = (self.this.clone(), &variant.ident);
        let options = Options::parse(&variant.attrs, &["rename"], &mut self.errors);
        let name = options.name_or(ident.unraw().to_string());
        let defaults = variant.fields.members().zip(&variant.fields).map(|(member, field)| {
            quote_spanned!(field.ty.span()=> #member: ::core::default::Default::default())
        });
        let fields = self.fields(&variant.fields, "variant_field", &|member| {
            quote!(match #this {
                Self::#ident { #member: #this, .. } => ::core::option::Option::Some(#this),
                _ => ::core::option::Option::None,
            })
        });
        quote! {
            #this.variant(
                #name,
                |#this| ::core::matches!(#this, Self::#ident { .. }),
                || Self::#ident { #(#defaults),* },
            );
            #fields
        }
    }

    /// A call of `method` for each field, with a closure whose body `reach` gives.
    fn fields(
        &mut self,
        fields: &'a Fields,
        method: &str,
        reach: &dyn Fn(&Member) -> TokenStream,
    ) -> TokenStream {
        let (mut calls, mut names) = (TokenStream::new(), Vec::new());
        for (member, field) in fields.members().zip(fields) {
            let allowed = ["skip", "rename", "read_only"];
            let options = Options::parse(&field.attrs, &allowed, &mut self.errors);
            if options.skip {
                let this = &self.this;
                calls.extend(quote!(#this.hides_fields();));
                continue;
            }
            let name = options.name_or(match &member {
                Member::Named(ident) => ident.unraw().to_string(),
                Member::Unnamed(index) => (index.index + 1).to_string(),
            });
            if names.contains(&name) || name == "kind" && method == "variant_field" {
                let message = format!("Lua would see two fields named `{name}` here");
                self.errors.on(&member, message).help("write `#[lua(rename = \"…\")]` on this one");
            }
            self.shown.push(&field.ty);
            let (this, ty, reach, doc) = (&self.this, &field.ty, reach(&member), doc(&field.attrs));
            let method = Ident::new(method, ty.span());
            let read_only = options.read_only.then(|| quote!(.read_only()));
            calls.extend(quote!(#this.#method::<#ty>(#name, |#this| #reach) #read_only.doc(#doc);));
            names.push(name);
        }
        calls
    }
}

fn doc(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}
