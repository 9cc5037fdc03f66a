//! A program as data, and random parts for one.

use fastrand::Rng;

/// One `scene!` that makes a tree and one that edits it, both inside a `macro_rules!`.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) root: Value,
    pub(crate) make: Vec<Stmt>,
    pub(crate) edit: Vec<Stmt>,
    /// Whether the edit ends in a verb that fails.
    pub(crate) fails: bool,
    /// For `path!`.
    pub(crate) path: Path,
}

/// A variable of type `&mut i64`. One that the macro's caller names differs from the macro's own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Variable {
    pub(crate) spelling: char,
    pub(crate) is_callers: bool,
}

#[derive(Clone)]
pub(crate) enum Value {
    Number(i64),
    /// Twice a sum that the caller passes as `$e:expr`.
    TwiceSum(i64, i64),
    /// The same, through a `const` item.
    InItem(i64, i64),
    /// The number if it matches the `$p:pat` that is `1 | 2`, and otherwise 0.
    Matched(i64),
    /// Through a struct that has a field under `#[cfg]`.
    Field(i64),
    Read(Variable),
    /// Read by a format string.
    Formatted(Variable),
    /// The pass of the innermost loop.
    Pass,
}

#[derive(Clone)]
pub(crate) enum Name {
    Word(&'static str),
    /// `001`
    Padded,
    Computed(Value),
}

#[derive(Clone)]
pub(crate) struct Path {
    pub(crate) root: bool,
    pub(crate) names: Vec<Name>,
}

/// A statement, with the statements in its block.
#[derive(Clone)]
pub(crate) struct Stmt {
    pub(crate) head: Head,
    pub(crate) block: Vec<Stmt>,
    /// Picks among the ways to write it.
    pub(crate) style: u8,
}

#[derive(Clone)]
pub(crate) enum Head {
    Create(Option<Name>, Value, Option<Variable>),
    With(Path, Option<Variable>),
    WithLast(Option<Variable>),
    Clear(Path),
    Delete(Path),
    Move(Path, Path),
    /// Creates a node, and mounts the block there as a `#[prefab]`.
    Mount(Name),
    Anonymous,
    IfExists(Path),
    /// Three passes, of which the first ends in `continue`.
    Loop {
        is_macro: bool,
    },
    Add(Variable, Value),
    Shadow(Variable, i64),
    /// A `let` and some verbs that a `#[cfg]` removes.
    Absent(Variable),
    /// A block that a `#[cfg]` keeps.
    Present,
}

impl Program {
    pub(crate) fn new(rng: &mut Rng) -> Self {
        let names = vec![Name::Word("x"), Name::Padded, Name::Computed(constant(rng))];
        let path = Path { root: rng.bool(), names };
        Self {
            root: constant(rng),
            make: Vec::new(),
            edit: Vec::new(),
            fails: rng.u8(..4) == 0,
            path,
        }
    }

    pub(crate) fn with_one_more_statement(&self, rng: &mut Rng) -> Self {
        let mut larger = self.clone();
        let mut block = if rng.u8(..3) > 0 { &mut larger.make } else { &mut larger.edit };
        loop {
            let at = rng.usize(..=block.len());
            if at == block.len() || !block[at].head.has_block() || rng.u8(..8) == 0 {
                block.insert(at, Stmt { head: head(rng), block: Vec::new(), style: rng.u8(..) });
                return larger;
            }
            block = &mut block[at].block;
        }
    }
}

impl Head {
    fn has_block(&self) -> bool {
        !matches!(self, Self::Clear(_) | Self::Delete(_) | Self::Move(..) | Self::Add(..))
    }
}

/// The verbs that are seldom valid are tried more often.
fn head(rng: &mut Rng) -> Head {
    let parameter = (rng.u8(..4) > 0).then(|| variable(rng));
    match rng.u8(..100) {
        0..6 => Head::Create((rng.u8(..4) > 0).then(|| name(rng)), value(rng), parameter),
        6..12 => Head::With(path(rng), parameter),
        12..18 => Head::WithLast(parameter),
        18..20 => Head::Clear(path(rng)),
        20..30 => Head::Delete(path(rng)),
        30..50 => Head::Move(path(rng), path(rng)),
        50 => Head::Mount(name(rng)),
        51 => Head::Anonymous,
        52 | 53 => Head::IfExists(path(rng)),
        54 => Head::Loop { is_macro: rng.bool() },
        55 | 56 => Head::Shadow(variable(rng), rng.i64(0..9)),
        57 => Head::Absent(variable(rng)),
        58 => Head::Present,
        _ => Head::Add(variable(rng), value(rng)),
    }
}

fn variable(rng: &mut Rng) -> Variable {
    Variable { spelling: if rng.u8(..4) > 0 { 'a' } else { 'b' }, is_callers: rng.bool() }
}

fn constant(rng: &mut Rng) -> Value {
    let (a, b) = (rng.i64(1..3), rng.i64(0..4));
    match rng.u8(..5) {
        0 => Value::Number(b),
        1 => Value::TwiceSum(a, b),
        2 => Value::InItem(a, b),
        3 => Value::Matched(b),
        _ => Value::Field(b),
    }
}

fn value(rng: &mut Rng) -> Value {
    match rng.u8(..6) {
        0 | 1 => Value::Read(variable(rng)),
        2 => Value::Formatted(Variable { is_callers: false, ..variable(rng) }),
        3 => Value::Pass,
        _ => constant(rng),
    }
}

fn name(rng: &mut Rng) -> Name {
    match rng.u8(..6) {
        0 => Name::Padded,
        1 | 2 => Name::Computed(value(rng)),
        _ => Name::Word(["x", "y", "z"][rng.usize(..3)]),
    }
}

fn path(rng: &mut Rng) -> Path {
    Path {
        root: rng.u8(..3) == 0,
        names: (0..[0, 1, 1, 1, 2][rng.usize(..5)]).map(|_| name(rng)).collect(),
    }
}
