//! Repairs a verb's name or path that is not even an expression, such as `create(left hand)`.
//!
//! Without the repair, the whole call would reach the compiler. That would report a missing
//! function `create`, and a missing variable for each word.

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::Expr;

use super::placeholders::complete_ends;
use super::tokens::{is_keyword, is_punct};
use crate::errors::Errors;

const REPORTED: &str = "__tree_core_reported";

/// Returns whether `ident` stands for a name that has been reported as wrong.
pub(super) fn is_reported(ident: &Ident) -> bool {
    ident == REPORTED
}

/// Returns the arguments of `verb`, with its name or its paths changed so that they parse.
pub(super) fn repair(verb: &Ident, args: &[TokenTree], errors: &mut Errors) -> Vec<TokenTree> {
    let count = match verb.to_string().as_str() {
        "mount" | "anonymous" => 0,
        "move_to" | "move_keeping_world" => 2,
        _ => 1,
    };
    let ends = |token: &TokenTree| is_punct(token, ',') || is_punct(token, '=');
    let mut repaired = Vec::new();
    for (index, piece) in args.split_inclusive(ends).enumerate() {
        let (words, end) = piece.split_at(piece.iter().position(ends).unwrap_or(piece.len()));
        if index < count && !words.is_empty() && words.iter().all(is_bare) && !parses(words) {
            repaired.extend(replacement(verb, words, errors));
            repaired.extend_from_slice(end);
        } else {
            repaired.extend_from_slice(piece);
        }
    }
    repaired
}

fn replacement(verb: &Ident, words: &[TokenTree], errors: &mut Errors) -> Vec<TokenTree> {
    let raw = words.iter().map(|token| match keyword(token) {
        Some(word) => Ident::new_raw(&word.to_string(), word.span()).into(),
        None => token.clone(),
    });
    let raw: Vec<_> = raw.collect();
    if parses(&raw) {
        for word in words.iter().filter_map(keyword) {
            errors
                .on(word, format!("`{word}` is a keyword in Rust"))
                .help(format!("as a name it is written `r#{word}`"));
        }
        return raw;
    }
    let (message, help) = if verb != "create" {
        (
            "expected a path, such as `hero.left_hand` or `npc[id]`",
            "any other name goes in brackets: `[\"left hand\"]`",
        )
    } else if words.iter().any(|token| is_punct(token, ':')) {
        ("expected a name", "a value goes after `=`: `create(name = value)`")
    } else {
        ("expected a name", "any name but an identifier goes in quotes: `create(\"left hand\")`")
    };
    errors.on(words.iter().cloned().collect::<TokenStream>(), message).help(help);
    vec![Ident::new(REPORTED, words[0].span()).into()]
}

/// Returns whether the tokens are only words. Anything else may be half-typed Rust, which an editor
/// has to see.
fn is_bare(token: &TokenTree) -> bool {
    match token {
        TokenTree::Ident(word) => word != "as",
        TokenTree::Literal(_) => true,
        _ => is_punct(token, '.') || is_punct(token, ':'),
    }
}

/// A keyword that has a raw form.
fn keyword(token: &TokenTree) -> Option<&Ident> {
    let TokenTree::Ident(word) = token else { return None };
    let has_no_raw_form =
        ["_", "self", "Self", "super", "crate", "$crate"].iter().any(|other| word == other);
    (is_keyword(word) && !has_no_raw_form).then_some(word)
}

fn parses(tokens: &[TokenTree]) -> bool {
    syn::parse2::<Expr>(complete_ends(tokens.iter().cloned().collect())).is_ok()
}
