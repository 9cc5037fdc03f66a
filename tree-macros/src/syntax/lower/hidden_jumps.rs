//! Looks for a jump out of the scene code in tokens that do not parse, such as those of `select!`.
//!
//! What the macro does with the jump is not known, so this assumes that it is pasted in as it is.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::state::Lower;
use crate::syntax::tokens::{is_group, is_joint, is_keyword, is_punct, is_word};

impl Lower<'_> {
    pub(super) fn find_hidden_jumps(&mut self, tokens: TokenStream) {
        let mut search = Search::default();
        search.scan(tokens);
        self.hidden_jumps.append(&mut search.returns);
        for (jump, label) in search.labelled {
            let is_inside = search.labels.contains(&label)
                || self.targets.iter().any(|target| target.name.as_ref() == Some(&label));
            self.hidden_jumps.extend((!is_inside).then_some(jump));
        }
    }
}

#[derive(Default)]
struct Search {
    /// Each `return` that has no `Err`.
    returns: Vec<Ident>,
    /// Each `break` and `continue` that has a label, with that label.
    labelled: Vec<(Ident, Ident)>,
    /// The labels that stand anywhere else, and so may be declared there.
    labels: Vec<Ident>,
}

impl Search {
    fn scan(&mut self, stream: TokenStream) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            let before = &tokens[..tokens.len() - rest.len()];
            rest = match (first, after) {
                _ if starts_function(before.last(), first) && !starts_arm(rest) => {
                    skip_function(rest)
                }
                (TokenTree::Ident(jump), [quote, TokenTree::Ident(label), after @ ..])
                    if (jump == "break" || jump == "continue") && is_punct(quote, '\'') =>
                {
                    self.labelled.push((jump.clone(), label.clone()));
                    after
                }
                (_, [TokenTree::Ident(label), after @ ..]) if is_punct(first, '\'') => {
                    self.labels.push(label.clone());
                    after
                }
                (TokenTree::Ident(jump), _) if jump == "return" && !may_be_error(after) => {
                    self.returns.push(jump.clone());
                    after
                }
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream());
                    after
                }
                _ => after,
            };
        }
    }
}

/// Whether `token` starts a closure, a function or an `async` block, which has a `return` of its own.
fn starts_function(before: Option<&TokenTree>, token: &TokenTree) -> bool {
    let ends_operand = |token: &TokenTree| match token {
        TokenTree::Ident(word) => {
            !is_keyword(word) || ["true", "false", "self", "_"].iter().any(|other| word == other)
        }
        TokenTree::Punct(punct) => matches!(punct.as_char(), '?' | '|'),
        _ => true,
    };
    is_word(token, "fn")
        || is_word(token, "async")
        || (is_punct(token, '|') && !before.is_some_and(ends_operand))
}

/// Whether `tokens` starts with the pattern of a `match` arm, which may have a `|` in front.
fn starts_arm(tokens: &[TokenTree]) -> bool {
    let arm = &tokens[..tokens.len() - skip_function(tokens).len()];
    arm.windows(2).any(|pair| is_joint(&pair[0], '=') && is_punct(&pair[1], '>'))
}

/// Returns what follows the closure, function or `async` block that `tokens` starts with.
fn skip_function(tokens: &[TokenTree]) -> &[TokenTree] {
    let parameters = match tokens {
        [bar, rest @ ..] if is_punct(bar, '|') => {
            rest.iter().position(|token| is_punct(token, '|'))
        }
        _ => None,
    };
    let body = &tokens[parameters.map_or(1, |count| count + 2)..];
    let ends = |token: &TokenTree| {
        is_punct(token, ';')
            || if parameters.is_some() {
                is_punct(token, ',')
            } else {
                is_group(token, Delimiter::Brace)
            }
    };
    body.iter().position(ends).map_or(&[], |end| &body[end + 1..])
}

/// Whether `tokens` starts with `Err`, with a path that ends in it, or with a `$` variable.
fn may_be_error(tokens: &[TokenTree]) -> bool {
    if let [TokenTree::Group(group), ..] = tokens {
        return may_be_error(&group.stream().into_iter().collect::<Vec<_>>());
    }
    let is_in_path = |token: &&TokenTree| {
        matches!(token, TokenTree::Ident(_)) || is_punct(token, ':') || is_punct(token, '$')
    };
    tokens.iter().take_while(is_in_path).any(|token| is_word(token, "Err") || is_punct(token, '$'))
}
