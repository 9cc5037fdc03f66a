//! No tokens make a macro panic or hang. A procedural macro crate cannot be linked, so this compiles
//! its modules again.

#![no_main]
#![allow(dead_code, unused_imports, unexpected_cfgs, reason = "the modules serve other macros too")]

extern crate proc_macro;

#[path = "../../tree-macros/src/check/mod.rs"]
mod check;
#[path = "../../tree-macros/src/errors.rs"]
mod errors;
#[path = "../../tree-macros/src/expand/mod.rs"]
mod expand;
#[path = "../../tree-macros/src/pipeline.rs"]
mod pipeline;
#[path = "../../tree-macros/src/shape/mod.rs"]
mod shape;
#[path = "../../tree-macros/src/syntax/mod.rs"]
mod syntax;

use proc_macro2::TokenStream;
use quote::quote;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(code) = text.parse::<TokenStream>() else { return };
    pipeline::scene(quote!(krate #code));
    pipeline::scene(quote!(krate { #code }));
    pipeline::scene(quote!(krate tree as Village, { #code }));
    pipeline::path(quote!(krate #code));
    pipeline::prefab(TokenStream::new(), &code);
    pipeline::prefab(TokenStream::new(), &quote!(fn Village() -> impl Prefab<u8> { #code }));
});
