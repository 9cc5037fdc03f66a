//! The outer forms of the three macros: everything but the scene code itself.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Expr, FnArg, GenericArgument, PathArguments, ReturnType, Signature, Token, Type,
    TypeParamBound, Visibility,
};

use super::ast::{Body, Krate, Path};
use super::groups::ungroup;
use super::placeholders::{complete_ends, unknown};
use super::prepare::prepare;
use super::tokens::words;
use super::{lower, operand};
use crate::errors::Errors;

/// A call of `scene!`.
pub(crate) struct Scene {
    pub(crate) krate: Krate,
    pub(crate) subject: Subject,
    pub(crate) body: Body,
}

pub(crate) enum Subject {
    /// A new tree, with the value of its root.
    New(Option<Expr>),
    Existing {
        tree: Expr,
        shape: Option<Box<Type>>,
    },
}

impl Scene {
    pub(crate) fn parse(input: TokenStream, errors: &mut Errors) -> Self {
        let (krate, mut tokens) = split_krate(input);
        tokens.pop_if(|token| is_comma(token));
        let block = tokens.last().and_then(braces);
        let subject = if block.is_some() {
            tokens.pop();
            parse_subject(tokens, errors)
        } else {
            errors
                .on(tokens.into_iter().collect::<TokenStream>(), "expected a block of scene code")
                .help("write `scene!({ … })` for a new tree, or `scene!(tree, { … })` to edit one");
            Subject::Existing { tree: unknown(), shape: None }
        };
        let code = block.map(|block| block.stream()).unwrap_or_default();
        let body = lower::body(&code, errors);
        // Only a `scene!` is undone by a jump. A prefab that returns early keeps what it has built.
        for jump in &body.hidden_jumps {
            errors
                .on(jump, format!("this `{jump}` may leave the scene code and silently undo it"))
                .help(lower::how_to_stay(jump))
                .note("if the macro keeps the jump to itself, call that macro from a closure or a function");
        }
        Self { krate, subject, body }
    }
}

fn parse_subject(mut tokens: Vec<TokenTree>, errors: &mut Errors) -> Subject {
    let Some(last) = tokens.last().map(TokenTree::span) else { return Subject::New(None) };
    if tokens.pop_if(|token| is_comma(token)).is_none() {
        errors.at(last, "expected `,` between this and the block");
    }
    let (tree, shape) = match syn::parse2(tokens.into_iter().collect()).map(ungroup) {
        Ok(Expr::Assign(assign)) => {
            if !matches!(&*assign.left, Expr::Path(left) if left.path.is_ident("root")) {
                errors
                    .on(&assign.left, "expected `root`")
                    .help("write `scene!(root = value, { … })`");
            }
            return Subject::New(Some(*assign.right));
        }
        Ok(Expr::Cast(cast)) => (*cast.expr, Some(cast.ty)),
        Ok(tree) => (tree, None),
        Err(error) => {
            errors.syntax(&error);
            (unknown(), None)
        }
    };
    Subject::Existing { tree, shape }
}

/// A call of `path!`.
pub(crate) struct PathMacro {
    pub(crate) krate: Krate,
    pub(crate) shape: Option<Type>,
    pub(crate) path: Path,
}

impl PathMacro {
    pub(crate) fn parse(input: TokenStream, errors: &mut Errors) -> Self {
        let (krate, tokens) = split_krate(input);
        let parser = |input: ParseStream<'_>| {
            let ahead = input.fork();
            let has_shape = ahead.parse::<Type>().is_ok()
                && ahead.parse::<Token![,]>().is_ok()
                && !ahead.is_empty();
            let shape = has_shape.then(|| input.parse()).transpose()?;
            input.parse::<Option<Token![,]>>()?;
            let path: Expr = input.parse()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((shape, path))
        };
        let (shape, path) = match parser.parse2(complete_ends(tokens.into_iter().collect())) {
            Ok((shape, path)) => (shape, operand::path(path, errors)),
            Err(error) => {
                errors.syntax(&error).help("write `path!(hero.left_hand)` or `path!(npc[id])`");
                (None, Path::Invalid)
            }
        };
        if let Path::Value(value) = &path {
            errors.on(&value.expr, "this is a path already").help("pass it without `path!`");
        }
        Self { krate, shape, path }
    }
}

/// A function under `#[prefab]`.
pub(crate) struct PrefabFn {
    pub(crate) krate: Krate,
    pub(crate) attrs: Vec<Attribute>,
    pub(crate) vis: Visibility,
    pub(crate) sig: Signature,
    /// The `T` of `impl Prefab<T>`.
    pub(crate) value: Option<Type>,
    pub(crate) braces: Span,
    pub(crate) body: Body,
}

impl PrefabFn {
    /// Returns `None` if the item is not a function.
    pub(crate) fn parse(
        options: TokenStream,
        item: TokenStream,
        errors: &mut Errors,
    ) -> Option<Self> {
        let krate = crate_option(options, errors);
        let function = |input: ParseStream<'_>| {
            let mut attrs = input.call(Attribute::parse_outer)?;
            let (vis, sig): (Visibility, Signature) = (input.parse()?, input.parse()?);
            let code;
            let braces = syn::braced!(code in input).span.join();
            attrs.extend(code.call(Attribute::parse_inner)?);
            Ok((attrs, vis, sig, braces, code.parse::<TokenStream>()?))
        };
        let Ok((mut attrs, vis, sig, braces, code)) = function.parse2(prepare(item)) else {
            errors.at(Span::call_site(), "`#[prefab]` goes on a function with a body");
            return None;
        };
        for attr in &mut attrs {
            attr.style = syn::AttrStyle::Outer;
        }
        let value = check_signature(&sig, errors);
        let mut body = lower::body(&code, errors);
        for input in &sig.inputs {
            if let FnArg::Typed(parameter) = input {
                body.items.extend(words(parameter.pat.to_token_stream()));
            }
        }
        errors.drop_plain_syntax();
        Some(Self { krate, attrs, vis, sig, value, braces, body })
    }
}

/// Returns the path that an attribute's `crate = path` gives, or else the usual one.
pub(crate) fn crate_option(options: TokenStream, errors: &mut Errors) -> Krate {
    let mut krate = quote!(::tree_core);
    let option = syn::meta::parser(|option| {
        if !option.path.is_ident("crate") {
            return Err(option.error("expected `crate = path`"));
        }
        krate = option.value()?.call(syn::Path::parse_mod_style)?.into_token_stream();
        Ok(())
    });
    if let Err(error) = option.parse2(options) {
        errors.syntax(&error);
    }
    krate
}

/// Returns the `T` of a signature that returns `impl Prefab<T>`.
fn check_signature(sig: &Signature, errors: &mut Errors) -> Option<Type> {
    if let Some(span) =
        sig.asyncness.map(|token| token.span).or(sig.constness.map(|token| token.span))
    {
        errors
            .at(span, "a prefab cannot be `async` or `const`")
            .note("its body runs when it is mounted");
    }
    let message = "a prefab returns `impl Prefab<T>`";
    let error = match &sig.output {
        ReturnType::Type(_, ty) => match value_type(ty) {
            Some(value) => return Some(value.clone()),
            None => errors.on(ty, message),
        },
        ReturnType::Default => errors.on(&sig.ident, message),
    };
    error.help("write `-> impl Prefab<Node>`, with the type of your nodes' values");
    None
}

fn value_type(returned: &Type) -> Option<&Type> {
    match returned {
        Type::Group(group) => value_type(&group.elem),
        Type::ImplTrait(returned) => returned.bounds.iter().find_map(|bound| {
            let TypeParamBound::Trait(bound) = bound else { return None };
            let PathArguments::AngleBracketed(generics) = &bound.path.segments.last()?.arguments
            else {
                return None;
            };
            match generics.args.first()? {
                GenericArgument::Type(value) => Some(value),
                _ => None,
            }
        }),
        _ => None,
    }
}

/// Splits off the `$crate` that the `macro_rules!` wrapper puts first, and prepares the rest.
fn split_krate(input: TokenStream) -> (Krate, Vec<TokenTree>) {
    let mut tokens = input.into_iter();
    (tokens.next().into_token_stream(), prepare(tokens.collect()).into_iter().collect())
}

fn is_comma(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == ',')
}

fn braces(token: &TokenTree) -> Option<Group> {
    let TokenTree::Group(group) = token else { return None };
    match (group.delimiter(), &group.stream().into_iter().take(2).collect::<Vec<_>>()[..]) {
        (Delimiter::Brace, _) => Some(group.clone()),
        (Delimiter::None, [only]) => braces(only),
        _ => None,
    }
}
