//! The procedural macros of `tree-core`. Use them through that crate, which documents them.
//!
//! `scene!`, `path!` and `#[prefab]` are the same pipeline:
//!
//! 1. `syntax` turns tokens into a tree;
//! 2. `check` finds the verbs that are certain to fail;
//! 3. `shape` writes the tables and the constants by which the compiler checks the other paths;
//! 4. `expand` turns the tree into calls of the builder.
//!
//! No stage stops at a mistake. It notes an error and carries on with its best guess, so one
//! compile reports everything and editors can still complete the rest.

#![forbid(unsafe_code)]

mod check;
mod derive;
mod errors;
mod expand;
#[cfg(test)]
mod garbage;
mod manual;
#[cfg(feature = "gltf")]
mod model;
mod pipeline;
mod shape;
mod shape_struct;
mod syntax;

use proc_macro::TokenStream;

#[doc(hidden)]
#[proc_macro]
pub fn scene(input: TokenStream) -> TokenStream {
    pipeline::scene(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn path(input: TokenStream) -> TokenStream {
    pipeline::path(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn manual_page(name: TokenStream) -> TokenStream {
    manual::page(name.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn prefab(options: TokenStream, function: TokenStream) -> TokenStream {
    pipeline::prefab(options.into(), &function.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn shape(options: TokenStream, item: TokenStream) -> TokenStream {
    shape_struct::expand(options.into(), &item.into()).into()
}

#[cfg(feature = "gltf")]
#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn model(options: TokenStream, function: TokenStream) -> TokenStream {
    model::expand(options.into(), &function.into()).into()
}

#[cfg(feature = "lua")]
#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(LuaNode, attributes(lua))]
pub fn derive_lua_node(input: TokenStream) -> TokenStream {
    derive::lua_node::expand(input.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(MapIds, attributes(map_ids))]
pub fn derive_map_ids(input: TokenStream) -> TokenStream {
    derive::map_ids::expand(input.into()).into()
}

#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Merge, attributes(merge))]
pub fn derive_merge(input: TokenStream) -> TokenStream {
    derive::merge::expand(input.into()).into()
}
