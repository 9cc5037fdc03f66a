//! Keeps deeply nested input from overflowing the compiler's stack.
//!
//! An unoptimised `syn` takes about 40 KB of stack for each nested verb. So deep blocks are hidden
//! from it, and are parsed when the walk gets to them. Input that is too deep even for that is
//! refused.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::keywords::is_verb;
use super::tokens::{is_macro_input, regroup};
use crate::errors::Errors;

/// The compiler's own parser overflows a little above this. A verb's parentheses count twice, since
/// they expand to two blocks.
const MAX_BRACKETS: usize = 729;

/// How many brackets deep one parse goes before it leaves a block for later.
const BRACKETS_AT_ONCE: usize = 64;

/// The macro call that hides a block's statements.
pub(super) const POSTPONED: &str = "__tree_core_postponed";

/// Returns the error for input that is nested too deeply, if this is.
pub(crate) fn refuse_if_too_deep(input: &TokenStream) -> Option<TokenStream> {
    let mut streams = vec![(input.clone(), 0)];
    while let Some((stream, depth)) = streams.pop() {
        let mut follows_verb = false;
        for token in stream {
            let is_verb = matches!(&token, TokenTree::Ident(word) if is_verb(&word.to_string()));
            let is_of_verb = std::mem::replace(&mut follows_verb, is_verb);
            let TokenTree::Group(group) = token else { continue };
            let depth =
                depth + usize::from(group.delimiter() != Delimiter::None) + usize::from(is_of_verb);
            if depth > MAX_BRACKETS {
                let mut errors = Errors::default();
                errors
                    .at(group.span_open(), "this is nested too deeply for the compiler")
                    .note(format!("the limit is {} blocks inside one another", MAX_BRACKETS / 3))
                    .help("move the inner blocks into a `#[prefab]`, and mount that");
                return Some(quote!(#errors));
            }
            streams.push((group.stream(), depth));
        }
    }
    None
}

/// Returns `code` with its deep blocks hidden, or `None` if it has none. `is_block` tells a block's
/// statements from whatever else braces may hold.
pub(super) fn postpone(
    code: TokenStream,
    depth: usize,
    is_block: fn(&[TokenTree]) -> bool,
) -> Option<TokenStream> {
    let mut tokens: Vec<_> = code.into_iter().collect();
    let mut has_changed = false;
    for at in 0..tokens.len() {
        let TokenTree::Group(group) = &tokens[at] else { continue };
        let inner = group.stream();
        let hidden = if is_macro_input(&tokens, at) {
            None
        } else if depth >= BRACKETS_AT_ONCE
            && group.delimiter() == Delimiter::Brace
            && is_block(&inner.clone().into_iter().collect::<Vec<_>>())
        {
            let wrapper = Ident::new(POSTPONED, Span::call_site());
            Some(quote!(#wrapper! { #inner }))
        } else {
            postpone(inner, depth + 1, is_block)
        };
        if let Some(hidden) = hidden {
            (tokens[at], has_changed) = (regroup(group, hidden), true);
        }
    }
    has_changed.then(|| tokens.into_iter().collect())
}
