//! Turns a macro's tokens into a syntax tree.
//!
//! A body is ordinary Rust with verbs in it, and the tree keeps two views of it:
//!
//! - the Rust itself, as `syn` parsed it, with a numbered [`Hole`] in place of each verb, which is
//!   what gets expanded;
//! - its [`Step`]s, the verbs with the branches and loops around them and nothing else, which is
//!   what gets analysed.

mod input;
mod lower;
mod macro_calls;
mod operand;
mod repair;
mod verb;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, Stmt, Type};

pub(crate) use self::input::{PathMacro, PrefabFn, Scene, Subject};
pub(crate) use self::macro_calls::MacroArgs;
pub(crate) use self::repair::unrepair;
use crate::errors::excerpt;

/// The scene code of one macro call.
pub(crate) struct Body {
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) holes: Vec<Hole>,
    pub(crate) steps: Vec<Step>,
    pub(crate) binders: Vec<Binder>,
    /// Whether the tokens had to be [repaired](repair) to parse.
    pub(crate) repaired: bool,
}

/// Something that was taken out of the Rust, and that the expansion puts back in another form.
pub(crate) enum Hole {
    Verb(Box<Verb>),
    /// A call of another macro that has holes in its arguments.
    Macro(Box<syn::ExprMacro>, MacroArgs),
    /// The `error` of `return Err(error)`.
    Failure(Box<Expr>),
}

/// An index into [`Body::holes`]. An inner hole's is lower than that of the hole around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HoleId(pub(crate) usize);

impl HoleId {
    fn to_expr(self) -> Expr {
        Expr::Verbatim(Literal::usize_unsuffixed(self.0).into_token_stream())
    }

    /// The hole that `expr` stands for. `syn` itself never leaves a bare number verbatim.
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Verbatim(tokens) => tokens.to_string().parse().ok().map(Self),
            _ => None,
        }
    }
}

pub(crate) struct Verb {
    pub(crate) attrs: Vec<Attribute>,
    pub(crate) keyword: Ident,
    pub(crate) action: Action,
    pub(crate) block: Option<Block>,
    /// How many blocks are around it.
    pub(crate) depth: usize,
    /// Whether the code around it uses its value.
    pub(crate) is_used: bool,
    /// Whether an operand holds a verb or uses a block's value, and so needs the tree itself.
    pub(crate) is_entangled: bool,
}

pub(crate) enum Action {
    Create { name: Option<Name>, value: Option<Expr> },
    With { path: Path, shape: Option<Type> },
    WithLast,
    Clear(Path),
    Delete(Path),
    Move { path: Path, parent: Path },
    Mount(Expr),
    Anonymous,
    Exists(Path),
}

pub(crate) struct Block {
    pub(crate) binder: Option<BinderId>,
    pub(crate) body: Expr,
}

/// The `node` of `|node| …`.
pub(crate) struct Binder {
    pub(crate) ident: Ident,
    pub(crate) ty: Option<Type>,
    /// How many blocks are around its uses, its own included.
    pub(crate) depth: usize,
}

/// An index into [`Body::binders`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BinderId(pub(crate) usize);

pub(crate) struct Name {
    pub(crate) kind: NameKind,
    pub(crate) span: Span,
}

pub(crate) enum NameKind {
    /// `hero` or `r#box`.
    Ident(Ident),
    /// `"Left Arm"`, `17`, `["hand.r"]` or `[17]`.
    Literal { text: String, in_brackets: bool },
    /// `[expr]`.
    Computed(Operand),
    /// A mistake that has been reported.
    Invalid,
}

pub(crate) enum Path {
    /// `root.a.b` if there is a `root`, and otherwise `a.b`. With no names, `root` or `self`.
    Names { root: bool, names: Vec<Name>, start: Span },
    /// `&expr`, with its `&`.
    Value(Operand),
    /// A mistake that has been reported.
    Invalid,
}

pub(crate) struct Operand {
    pub(crate) expr: Box<Expr>,
    /// Whether it may borrow from a block's value.
    pub(crate) uses_binder: bool,
}

/// What a body does, in the order in which it may do it.
pub(crate) enum Step {
    /// A verb, after the steps of its operands, with the steps of its block.
    Verb(HoleId, Vec<Step>),
    /// A use of a block's value.
    Use(BinderId),
    /// Exactly one of these runs.
    Either(Vec<Vec<Step>>),
    /// Repeats until a `Break`. `is_written` is false for the arguments of a macro, which may run any
    /// number of times for all that is known.
    Loop {
        label: Label,
        body: Vec<Step>,
        is_written: bool,
    },
    /// A block that a `Break` can leave.
    Labelled(Label, Vec<Step>),
    Break(Label),
    Continue(Label),
    /// Leaves the macro.
    Return,
    /// Code under `#[cfg]`, which may not be there at all.
    Configured(Vec<Step>),
    /// A statement that does not parse, and so may do anything.
    Unreadable,
}

/// Identifies a loop or a labelled block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Label(usize);

/// The path to `tree-core`, under whatever name the user has it.
pub(crate) type Krate = TokenStream;

/// Looks through the invisible groups that `macro_rules!` puts round its fragments.
fn ungroup(mut expr: Expr) -> Expr {
    while let Expr::Group(group) = expr {
        expr = *group.expr;
    }
    expr
}

/// A path as it is written in scene code.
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

/// The identifier that spells `name` after a dot, if there is one.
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
