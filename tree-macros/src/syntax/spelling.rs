//! Writes names and paths as scene code does, for messages.

use proc_macro2::{Ident, Span};
use quote::ToTokens;

use super::ast::{Name, NameKind};
use crate::errors::excerpt;

/// Returns a path as it is written in scene code.
pub(crate) fn spell<'a>(root: bool, names: impl IntoIterator<Item = &'a Name>) -> String {
    let mut text = String::from(if root { "root" } else { "" });
    for name in names {
        match (&name.kind, name.text()) {
            (_, Some(name)) => push_name(&mut text, &name),
            (NameKind::Computed(operand), _) => text.extend(["[", &excerpt(&operand.expr), "]"]),
            _ => text.push_str("[…]"),
        }
    }
    if text.is_empty() { "self".to_owned() } else { text }
}

/// Adds a constant name to a path, in the shortest spelling that scene code has for it.
pub(crate) fn push_name(path: &mut String, name: &str) {
    match field_ident(name, Span::call_site()) {
        Some(ident) if !path.is_empty() => path.extend([".", &ident.to_string()]),
        Some(ident) if name != "root" => path.push_str(&ident.to_string()),
        _ if name.parse::<i128>().is_ok_and(|number| number.to_string() == name) => {
            path.extend(["[", name, "]"]);
        }
        _ => path.extend(["[", &format!("{name:?}"), "]"]),
    }
}

/// Returns the identifier that spells `name` after a dot, if there is one.
pub(crate) fn field_ident(name: &str, span: Span) -> Option<Ident> {
    // Only words go to the lexer, which reports some other text as an error of its own.
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    if !is_word || matches!(name, "_" | "self" | "Self" | "super" | "crate") {
        return None;
    }
    let plain = Ident::new(name, span);
    let is_keyword = name == "gen" || syn::parse2::<Ident>(plain.to_token_stream()).is_err();
    Some(if is_keyword { Ident::new_raw(name, span) } else { plain })
}
