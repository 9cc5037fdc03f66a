//! The first step for all input.

use proc_macro2::TokenStream;

use super::{fragments, numbers, tokens};

/// Returns a user's tokens in a form that means the same after `syn` has read and printed it.
pub(crate) fn prepare(input: TokenStream) -> TokenStream {
    tokens::rewrite(input, &|tokens, at| {
        numbers::keep_spelling(tokens, at).or_else(|| fragments::enclose(tokens, at))
    })
}
