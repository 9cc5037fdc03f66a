//! Small tools for the code that works on tokens before `syn` parses them.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

/// Returns `stream` with each token replaced by what `replace` gives for it, innermost first.
///
/// `replace` gets the tokens of one group and an index into them. The arguments of other macros are
/// left alone, because a group that has been taken apart no longer matches a `$t:tt`.
pub(super) fn rewrite(
    stream: TokenStream,
    replace: &impl Fn(&[TokenTree], usize) -> Option<TokenStream>,
) -> TokenStream {
    let mut tokens: Vec<_> = stream.into_iter().collect();
    for at in 0..tokens.len() {
        if let TokenTree::Group(group) = &tokens[at]
            && !is_macro_input(&tokens, at)
        {
            tokens[at] = regroup(group, rewrite(group.stream(), replace));
        }
    }
    let mut rewritten = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        match replace(&tokens, at) {
            Some(replacement) => rewritten.extend(replacement),
            None => token.to_tokens(&mut rewritten),
        }
    }
    rewritten
}

/// Returns whether `tokens[at]` holds a macro's arguments, the rules of a `macro_rules!`, or an
/// attribute.
pub(super) fn is_macro_input(tokens: &[TokenTree], at: usize) -> bool {
    match &tokens[..at] {
        _ if is_group(&tokens[at], Delimiter::None) => false,
        [.., quote, _, _] if is_punct(quote, '\'') => false,
        [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => !is_keyword(name),
        [.., rules, bang, _] if is_word(rules, "macro_rules") => is_punct(bang, '!'),
        [.., hash] => is_punct(hash, '#'),
        [] => false,
    }
}

/// Returns a group of `stream` with the delimiter and the span of `like`.
pub(super) fn regroup(like: &Group, stream: TokenStream) -> TokenTree {
    let mut group = Group::new(like.delimiter(), stream);
    group.set_span(like.span());
    group.into()
}

pub(super) fn is_keyword(word: &Ident) -> bool {
    syn::parse2::<Ident>(word.to_token_stream()).is_err()
}

pub(super) fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub(super) fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

pub(super) fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// Returns whether `token` is `character`, with more punctuation directly after it.
pub(super) fn is_joint(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character && punct.spacing() == Spacing::Joint)
}

/// Returns whether `tokens[at]` is a `.` by itself, and not a part of `..`.
pub(super) fn is_dot(tokens: &[TokenTree], at: usize) -> bool {
    let starts_range = |at: usize| {
        is_joint(&tokens[at], '.') && tokens.get(at + 1).is_some_and(|next| is_punct(next, '.'))
    };
    tokens.get(at).is_some_and(|token| is_punct(token, '.'))
        && !starts_range(at)
        && !at.checked_sub(1).is_some_and(starts_range)
}

/// Returns every identifier in `tokens`.
pub(crate) fn words(tokens: TokenStream) -> BTreeSet<String> {
    let (mut words, mut streams) = (BTreeSet::new(), vec![tokens]);
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(ident) => words.extend([ident.to_string()]),
                _ => {}
            }
        }
    }
    words
}
