//! Reads the name of the prefab that a `mount` calls.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use syn::Expr;
use syn::ext::IdentExt;

use super::groups::visible;

pub(crate) fn is_capitalised(ident: &Ident) -> bool {
    ident.unraw().to_string().starts_with(char::is_uppercase)
}

/// Returns the `Name` of `Name(…)`, `module::Name(…)` or `Name(…).report(…)`, if it may be a shape.
///
/// `local` is the names that the body or its function declares, which mean nothing outside it.
pub(crate) fn callee(prefab: &Expr, local: &BTreeSet<String>) -> Option<syn::Path> {
    let call = match visible(prefab) {
        Expr::MethodCall(call) if call.method == "report" => return callee(&call.receiver, local),
        Expr::Call(call) => call,
        _ => return None,
    };
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = visible(&call.func) else {
        return None;
    };
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    let mut outwards = path.segments.iter().rev().map(|segment| &segment.ident);
    // `Type::Name(…)` could not be imported.
    let is_importable = outwards.next().is_some_and(|name| is_capitalised(name) && name != "Self")
        && !outwards.any(is_capitalised);
    let first = path.segments.first()?.ident.to_string();
    let is_local = local.contains(&first) || (local.contains("*") && first != "crate");
    (is_importable && !is_local).then_some(path)
}
