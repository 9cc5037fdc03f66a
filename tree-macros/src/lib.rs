//! The procedural macros of `tree-core`. Use them through that crate, which documents them.
//!
//! Each macro is the same pipeline: `syntax` turns tokens into a tree, and `expand` turns the tree
//! into calls of the builder. No stage stops at a mistake. It notes an error and carries on with
//! its best guess, so one compile reports everything and editors can still complete the rest.

#![forbid(unsafe_code)]

mod errors;
mod expand;
mod syntax;

use proc_macro::TokenStream;

use crate::errors::Errors;

#[doc(hidden)]
#[proc_macro]
pub fn scene(input: TokenStream) -> TokenStream {
    expand_scene(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn path(input: TokenStream) -> TokenStream {
    expand_path(input.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn prefab(options: TokenStream, function: TokenStream) -> TokenStream {
    expand_prefab(options.into(), &function.into()).into()
}

type Tokens = proc_macro2::TokenStream;

fn expand_scene(input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let scene = syntax::Scene::parse(input, &mut errors);
    expand::scene(scene, &errors)
}

fn expand_path(input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let path = syntax::PathMacro::parse(input, &mut errors);
    expand::path_macro(&path, &errors)
}

fn expand_prefab(options: Tokens, function: &Tokens) -> Tokens {
    let mut errors = Errors::default();
    match syntax::PrefabFn::parse(options, function.clone(), &mut errors) {
        Some(prefab) => expand::prefab(prefab, &errors),
        None => quote::quote!(#function #errors),
    }
}
