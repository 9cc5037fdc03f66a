//! Writes names, paths and verbs as scene code does, for messages.

use proc_macro2::{Ident, Span};
use quote::ToTokens;

use super::ast::{Action, Name, NameKind, Path, Verb};
use crate::errors::{excerpt, in_compiler};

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

/// Returns text such as "`delete(hero)` on line 7".
pub(crate) fn mention(verb: &Verb) -> String {
    let mut args = match &verb.action {
        Action::Create { name: Some(name), .. } => {
            let path = spell(false, [name]);
            let bare = path.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            vec![bare.unwrap_or(&path).to_owned()]
        }
        Action::Mount(prefab) => vec![excerpt(prefab)],
        action => action
            .paths()
            .map(|path| match path {
                Path::Names { root, names, .. } => spell(*root, names),
                _ => "&…".to_owned(),
            })
            .collect(),
    };
    args.extend(verb.block.as_ref().map(|_| "…".to_owned()));
    let line = in_compiler(verb.keyword.span()).map(|span| format!(" on line {}", span.line()));
    format!("`{}({})`{}", verb.keyword, args.join(", "), line.unwrap_or_default())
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
