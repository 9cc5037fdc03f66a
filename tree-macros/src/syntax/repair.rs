//! Parses half-typed code.
//!
//! `syn` gives up on a block at its first mistake, but an editor needs the expansion most when the
//! code is unfinished. So the tokens of a statement that does not parse are patched until it does:
//!
//! - a placeholder name goes after a dangling `.` or `=`;
//! - a missing `;` is put in;
//! - what is still unreadable is wrapped in a macro call, where any tokens may stand.
//!
//! [`unrepair`] takes the placeholders and wrappers out of the expansion again. The compiler and
//! the editor then see what the user typed, and deal with it as they do anywhere else.

use proc_macro2::{Delimiter, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Block, FieldValue, Stmt, Token};

use super::bare_names;
use super::keywords::is_verb;
use super::nesting::{self, POSTPONED};
use super::placeholders::{complete_ends, is_placeholder};
use super::tokens::{is_joint, is_keyword, is_macro_input, is_punct, regroup};
use crate::errors::Errors;

pub(super) const UNREADABLE: &str = "__tree_core_unreadable";

/// How many tokens into a statement a missing `;` is looked for.
const MAX_SPLIT: usize = 48;

/// Returns `code` with its deep blocks left for later.
pub(super) fn shallow(code: TokenStream) -> TokenStream {
    nesting::postpone(code.clone(), 0, holds_statements).unwrap_or(code)
}

/// Parses the statements of a block, repairing them if needed. Also returns whether the expansion
/// needs [`unrepair`].
pub(super) fn parse_block(code: &TokenStream, errors: &mut Errors) -> (Vec<Stmt>, bool) {
    let shallow = nesting::postpone(code.clone(), 0, holds_statements);
    let code = shallow.as_ref().unwrap_or(code);
    if let Ok(stmts) = Block::parse_within.parse2(code.clone()) {
        return (stmts, shallow.is_some());
    }
    let stmts = Block::parse_within.parse2(repair_block(code.clone(), errors));
    let stmts = stmts.or_else(|_| Block::parse_within.parse2(unreadable(code)));
    (stmts.unwrap_or_default(), true)
}

fn parses(tokens: &[TokenTree]) -> bool {
    Block::parse_within.parse2(tokens.iter().cloned().collect()).is_ok()
}

fn repair_block(code: TokenStream, errors: &mut Errors) -> TokenStream {
    let tokens: Vec<_> = code.into_iter().collect();
    let mut repaired = TokenStream::new();
    for chunk in tokens.split_inclusive(|token| is_punct(token, ';')) {
        if parses(chunk) {
            repaired.extend(chunk.iter().cloned());
            continue;
        }
        let chunk: Vec<_> = complete_ends(repair_inside(chunk, errors)).into_iter().collect();
        let mut rest = &chunk[..];
        while !parses(rest) {
            let Some((stmt, after)) = split_statement(rest, errors) else {
                let (head, after) = rest.split_at(next_statement(rest));
                // Without the `;`, the compiler might take the expansion of the next statement for
                // the missing part.
                let end = after.first().map(|next| quote::quote_spanned!(next.span()=> ;));
                repaired.extend(unreadable(&quote!(#(#head)* #end)));
                rest = after;
                continue;
            };
            repaired.extend(stmt);
            rest = after;
        }
        repaired.extend(rest.iter().cloned());
    }
    repaired
}

/// Finds a first statement in `tokens` that lacks at most its `;`.
fn split_statement<'a>(
    tokens: &'a [TokenTree],
    errors: &mut Errors,
) -> Option<(Vec<TokenTree>, &'a [TokenTree])> {
    (1..tokens.len().min(MAX_SPLIT)).find_map(|at| {
        let (head, rest) = tokens.split_at(at);
        if !may_start_statement(&rest[0]) {
            return None;
        }
        let (mut stmt, last) = (head.to_vec(), &head[at - 1]);
        if !(matches!(last, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
            && syn::parse2::<Stmt>(head.iter().cloned().collect()).is_ok())
        {
            stmt.push(Punct::new(';', Spacing::Alone).into());
            if !parses(&stmt) {
                return None;
            }
            if !matches!(last, TokenTree::Ident(word) if is_placeholder(word)) {
                errors.at(last.span(), "expected `;` after this").mark_as_plain_syntax();
            }
        }
        Some((stmt, rest))
    })
}

/// Returns where the unreadable statement at the start of `tokens` probably ends: at a word that
/// follows a block, or at a verb that follows an operand.
fn next_statement(tokens: &[TokenTree]) -> usize {
    let starts = |&at: &usize| match &tokens[at - 1] {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            may_start_statement(&tokens[at])
        }
        TokenTree::Punct(_) => false,
        TokenTree::Ident(word) if is_keyword(word) => false,
        _ => verb_at(tokens, at).is_some(),
    };
    (1..tokens.len()).find(starts).unwrap_or(tokens.len())
}

fn may_start_statement(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Ident(word) if word != "as" && word != "else" && word != "in")
}

/// Returns the verb whose call starts at `tokens[at]`, if one does.
fn verb_at(tokens: &[TokenTree], at: usize) -> Option<&Ident> {
    let [TokenTree::Ident(word), TokenTree::Group(args), ..] = &tokens[at..] else { return None };
    let is_other_function = tokens[..at].last().is_some_and(|before| {
        is_punct(before, '.') || is_punct(before, ':') || before.to_string() == "fn"
    });
    let is_call = args.delimiter() == Delimiter::Parenthesis && !is_other_function;
    (is_call && is_verb(&word.to_string())).then_some(word)
}

/// Repairs what is inside the brackets of `tokens`.
fn repair_inside(tokens: &[TokenTree], errors: &mut Errors) -> TokenStream {
    let mut repaired = TokenStream::new();
    for (at, token) in tokens.iter().enumerate() {
        match (token, tokens.get(at + 1)) {
            (TokenTree::Group(group), _) if !is_macro_input(tokens, at) => {
                let mut inner: Vec<_> = group.stream().into_iter().collect();
                if let Some(verb) = at.checked_sub(1).and_then(|before| verb_at(tokens, before)) {
                    inner = bare_names::repair(verb, &inner, errors);
                }
                let stream = if group.delimiter() == Delimiter::Brace && holds_statements(&inner) {
                    repair_block(group.stream(), errors)
                } else {
                    complete_ends(repair_inside(&inner, errors))
                };
                repaired.extend([regroup(group, stream)]);
            }
            (TokenTree::Ident(word), Some(TokenTree::Group(args)))
                if word == "move" && args.delimiter() == Delimiter::Parenthesis =>
            {
                errors
                    .on(word, "`move` is a keyword in Rust")
                    .help("the verb is `move_to(path, parent)`");
                Ident::new("move_to", word.span()).to_tokens(&mut repaired);
            }
            _ => token.to_tokens(&mut repaired),
        }
    }
    repaired
}

/// Tells a block from the arms of a `match` and the fields of a struct.
fn holds_statements(tokens: &[TokenTree]) -> bool {
    let has_arms = tokens.windows(2).any(|pair| is_joint(&pair[0], '=') && is_punct(&pair[1], '>'));
    let is_field = matches!(tokens, [TokenTree::Ident(_), colon, ..] if is_punct(colon, ':') && !is_joint(colon, ':'));
    let is_list = tokens.get(1).is_none_or(|second| is_punct(second, ','));
    let fields =
        |input: ParseStream<'_>| Punctuated::<FieldValue, Token![,]>::parse_terminated(input);
    !(has_arms || is_field || (is_list && fields.parse2(tokens.iter().cloned().collect()).is_ok()))
}

fn unreadable(tokens: &TokenStream) -> TokenStream {
    let wrapper = Ident::new(UNREADABLE, Span::call_site());
    quote!(#wrapper! { #tokens })
}

pub(crate) fn unrepair(expansion: TokenStream) -> TokenStream {
    unrepair_within(Delimiter::None, expansion)
}

fn unrepair_within(delimiter: Delimiter, expansion: TokenStream) -> TokenStream {
    let tokens: Vec<_> = expansion.into_iter().collect();
    let (mut plain, mut rest) = (TokenStream::new(), tokens.iter().enumerate());
    while let Some((at, token)) = rest.next() {
        match token {
            TokenTree::Ident(word) if is_placeholder(word) => {
                // The compiler reports the error at the next token. If that were a closing brace,
                // it would underline the whole block.
                if delimiter == Delimiter::Brace && at + 1 == tokens.len() {
                    plain.extend(quote::quote_spanned!(word.span()=> ;));
                }
            }
            TokenTree::Ident(word) if word == UNREADABLE || word == POSTPONED => {
                if let Some((_, TokenTree::Group(wrapped))) = rest.nth(1) {
                    plain.extend(unrepair(wrapped.stream()));
                }
            }
            TokenTree::Group(group) if !is_macro_input(&tokens, at) => {
                plain.extend([regroup(group, unrepair_within(group.delimiter(), group.stream()))]);
            }
            other => other.to_tokens(&mut plain),
        }
    }
    plain
}
