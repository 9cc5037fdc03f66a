//! Stand-ins for code that is missing or has been reported as wrong.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;

use super::tokens::{is_joint, is_keyword, is_punct};

const PLACEHOLDER: &str = "__tree_core_missing";

pub(crate) fn is_placeholder(ident: &Ident) -> bool {
    ident == PLACEHOLDER
}

/// Puts a placeholder after each `.` and `=` that nothing follows.
pub(super) fn complete_ends(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut completed = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        token.to_tokens(&mut completed);
        let is_dot = is_punct(token, '.') && !(at > 0 && is_joint(&tokens[at - 1], '.'));
        let is_dangling = match tokens.get(at + 1) {
            Some(TokenTree::Ident(next)) => is_dot && next != "await" && is_keyword(next),
            Some(next) if !is_punct(next, ',') && !is_punct(next, ';') => false,
            _ => is_dot || is_punct(token, '='),
        };
        if is_dangling {
            Ident::new(PLACEHOLDER, token.span()).to_tokens(&mut completed);
        }
    }
    completed
}

/// Returns an expression of any type, to replace one that has been reported as wrong.
pub(super) fn unknown() -> Expr {
    Expr::Verbatim(TokenStream::new())
}
