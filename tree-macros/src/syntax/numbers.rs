//! Keeps the spelling of a number after a dot, so that `Cube.001` means what it means as text.
//!
//! `syn` would read it as the tuple field `1`. No tuple has a field `001`, so such a number can only
//! be a name, and is rewritten as `["001"]`.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote_spanned;

use super::tokens::is_dot;

/// Returns what replaces `tokens[at]`, if that is such a number or the dot before it.
pub(super) fn keep_spelling(tokens: &[TokenTree], at: usize) -> Option<TokenStream> {
    if is_dot(tokens, at) {
        return in_brackets(tokens.get(at + 1)?).map(|_| TokenStream::new());
    }
    at.checked_sub(1).filter(|&dot| is_dot(tokens, dot)).and_then(|_| in_brackets(&tokens[at]))
}

fn in_brackets(token: &TokenTree) -> Option<TokenStream> {
    let number = match token {
        TokenTree::Literal(number) => number,
        TokenTree::Group(fragment) if fragment.delimiter() == proc_macro2::Delimiter::None => {
            let tokens: Vec<_> = fragment.stream().into_iter().collect();
            return if let [only] = &tokens[..] { in_brackets(only) } else { None };
        }
        _ => return None,
    };
    let text = number.to_string();
    let is_field = |name: &str| {
        name.is_empty() || name.parse::<u32>().is_ok_and(|field| field.to_string() == name)
    };
    // The two names of `a.1.2` are one token.
    if !text.starts_with(|first: char| first.is_ascii_digit()) || text.split('.').all(is_field) {
        return None;
    }
    let span = number.span();
    let step = |name: &str| {
        let mut literal = Literal::string(name);
        literal.set_span(span);
        if name.is_empty() { quote_spanned!(span=> .) } else { quote_spanned!(span=> [#literal]) }
    };
    Some(text.split('.').map(step).collect())
}
