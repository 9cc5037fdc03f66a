//! The syntax tree of scene code.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, Stmt, Type};

use super::declared::Declared;
use super::macro_args::MacroArgs;

/// The scene code of one macro call.
pub(crate) struct Body {
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) holes: Vec<Hole>,
    pub(crate) steps: Vec<Step>,
    pub(crate) binders: Vec<Binder>,
    /// The names in the items that it declares or imports, with `*` if it imports a glob. A
    /// prefab's parameters count too.
    pub(crate) items: BTreeSet<String>,
    /// The jumps inside other macros that may leave the body.
    pub(crate) hidden_jumps: Vec<Ident>,
    /// Whether a statement does not parse, and so may do anything.
    pub(crate) is_unreadable: bool,
    /// Whether the tokens had to be [repaired](super::repair) to parse.
    pub(crate) repaired: bool,
}

impl Body {
    pub(crate) fn verb(&self, id: HoleId) -> &Verb {
        match &self.holes[id.0] {
            Hole::Verb(verb) => verb,
            _ => unreachable!("steps refer only to verbs"),
        }
    }

    pub(crate) fn verbs(&self) -> impl Iterator<Item = (HoleId, &Verb)> {
        self.holes.iter().enumerate().filter_map(|(index, hole)| match hole {
            Hole::Verb(verb) => Some((HoleId(index), &**verb)),
            _ => None,
        })
    }
}

/// Something that the parser cut out of the Rust code, and that the expansion puts back in another
/// form.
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
    pub(super) fn to_expr(self) -> Expr {
        Expr::Verbatim(Literal::usize_unsuffixed(self.0).into_token_stream())
    }

    /// Returns the hole that `expr` stands for. A hole is a verbatim number, which `syn` itself
    /// never produces.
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
    /// Its position among the verbs, in source order.
    pub(crate) order: (usize, usize),
    /// The conditions of the `#[cfg]`s that it is under.
    pub(crate) conditions: Vec<TokenStream>,
    /// How many blocks are around it.
    pub(crate) depth: usize,
    /// Whether the code around it uses its value.
    pub(crate) is_used: bool,
    /// Whether an operand holds a verb or uses a block's value, and so needs the tree itself.
    pub(crate) operands_need_tree: bool,
}

pub(crate) enum Action {
    Create { name: Option<Name>, shape: Option<Declared>, value: Option<Expr> },
    With { path: Path, shape: Option<Type> },
    WithLast,
    Clear(Path),
    Delete(Path),
    Move { path: Path, parent: Path, keeps_world: bool },
    Mount(Expr),
    Anonymous,
    Exists(Path),
}

impl Action {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let (first, second) = match self {
            Self::With { path, .. }
            | Self::Clear(path)
            | Self::Delete(path)
            | Self::Exists(path) => (Some(path), None),
            Self::Move { path, parent, .. } => (Some(path), Some(parent)),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

pub(crate) struct Block {
    pub(crate) binder: Option<BinderId>,
    /// The `id` of `|node, id| …`.
    pub(crate) id: Option<syn::Pat>,
    pub(crate) body: Expr,
    /// Whether it has a jump in it, or a macro that may hold one.
    pub(crate) may_jump: bool,
}

/// The `node` of `|node| …`.
pub(crate) struct Binder {
    pub(crate) ident: Ident,
    pub(crate) ty: Option<Type>,
    /// How many blocks are around its uses, its own included.
    pub(crate) depth: usize,
}

impl Binder {
    /// Returns `false` if its type is written as a shared reference.
    pub(crate) fn may_write(&self) -> bool {
        !matches!(&self.ty, Some(Type::Reference(reference)) if reference.mutability.is_none())
    }
}

/// An index into [`Body::binders`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BinderId(pub(crate) usize);

pub(crate) struct Name {
    pub(crate) kind: NameKind,
    pub(crate) span: Span,
    /// The `.` before it, if it is an identifier that follows one.
    pub(crate) dot: Option<Span>,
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

impl Path {
    /// Returns the spans of its first and its last token.
    pub(crate) fn spans(&self) -> (Span, Span) {
        match self {
            Self::Names { names, start, .. } => {
                (*start, names.last().map_or(*start, |name| name.span))
            }
            _ => (Span::call_site(), Span::call_site()),
        }
    }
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
    /// Repeats until a `Break`. `is_written` is false for the arguments of another macro, which may
    /// run any number of times.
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
pub(crate) struct Label(pub(super) usize);

/// The path to `tree-core`, under whatever name the user has it.
pub(crate) type Krate = TokenStream;
