//! Scene code as data, which can be made at random and printed.

use fastrand::Rng;

#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Word,
    Quoted,
    Computed,
}

#[derive(Clone, Copy)]
pub(super) struct Name(pub(super) &'static str, Spelling);

#[derive(Clone)]
pub(super) struct Path {
    pub(super) is_absolute: bool,
    pub(super) names: Vec<Name>,
    /// Whether it is written as `&value`.
    is_value: bool,
}

#[derive(Clone)]
pub(super) enum Kind {
    Create(Name),
    CreateAnonymous,
    Anonymous,
    With(Path),
    Delete(Path),
    Clear(Path),
    Move(Path, Path),
    Mount(usize),
    /// Mounts a prefab in a way that hides its shape.
    MountHidden(usize),
    /// Runs its block if the flag has this value.
    If(bool),
    IfMissing(Path),
    Twice,
}

#[derive(Clone)]
pub(super) struct Stmt {
    pub(super) kind: Kind,
    pub(super) block: Vec<Stmt>,
    /// Tells it apart from the other statements of its body.
    pub(super) number: usize,
}

/// What a body may be made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// It only adds, and the macros can see all of it.
    Plain,
    Wild,
    /// Like `Wild`, for a prefab that reaches older names, and so writes no bare word in a path.
    Decorator,
}

impl Name {
    pub(super) fn random(rng: &mut Rng, style: Style) -> Self {
        let spelling = match (style, rng.u8(..8)) {
            (Style::Plain, _) | (Style::Wild, 2..) => Spelling::Word,
            (_, 0) => Spelling::Computed,
            _ => Spelling::Quoted,
        };
        Self(["a", "b", "c", "d"][rng.usize(..4)], spelling)
    }

    fn print(self, dot: &str) -> String {
        match self {
            Self(name, Spelling::Word) => format!("{dot}{name}"),
            Self(name, Spelling::Quoted) => format!("[{name:?}]"),
            Self(name, Spelling::Computed) => format!("[hide({name:?})]"),
        }
    }
}

impl Path {
    pub(super) fn random(rng: &mut Rng, style: Style) -> Self {
        let names = (0..[0, 1, 1, 1, 2, 2, 3][rng.usize(..7)]).map(|_| Name::random(rng, style));
        Self {
            names: names.collect(),
            is_absolute: rng.u8(..4) == 0,
            is_value: style != Style::Plain && rng.u8(..16) == 0,
        }
    }

    fn print(&self) -> String {
        let mut text = String::from(if self.is_absolute { "root" } else { "" });
        for name in &self.names {
            text += &name.print(if text.is_empty() { "" } else { "." });
        }
        let text = if text.is_empty() { "self".to_owned() } else { text };
        if self.is_value { format!("&path!({text})") } else { text }
    }
}

impl Kind {
    /// `choice` picks the verb. It mounts only the first `prefabs` prefabs.
    pub(super) fn random(rng: &mut Rng, choice: u32, style: Style, prefabs: usize) -> Self {
        let path = Path::random(rng, style);
        match choice % if style == Style::Plain { 16 } else { 29 } {
            0 => Self::CreateAnonymous,
            1..6 if prefabs > 0 => Self::Mount(rng.usize(..prefabs)),
            6..12 => Self::With(path),
            16..20 => Self::Delete(path),
            20 => Self::Clear(path),
            21 | 22 => Self::Move(path, Path::random(rng, style)),
            23 if prefabs > 0 => Self::MountHidden(rng.usize(..prefabs)),
            24 | 25 => Self::If(rng.bool()),
            26 => Self::IfMissing(path),
            27 => Self::Twice,
            28 => Self::Anonymous,
            _ => Self::Create(Name::random(rng, style)),
        }
    }

    fn has_block(&self) -> bool {
        !matches!(
            self,
            Self::Delete(_)
                | Self::Clear(_)
                | Self::Move(..)
                | Self::Mount(_)
                | Self::MountHidden(_)
        )
    }
}

/// Puts `new` at a random place in `block`, or in a block inside it.
pub(super) fn insert(rng: &mut Rng, block: &mut Vec<Stmt>, new: Stmt) {
    let at = rng.usize(..=block.len());
    match block.get_mut(at) {
        Some(stmt) if stmt.kind.has_block() && rng.u8(..4) > 0 => insert(rng, &mut stmt.block, new),
        _ => block.insert(if rng.bool() { at } else { block.len() }, new),
    }
}

pub(super) fn print(block: &[Stmt]) -> String {
    let one = |Stmt { kind, block, .. }: &Stmt| {
        let block = format!("{{ {} }}", print(block));
        match kind {
            Kind::Create(name) => format!("create({}, {block});", name.print("")),
            Kind::CreateAnonymous => format!("create(_, {block});"),
            Kind::Anonymous => format!("anonymous({block});"),
            Kind::With(path) => format!("with({}, {block});", path.print()),
            Kind::Delete(path) => format!("delete({});", path.print()),
            Kind::Clear(path) => format!("clear({});", path.print()),
            Kind::Move(path, to) => format!("move_to({}, {});", path.print(), to.print()),
            Kind::Mount(prefab) => format!("mount(P{prefab}(flag));"),
            Kind::MountHidden(prefab) => format!("mount(hide(P{prefab}(flag)));"),
            Kind::If(value) => format!("if flag == {value} {block}"),
            Kind::IfMissing(path) => format!("if !exists({}) {block}", path.print()),
            Kind::Twice => format!("for _ in 0..2 {block}"),
        }
    };
    block.iter().map(one).collect()
}
