//! Collects errors, so that one compile reports them all.
//!
//! On stable Rust a macro's error has one span and one text. So notes and help are further lines of
//! that text, and they refer to another statement by its line number.

use std::fmt::{Display, Write};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

#[derive(Default)]
pub(crate) struct Errors(Vec<Error>);

pub(crate) struct Error {
    start: Span,
    end: Span,
    message: String,
    is_plain_syntax: bool,
}

impl Errors {
    /// Adds an error that points at one token.
    pub(crate) fn at(&mut self, span: Span, message: impl Display) -> &mut Error {
        self.between(span, span, message)
    }

    /// Adds an error that points at all of `tokens`.
    pub(crate) fn on(&mut self, tokens: impl ToTokens, message: impl Display) -> &mut Error {
        let mut spans = tokens.into_token_stream().into_iter().map(|token| token.span());
        let start = spans.next().unwrap_or_else(Span::call_site);
        self.between(start, spans.last().unwrap_or(start), message)
    }

    pub(crate) fn between(&mut self, start: Span, end: Span, message: impl Display) -> &mut Error {
        let index = self.0.len();
        let message = message.to_string();
        self.0.push(Error { start, end, message, is_plain_syntax: false });
        &mut self.0[index]
    }

    /// Drops the plain syntax errors. Use it for input that the compiler has already parsed, and
    /// reported on.
    pub(crate) fn drop_plain_syntax(&mut self) {
        self.0.retain(|error| !error.is_plain_syntax);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn syntax(&mut self, error: &syn::Error) -> &mut Error {
        self.at(error.span(), error)
    }
}

impl Error {
    /// Marks an error that says no more than the compiler's own parser would.
    pub(crate) fn mark_as_plain_syntax(&mut self) {
        self.is_plain_syntax = true;
    }

    pub(crate) fn note(&mut self, note: impl Display) -> &mut Self {
        let _ = write!(self.message, "\nnote: {note}");
        self
    }

    pub(crate) fn help(&mut self, help: impl Display) -> &mut Self {
        let _ = write!(self.message, "\nhelp: {help}");
        self
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for Error { start, end, message, .. } in &self.0 {
            // The compiler underlines a macro call from its first token to its last.
            tokens.extend(quote_spanned!(*start=> ::core::compile_error!));
            tokens.extend(quote_spanned!(*end=> { #message }));
        }
    }
}

/// Returns the compiler's own span, which alone has a file and a line. A test has none.
pub(crate) fn in_compiler(span: Span) -> Option<proc_macro::Span> {
    proc_macro::is_available().then(|| span.unwrap())
}

/// Returns where `span` starts, as `file:line:column`.
pub(crate) fn location(span: Span) -> Option<String> {
    in_compiler(span).map(|span| format!("{}:{}:{}", span.file(), span.line(), span.column()))
}

/// Returns the user's code as a message quotes it: on one line, and cut short if it is long.
pub(crate) fn excerpt(code: impl ToTokens) -> String {
    let text = code.into_token_stream().to_string();
    let mut text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for (spaced, tight) in [
        (" :: ", "::"),
        (" . ", "."),
        (" (", "("),
        (" [", "["),
        (" ,", ","),
        ("& ", "&"),
        (" !", "!"),
    ] {
        text = text.replace(spaced, tight);
    }
    if text.chars().count() > 40 { "…".to_owned() } else { text }
}
