//! Keeps the meaning of the fragments that a user's `macro_rules!` passes in.
//!
//! A fragment such as `$e:expr` arrives in an invisible group. The compiler ignores that group once
//! it has been through a procedural macro, and would read `$e * 2` as `1 + 2 * 2`. So a fragment
//! gets real parentheses wherever a neighbouring token could bind to a part of it. Elsewhere it
//! gets none, because parentheses are not allowed around a name, a path or a statement.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Expr, Pat, Type};

use super::groups::visible;
use super::tokens::{is_dot, is_group, is_joint, is_punct, is_word, regroup};

/// Returns `tokens[at]` in parentheses, if it is a fragment that needs them.
pub(super) fn enclose(tokens: &[TokenTree], at: usize) -> Option<TokenStream> {
    let TokenTree::Group(fragment) = &tokens[at] else { return None };
    if fragment.delimiter() != Delimiter::None {
        return None;
    }
    let around = Neighbours { before: &tokens[..at], after: &tokens[at + 1..] };
    if !around.would_split(outermost_tokens(fragment)) {
        return None;
    }
    let mut enclosed = Group::new(Delimiter::Parenthesis, fragment.stream());
    // The macro's own span keeps `unused_parens` quiet.
    enclosed.set_span(Span::mixed_site().located_at(fragment.span()));
    Some(enclosed.into_token_stream())
}

/// Returns the tokens of `fragment` with their brackets emptied, which is enough to tell its form.
fn outermost_tokens(fragment: &Group) -> TokenStream {
    let emptied = |token| match &token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::None => regroup(group, outermost_tokens(group)),
            Delimiter::Bracket => regroup(group, quote!(_)),
            _ => regroup(group, TokenStream::new()),
        },
        _ => token,
    };
    fragment.stream().into_iter().map(emptied).collect()
}

struct Neighbours<'a> {
    before: &'a [TokenTree],
    after: &'a [TokenTree],
}

impl Neighbours<'_> {
    /// A macro is not told the kind of a fragment, so this tries each kind that has operators.
    fn would_split(&self, fragment: TokenStream) -> bool {
        let is_split = if let Ok(expr) = syn::parse2::<Expr>(fragment.clone()) {
            self.split_expr(&expr, has_braces(fragment.clone()))
        } else if let Ok(pattern) = Pat::parse_multi_with_leading_vert.parse2(fragment.clone()) {
            self.split_pattern(&pattern)
        } else {
            syn::parse2::<Type>(fragment).is_ok_and(|ty| self.split_type(&ty))
        };
        // In `x as $t < y`, the `<` would start the type's generic arguments.
        let is_compared = self.before.last().is_some_and(|token| is_word(token, "as"))
            && self.after.first().is_some_and(|token| is_punct(token, '<'));
        is_split || is_compared
    }

    fn split_expr(&self, expr: &Expr, has_braces: bool) -> bool {
        // At the start of a statement, such an operand would end the statement.
        if is_block_like(first_operand(expr)) {
            return !is_block_like(visible(expr));
        }
        match visible(expr) {
            _ if self.are_separators() => false,
            Expr::Range(range) => range.start.is_some() || range.end.is_some() || self.is_postfix(),
            Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Break(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Return(_) => true,
            // A block may follow these with no `;` between.
            Expr::ForLoop(_) | Expr::While(_) => false,
            // In a condition, a struct's braces would be taken for the block.
            _ if has_braces => true,
            Expr::RawAddr(_) | Expr::Reference(_) | Expr::Unary(_) => self.is_postfix(),
            // Calling a field is not calling a method.
            Expr::Field(_) => self.is_call(),
            _ => false,
        }
    }

    fn split_pattern(&self, pattern: &Pat) -> bool {
        match pattern {
            Pat::Or(_) => !self.are_separators(),
            Pat::Ident(_) => self.is_reference(),
            _ => false,
        }
    }

    fn split_type(&self, ty: &Type) -> bool {
        matches!(ty, Type::ImplTrait(_) | Type::TraitObject(_)) && self.is_reference()
    }

    /// Returns whether the fragment is a whole argument, element, statement or side of a `match`
    /// arm.
    fn are_separators(&self) -> bool {
        let separates = |token| is_punct(token, ',') || is_punct(token, ';');
        let is_arrow = |pair: &[TokenTree]| is_joint(&pair[0], '=') && is_punct(&pair[1], '>');
        (self.before.last().is_none_or(separates)
            || self.before.last_chunk::<2>().is_some_and(|pair| is_arrow(pair)))
            && (self.after.first().is_none_or(separates)
                || self.after.first_chunk::<2>().is_some_and(|pair| is_arrow(pair)))
    }

    /// Returns whether the fragment follows `&`, `&'a`, `&mut` or `*const`.
    fn is_reference(&self) -> bool {
        match self.before {
            [.., quote, _] if is_punct(quote, '\'') => true,
            [.., TokenTree::Group(lifetime)] => lifetime.to_string().starts_with('\''),
            [.., last] => is_punct(last, '&') || is_word(last, "mut") || is_word(last, "const"),
            [] => false,
        }
    }

    fn is_call(&self) -> bool {
        self.after.first().is_some_and(|token| is_group(token, Delimiter::Parenthesis))
    }

    fn is_postfix(&self) -> bool {
        let is_other = |token| is_punct(token, '?') || is_group(token, Delimiter::Bracket);
        self.is_call() || is_dot(self.after, 0) || self.after.first().is_some_and(is_other)
    }
}

/// Returns the innermost expression that `expr` starts with.
fn first_operand(mut expr: &Expr) -> &Expr {
    loop {
        expr = match expr {
            Expr::Assign(syn::ExprAssign { left: inner, .. })
            | Expr::Await(syn::ExprAwait { base: inner, .. })
            | Expr::Binary(syn::ExprBinary { left: inner, .. })
            | Expr::Call(syn::ExprCall { func: inner, .. })
            | Expr::Cast(syn::ExprCast { expr: inner, .. })
            | Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. })
            | Expr::Index(syn::ExprIndex { expr: inner, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
            | Expr::Range(syn::ExprRange { start: Some(inner), .. })
            | Expr::Try(syn::ExprTry { expr: inner, .. }) => inner,
            _ => return expr,
        };
    }
}

fn has_braces(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match &token {
        TokenTree::Group(inner) if inner.delimiter() == Delimiter::None => {
            has_braces(inner.stream())
        }
        _ => is_group(&token, Delimiter::Brace),
    })
}

fn is_block_like(expr: &Expr) -> bool {
    if let Expr::Macro(call) = expr {
        return matches!(call.mac.delimiter, syn::MacroDelimiter::Brace(_));
    }
    matches!(
        expr,
        Expr::Block(_)
            | Expr::Const(_)
            | Expr::If(_)
            | Expr::Loop(_)
            | Expr::Match(_)
            | Expr::Unsafe(_)
    )
}
