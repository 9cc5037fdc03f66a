//! Reads a page of the manual for the rustdoc of `tree-core`, so that both have one source.

use std::fs;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::LitStr;

/// A package cannot hold a folder from outside its crate, so `.ci/package` copies the pages in.
const FOLDERS: [&str; 2] = ["manual", "../docs"];

/// Returns the text of the page `name` as a string literal.
pub(crate) fn page(name: TokenStream) -> TokenStream {
    let text = syn::parse2(name).map(|name: LitStr| {
        let (top, file) = (std::env::var_os("CARGO_MANIFEST_DIR"), name.value() + ".md");
        let top = PathBuf::from(top.unwrap_or_default());
        let page = FOLDERS.iter().find_map(|it| fs::read_to_string(top.join(it).join(&file)).ok());
        page.map_or(format!("This page is `docs/{file}` in the repository."), |it| for_rustdoc(&it))
    });
    text.map_or_else(syn::Error::into_compile_error, ToTokens::into_token_stream)
}

/// Points each link to another page at that page's module, and leaves out pictures.
fn for_rustdoc(page: &str) -> String {
    let link = |after: &str| match after.split_once(".md") {
        Some((page, rest)) if !page.contains(')') => {
            format!("crate::manual::{}{rest}", page.replace('-', "_"))
        }
        _ => after.to_owned(),
    };
    let lines = page.lines().filter(|line| !line.starts_with("![")).map(|line| {
        let mut parts = line.split("](");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |line, after| line + "](" + &link(after))
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn links_lead_to_modules() {
    let page = "![chart](speed.svg)\n[a](#here), `b.md`, [c](lua-embedding.md#time).";
    assert_eq!(for_rustdoc(page), "[a](#here), `b.md`, [c](crate::manual::lua_embedding#time).");
}
