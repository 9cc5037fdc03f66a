//! Parses the arguments of another macro, where they have a form that Rust's own macros take.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Expr, Macro, MacroDelimiter, Pat, Stmt, Token};

pub(crate) enum MacroArgs {
    /// As in `assert_eq!(a, b)`.
    List(Punctuated<Argument, Token![,]>),
    /// As in `vec![a; n]`.
    Repeat(Box<Expr>, Token![;], Box<Expr>),
    Stmts(Vec<Stmt>),
}

pub(crate) enum Argument {
    Expr(Expr),
    /// The second argument of `matches!`, with its guard.
    Pattern(Box<Pat>, Option<(Token![if], Expr)>),
}

impl MacroArgs {
    /// Parses `tokens` in place of the arguments that `call` has.
    pub(super) fn parse(call: &Macro, tokens: TokenStream) -> Option<Self> {
        let name = call.path.segments.last()?.ident.to_string();
        let argument =
            if name.ends_with("matches") { Argument::or_pattern } else { Argument::parse };
        let list = |input: ParseStream<'_>| Punctuated::parse_terminated_with(input, argument);
        let repeat = |input: ParseStream<'_>| {
            Ok(Self::Repeat(input.parse()?, input.parse()?, input.parse()?))
        };
        let may_repeat = name == "vec" || matches!(call.delimiter, MacroDelimiter::Bracket(_));
        (list.parse2(tokens.clone()).map(Self::List).ok())
            .or_else(|| may_repeat.then(|| repeat.parse2(tokens.clone()).ok())?)
            .or_else(|| syn::Block::parse_within.parse2(tokens).map(Self::Stmts).ok())
    }

    pub(crate) fn visit(&mut self, visitor: &mut impl VisitMut) {
        match self {
            Self::List(arguments) => {
                for argument in arguments {
                    if let Argument::Expr(expr) | Argument::Pattern(_, Some((_, expr))) = argument {
                        visitor.visit_expr_mut(expr);
                    }
                }
            }
            Self::Repeat(item, _, count) => {
                visitor.visit_expr_mut(item);
                visitor.visit_expr_mut(count);
            }
            Self::Stmts(stmts) => stmts.iter_mut().for_each(|stmt| visitor.visit_stmt_mut(stmt)),
        }
    }
}

impl Parse for Argument {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.parse().map(Self::Expr)
    }
}

impl Argument {
    fn or_pattern(input: ParseStream<'_>) -> syn::Result<Self> {
        let ahead = input.fork();
        if let Ok(expr) = ahead.parse()
            && (ahead.is_empty() || ahead.peek(Token![,]))
        {
            input.advance_to(&ahead);
            return Ok(expr);
        }
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?;
        let guard = guard.map(|word| input.parse().map(|guard| (word, guard))).transpose()?;
        Ok(Self::Pattern(Box::new(pattern), guard))
    }
}

impl ToTokens for MacroArgs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::List(arguments) => arguments.to_tokens(tokens),
            Self::Repeat(item, semi, count) => tokens.extend(quote::quote!(#item #semi #count)),
            Self::Stmts(stmts) => stmts.iter().for_each(|stmt| stmt.to_tokens(tokens)),
        }
    }
}

impl ToTokens for Argument {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Expr(expr) => expr.to_tokens(tokens),
            Self::Pattern(pattern, None) => pattern.to_tokens(tokens),
            Self::Pattern(pattern, Some((word, guard))) => {
                tokens.extend(quote::quote!(#pattern #word #guard));
            }
        }
    }
}
