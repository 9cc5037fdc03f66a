//! The procedural macros of `tree-core`. Use them through that crate, which documents them.
//!
//! Each macro is the same pipeline:
//!
//! 1. `syntax` turns tokens into a tree;
//! 2. `check` finds the verbs that are certain to fail;
//! 3. `shape` writes the types and the dead code by which the compiler checks the other paths;
//! 4. `expand` turns the tree into calls of the builder.
//!
//! No stage stops at a mistake. It notes an error and carries on with its best guess, so one
//! compile reports everything and editors can still complete the rest.

#![forbid(unsafe_code)]

mod check;
mod errors;
mod expand;
#[cfg(test)]
mod garbage;
#[cfg(feature = "lua")]
mod lua_node;
mod shape;
mod syntax;

use proc_macro::TokenStream;

use crate::check::Start;
use crate::errors::Errors;
use crate::syntax::Subject;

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

#[cfg(feature = "lua")]
#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(LuaNode, attributes(lua))]
pub fn derive_lua_node(input: TokenStream) -> TokenStream {
    lua_node::expand(input.into()).into()
}

type Tokens = proc_macro2::TokenStream;

fn expand_scene(input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let scene = syntax::Scene::parse(input, &mut errors);
    let (start, shape) = match &scene.subject {
        Subject::New(_) => (Start::NewTree, None),
        Subject::Existing { shape, .. } => (Start::ExistingTree, shape.as_deref()),
    };
    let rejected = check::check(&scene.body, start, &mut errors);
    let probes = shape::probe_body(&scene.body, shape, &rejected, &scene.krate);
    expand::scene(scene, probes, &errors)
}

fn expand_path(input: Tokens) -> Tokens {
    let mut errors = Errors::default();
    let path = syntax::PathMacro::parse(input, &mut errors);
    let probe = path.shape.as_ref().map(|shape| shape::probe_path(shape, &path.path, &path.krate));
    expand::path_macro(&path, probe.as_ref(), &errors)
}

fn expand_prefab(options: Tokens, function: &Tokens) -> Tokens {
    let mut errors = Errors::default();
    let Some(prefab) = syntax::PrefabFn::parse(options, function.clone(), &mut errors) else {
        return quote::quote!(#function #errors);
    };
    let rejected = check::check(&prefab.body, Start::Prefab, &mut errors);
    let probes = shape::probe_body(&prefab.body, None, &rejected, &prefab.krate);
    let shape = shape::define(&prefab);
    expand::prefab(prefab, probes, &shape, &errors)
}
