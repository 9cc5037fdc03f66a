//! The places where code names a variable, and whether two of them name the same one.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::LitStr;
use syn::ext::IdentExt;

use crate::syntax::tokens::is_dot;

/// An identifier, or a name that a format string captures.
pub(super) struct Mention {
    name: String,
    span: Span,
    /// The token that holds the name.
    token: String,
}

#[derive(PartialEq)]
pub(super) enum Match {
    Yes,
    Maybe,
    No,
}

impl Mention {
    pub(super) fn of(ident: &Ident) -> Self {
        Self { name: ident.unraw().to_string(), span: ident.span(), token: ident.to_string() }
    }

    pub(super) fn is(&self, ident: &Ident) -> bool {
        ident.unraw() == self.name
    }

    /// Whether `other` refers to a variable that is declared here.
    ///
    /// By hygiene, a `node` in one `macro_rules!` is a different variable from a `node` in another
    /// macro or in the caller. A procedural macro can generate a name that refers to the same
    /// variable although its span differs, so such a name gives `Match::Maybe`.
    pub(super) fn matches(&self, other: &Self) -> Match {
        if self.name != other.name {
            Match::No
        } else if self.hygiene() == other.hygiene() {
            Match::Yes
        } else if self.is_in_source() && other.is_in_source() {
            Match::No
        } else {
            Match::Maybe
        }
    }

    /// Returns text that identifies the hygiene of this name. Stable Rust cannot compare spans, but
    /// it can print them. The span is first moved to a fixed location, so only its hygiene can
    /// differ. If a compiler does not print hygiene, names are compared by spelling alone.
    fn hygiene(&self) -> String {
        format!("{:?}", Span::call_site().resolved_at(self.span))
    }

    fn is_in_source(&self) -> bool {
        self.span.source_text().is_some_and(|text| text == self.token)
    }
}

/// Returns all that may name a variable in tokens whose grammar is not known.
pub(super) fn all_in(tokens: TokenStream) -> Vec<Mention> {
    let (mut mentions, mut streams) = (Vec::new(), vec![tokens]);
    while let Some(stream) = streams.pop() {
        let tokens: Vec<_> = stream.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(_) if is_field(&tokens, at) => {}
                TokenTree::Ident(ident) => mentions.push(Mention::of(ident)),
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) {
                        mentions.extend(captures(&text));
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
    mentions
}

/// Whether `tokens[at]` is the `b` of `a.b`.
fn is_field(tokens: &[TokenTree], at: usize) -> bool {
    at >= 2 && is_dot(tokens, at - 1) && !matches!(tokens[at - 2], TokenTree::Punct(_))
}

/// Returns the names that `text` captures as a format string: `a`, `b` and `c` for `"{a:b$.c$}"`.
pub(super) fn captures(text: &LitStr) -> Vec<Mention> {
    let value = text.value().replace("{{", "");
    let placeholders = value.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let names = placeholders.flat_map(|placeholder| {
        let (argument, options) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let counts = options.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
        let counts = counts.filter_map(|part| part.rsplit(|c| "<^>+-#.".contains(c)).next());
        counts.map(|name| name.trim_start_matches('0')).chain([argument])
    });
    let mention = |name: &str| Mention {
        name: name.trim().to_owned(),
        span: text.span(),
        token: text.token().to_string(),
    };
    names.map(mention).collect()
}
