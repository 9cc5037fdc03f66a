//! Reads an expression as a name or a path, and gives the right spelling for a near miss.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Ident, Lit, Member, UnOp};
use tree_shared::{MAX_NAME_LEN, is_valid_name};

use super::ast::{Name, NameKind, Operand, Path};
use super::bare_names::is_reported;
use super::groups::ungroup;
use super::placeholders::is_placeholder;
use super::spelling::spell;
use crate::errors::{Errors, excerpt};

impl Name {
    /// Returns the name's text, unless it is known only at run time.
    pub(crate) fn text(&self) -> Option<String> {
        match &self.kind {
            NameKind::Ident(ident) if is_placeholder(ident) => None,
            NameKind::Ident(ident) => Some(ident.unraw().to_string()),
            NameKind::Literal { text, .. } => Some(text.clone()),
            NameKind::Computed(_) | NameKind::Invalid => None,
        }
    }

    fn new(kind: NameKind, span: Span) -> Self {
        Self { kind, span, dot: None }
    }

    fn ident(ident: Ident, errors: &mut Errors) -> Self {
        if is_reported(&ident) {
            return Self::new(NameKind::Invalid, ident.span());
        }
        if is_placeholder(&ident) {
            errors.at(ident.span(), "expected a name after this");
        }
        let span = ident.span();
        Self::new(NameKind::Ident(ident), span)
    }

    fn literal(text: String, span: Span, in_brackets: bool, errors: &mut Errors) -> Self {
        if text.is_empty() {
            errors.at(span, "a name cannot be empty").help("an anonymous node is written `_`");
        } else if !is_valid_name(&text) {
            errors.at(
                span,
                format!("this name has {} bytes, and the limit is {MAX_NAME_LEN}", text.len()),
            );
        } else {
            return Self::new(NameKind::Literal { text, in_brackets }, span);
        }
        Self::new(NameKind::Invalid, span)
    }

    fn in_brackets(expr: Expr, brackets: Span, errors: &mut Errors) -> Self {
        if let Some((text, span)) = literal(&expr) {
            return Self::literal(text, span, true, errors);
        }
        Self::new(NameKind::Computed(Operand::new(expr)), brackets)
    }

    /// Reads `[expr]` with nothing before it, which Rust parses as an array.
    fn from_array(mut array: syn::ExprArray, errors: &mut Errors) -> Self {
        let span = array.bracket_token.span.join();
        if array.elems.len() != 1 {
            errors
                .at(span, "brackets hold exactly one name")
                .help("write `[id]`, or `[a][b]` for two steps");
            return Self::new(NameKind::Invalid, span);
        }
        let only = std::mem::take(&mut array.elems).into_iter().next();
        Self::in_brackets(only.unwrap_or(Expr::Array(array)), span, errors)
    }
}

impl Operand {
    fn new(expr: Expr) -> Self {
        Self { expr: Box::new(expr), uses_binder: false }
    }
}

/// Returns the text of a string or an integer literal.
fn literal(expr: &Expr) -> Option<(String, Span)> {
    match expr {
        Expr::Group(group) => literal(&group.expr),
        Expr::Lit(expr) => match &expr.lit {
            Lit::Str(text) => Some((text.value(), text.span())),
            Lit::Int(number) => Some((number.base10_digits().to_owned(), number.span())),
            _ => None,
        },
        Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => match &*negated.expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. })
                if number.base10_digits() != "0" =>
            {
                Some((format!("-{}", number.base10_digits()), number.span()))
            }
            _ => None,
        },
        _ => None,
    }
}

fn ident(expr: &Expr) -> Option<&Ident> {
    match expr {
        Expr::Path(expr) if expr.qself.is_none() => expr.path.get_ident(),
        _ => None,
    }
}

/// Returns the name that `create` is given, or `None` for `_`.
pub(super) fn name(expr: Expr, errors: &mut Errors) -> Option<Name> {
    let expr = ungroup(expr);
    if let Some((text, span)) = literal(&expr) {
        return Some(Name::literal(text, span, false, errors));
    }
    match ident(&expr) {
        Some(word) if word == "root" || word == "self" => {
            let meaning =
                if word == "root" { "the root, which is always there" } else { "the current node" };
            errors
                .on(word, format!("`{word}` is not a name: in a path it means {meaning}"))
                .help(format!("for a child of that name, write `create(\"{word}\")` and reach it as `[\"{word}\"]`"));
            return Some(Name::new(NameKind::Invalid, word.span()));
        }
        Some(word) => return Some(Name::ident(word.clone(), errors)),
        None => {}
    }
    let code = excerpt(&expr);
    let (found, help) = match expr {
        Expr::Infer(_) => return None,
        Expr::Array(array) => return Some(Name::from_array(array, errors)),
        Expr::Field(ref field) => {
            let (parent, child) = (excerpt(&field.base), excerpt(&field.member));
            (
                "a path",
                format!(
                    "write `with({parent}, {{ create({child}) }})`, or `create([{code}])` for a computed name"
                ),
            )
        }
        Expr::Index(ref index) => {
            let (parent, child) = (excerpt(&index.expr), excerpt(&index.index));
            ("a path", format!("write `with({parent}, {{ create([{child}]) }})`"))
        }
        Expr::Reference(ref reference) => (
            "a reference",
            format!("for a computed name, write `create([{}])`", excerpt(&reference.expr)),
        ),
        _ => (
            "an expression",
            format!(
                "write `create(_ = {code})` for a value, or `create([{code}])` for a computed name"
            ),
        ),
    };
    errors.on(&expr, format!("expected a name, found {found}")).help(help);
    Some(Name::new(NameKind::Invalid, expr.span()))
}

pub(super) fn path(expr: Expr, errors: &mut Errors) -> Path {
    let mut head = ungroup(expr);
    if let Expr::Reference(_) = head {
        return Path::Value(Operand::new(head));
    }
    // Rust nests a path from its end, so the names come out last first.
    let mut names = Vec::new();
    loop {
        let (name, rest) = match head {
            Expr::Field(field) => match field.member {
                Member::Named(ident) => (
                    Name { dot: Some(field.dot_token.span), ..Name::ident(ident, errors) },
                    field.base,
                ),
                Member::Unnamed(number) => (
                    Name::literal(number.index.to_string(), number.span, false, errors),
                    field.base,
                ),
            },
            Expr::Index(index) => (
                Name::in_brackets(*index.index, index.bracket_token.span.join(), errors),
                index.expr,
            ),
            _ => break,
        };
        names.push(name);
        head = ungroup(*rest);
    }

    let mut root = false;
    let start = match (ident(&head), literal(&head)) {
        (Some(word), _) if word == "root" => {
            root = true;
            word.span()
        }
        (Some(word), _) if word == "self" && names.is_empty() => word.span(),
        (Some(word), _) if word == "self" => {
            let rest = spell(false, names.iter().rev());
            errors
                .on(
                    word,
                    "a path does not start with `self`: it starts in the current scope already",
                )
                .help(format!("write `{rest}`, or `&self.…` for a path that is kept in a field"));
            return Path::Invalid;
        }
        (Some(word), _) if word == "super" || word == "crate" => {
            errors.on(word, "a path cannot go up").help("start it at `root`");
            return Path::Invalid;
        }
        (Some(word), _) => push(&mut names, Name::ident(word.clone(), errors)),
        (_, Some((text, span))) if looks_like_a_path(&text) => {
            errors.at(span, "a path is written without quotes").help(format!(
                "write `{}`, or `[{text:?}]` if this is one name",
                text.replace('/', ".")
            ));
            return Path::Invalid;
        }
        (_, Some((text, span))) => push(&mut names, Name::literal(text, span, false, errors)),
        _ => match head {
            Expr::Array(array) => push(&mut names, Name::from_array(array, errors)),
            other => return not_a_path(&other, errors),
        },
    };
    names.reverse();
    Path::Names { root, names, start }
}

fn push(names: &mut Vec<Name>, name: Name) -> Span {
    let span = name.span;
    names.push(name);
    span
}

fn looks_like_a_path(text: &str) -> bool {
    text.contains(['.', '[', '/']) || text == "root" || text == "self"
}

fn not_a_path(expr: &Expr, errors: &mut Errors) -> Path {
    let code = excerpt(expr);
    let help = match expr {
        Expr::Binary(binary) if matches!(binary.op, BinOp::Div(_)) => {
            format!("names are joined with dots: `{}`", code.replace(" / ", "."))
        }
        Expr::Path(_) => {
            format!("write `{}`, or `&{code}` if this is a path value", code.replace("::", "."))
        }
        Expr::Infer(_) => {
            "an anonymous node has no path; `with({ … })` opens the last one".to_owned()
        }
        _ => format!("write `&{code}` for a path or an id, or `[{code}]` for one computed name"),
    };
    errors.on(expr, "expected a path, such as `hero.left_hand` or `npc[id]`").help(help);
    Path::Invalid
}
