//! The arguments of `#[model(…)]`.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, LitInt, LitStr, Token};

use crate::syntax::Krate;

pub(super) struct Options {
    pub(super) file: LitStr,
    pub(super) slots: Option<Vec<Slot>>,
    pub(super) scene: Option<(usize, Span)>,
    pub(super) krate: Krate,
}

/// `head`, `"hand.r"` or `right_hand = "hand.r"`.
pub(super) struct Slot {
    pub(super) in_tree: Word,
    pub(super) in_file: Word,
}

#[derive(Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) span: Span,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let no_file = |error: syn::Error| {
            syn::Error::new(
                error.span(),
                "expected the file first: `#[model(\"assets/Knight.glb\")]`",
            )
        };
        let mut options = Self {
            file: input.parse().map_err(no_file)?,
            slots: None,
            scene: None,
            krate: quote!(::tree_core),
        };
        while !input.is_empty() && input.parse::<Token![,]>().map(|_| !input.is_empty())? {
            let option = input.call(Ident::parse_any)?;
            if option == "slots" {
                let list;
                syn::parenthesized!(list in input);
                options
                    .slots
                    .get_or_insert_default()
                    .extend(Punctuated::<Slot, Token![,]>::parse_terminated(&list)?);
            } else if option == "scene" {
                let (_, number): (Token![=], LitInt) = (input.parse()?, input.parse()?);
                options.scene = Some((number.base10_parse()?, number.span()));
            } else if option == "crate" {
                input.parse::<Token![=]>()?;
                options.krate = input.call(syn::Path::parse_mod_style)?.into_token_stream();
            } else {
                return Err(syn::Error::new(
                    option.span(),
                    "expected `slots(…)`, `scene = N` or `crate = path`",
                ));
            }
        }
        Ok(options)
    }
}

impl Parse for Slot {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let in_tree: Word = input.parse()?;
        let is_renamed = input.parse::<Option<Token![=]>>()?.is_some();
        Ok(Self { in_file: if is_renamed { input.parse()? } else { in_tree.clone() }, in_tree })
    }
}

impl Parse for Word {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let word = match input.parse::<Option<LitStr>>()? {
            Some(text) => Self { text: text.value(), span: text.span() },
            None => input
                .call(Ident::parse_any)
                .map(|word| Self { text: word.unraw().to_string(), span: word.span() })?,
        };
        if input.peek(Token![.]) || input.peek(Token![:]) {
            return Err(syn::Error::new(
                word.span,
                "any name but an identifier goes in quotes: `right_hand = \"hand.r\"`",
            ));
        }
        Ok(word)
    }
}
