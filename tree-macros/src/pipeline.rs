//! Runs the stages of each macro. It uses `proc_macro2` tokens, so tests and fuzzers can call it
//! too.

use proc_macro2::TokenStream;

use crate::check::{self, Start};
use crate::errors::Errors;
use crate::syntax::{self, Subject};
use crate::{expand, shape};

pub(crate) fn scene(input: TokenStream) -> TokenStream {
    if let Some(error) = syntax::refuse_if_too_deep(&input) {
        return error;
    }
    let mut errors = Errors::default();
    let scene = syntax::Scene::parse(input, &mut errors);
    let is_new = matches!(scene.subject, Subject::New(_));
    let start = if is_new { Start::NewTree } else { Start::ExistingTree };
    let checked = check::check(&scene.body, start, &mut errors);
    let probes = shape::probe_scene(&scene, &checked);
    expand::scene(scene, probes, &errors)
}

pub(crate) fn path(input: TokenStream) -> TokenStream {
    if let Some(error) = syntax::refuse_if_too_deep(&input) {
        return error;
    }
    let mut errors = Errors::default();
    let path = syntax::PathMacro::parse(input, &mut errors);
    let probe = path.shape.as_ref().map(|shape| shape::probe_path(shape, &path.path, &path.krate));
    expand::path_macro(&path, probe.as_ref(), &errors)
}

pub(crate) fn prefab(options: TokenStream, function: &TokenStream) -> TokenStream {
    if let Some(error) = syntax::refuse_if_too_deep(function) {
        return error;
    }
    let mut errors = Errors::default();
    let Some(prefab) = syntax::PrefabFn::parse(options, function.clone(), &mut errors) else {
        return quote::quote!(#function #errors);
    };
    let checked = check::check(&prefab.body, Start::Prefab, &mut errors);
    let (probes, shape) = shape::probe_prefab(&prefab, &checked);
    expand::prefab(prefab, probes, &shape, &errors)
}
