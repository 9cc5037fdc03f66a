//! The same random verbs go to Lua and to the `Builder`.

use std::fmt::Write;

use fastrand::Rng;
use tree_core::ErrorKind::{Cycle, DuplicateName, Locked, NoAnonymousNode, NotFound, Root};
use tree_core::{Builder, Result, Tree};
use tree_tests::Mirror;

use crate::{Node, runtime};

enum Verb {
    Create(Option<&'static str>, i32, Vec<Verb>),
    With(Option<String>, Vec<Verb>),
    Clear(String),
    Delete(String),
    Move(String, String),
    Anonymous(Vec<Verb>),
    Mount(Vec<Verb>),
    IfExists(String, Vec<Verb>),
    Caught(Vec<Verb>),
}

const NAMES: [&str; 4] = ["a", "b", "7", "骨 x"];

fn path(rng: &mut Rng) -> String {
    let start = ["", "", "", "root."][rng.usize(..4)];
    let mut name = || NAMES[rng.usize(..4)];
    let (first, second) = (name(), name());
    match rng.u8(..10) {
        0 => "self".to_owned(),
        1 => "root".to_owned(),
        2 | 3 => format!("{start}{first}.{second}"),
        _ => format!("{start}{first}"),
    }
}

fn block(rng: &mut Rng, depth: usize) -> Vec<Verb> {
    let count = rng.usize(..5_usize.saturating_sub(depth).max(1));
    (0..count).map(|_| verb(rng, depth + 1)).collect()
}

fn verb(rng: &mut Rng, depth: usize) -> Verb {
    match rng.u8(..16) {
        0..=4 => Verb::Create(NAMES.get(rng.usize(..6)).copied(), rng.i32(..), block(rng, depth)),
        5 | 6 => Verb::With((rng.u8(..4) > 0).then(|| path(rng)), block(rng, depth)),
        7 => Verb::Clear(path(rng)),
        8 => Verb::Delete(path(rng)),
        9 | 10 => Verb::Move(path(rng), path(rng)),
        11 => Verb::Anonymous(block(rng, depth)),
        12 => Verb::Mount(block(rng, depth)),
        13 => Verb::IfExists(path(rng), block(rng, depth)),
        _ => Verb::Caught(block(rng, depth)),
    }
}

fn in_rust(verbs: &[Verb], b: &mut Builder<Node>) -> Result<()> {
    verbs.iter().try_for_each(|verb| match verb {
        Verb::Create(name, hp, inner) => {
            let node = Node { hp: *hp, ..Node::default() };
            let id = match name {
                Some(name) => b.create_named(name, node)?,
                None => b.create(node)?,
            };
            b.with(id, |b| in_rust(inner, b))
        }
        Verb::With(Some(path), inner) => b.with(path, |b| in_rust(inner, b)),
        Verb::With(None, inner) => b.with_last(|b| in_rust(inner, b)),
        Verb::Clear(path) => b.clear(path),
        Verb::Delete(path) => b.delete(path),
        Verb::Move(path, parent) => b.move_to(path, parent),
        Verb::Anonymous(inner) => b.anonymous(|b| in_rust(inner, b)),
        Verb::Mount(inner) => b.mount(|b: &mut Builder<Node>| in_rust(inner, b)),
        Verb::IfExists(path, inner) if b.exists(path) => in_rust(inner, b),
        Verb::IfExists(..) => Ok(()),
        Verb::Caught(inner) => in_rust(inner, b).or(Ok(())),
    })
}

fn in_lua(verbs: &[Verb], rng: &mut Rng) -> String {
    let spell = |path: &str, rng: &mut Rng| match path {
        _ if rng.bool() => format!("'{path}'"),
        "self" => "here".to_owned(),
        _ => path.split('.').fold("here".to_owned(), |start, name| match name {
            "root" => name.to_owned(),
            "7" => format!("{start}[7]"),
            _ => format!("{start}['{name}']"),
        }),
    };
    let mut code = String::new();
    for verb in verbs {
        match verb {
            Verb::Create(name, hp, inner) => {
                let name = name.map(|name| spell(name, rng) + ", ").unwrap_or_default();
                write!(
                    code,
                    "create({name}function(self) self.hp = {hp} {} end)",
                    in_lua(inner, rng)
                )
            }
            Verb::With(path, inner) => {
                let path = path.as_ref().map(|path| spell(path, rng) + ", ").unwrap_or_default();
                write!(code, "with({path}function() {} end)", in_lua(inner, rng))
            }
            Verb::Clear(path) => write!(code, "clear({})", spell(path, rng)),
            Verb::Delete(path) => write!(code, "delete({})", spell(path, rng)),
            Verb::Move(path, to) => write!(code, "move({}, {})", spell(path, rng), spell(to, rng)),
            Verb::Anonymous(inner) => {
                write!(code, "anonymous(function() {} end)", in_lua(inner, rng))
            }
            Verb::Mount(inner) => write!(code, "mount(function() {} end)", in_lua(inner, rng)),
            Verb::IfExists(path, inner) => {
                write!(code, "if exists({}) then {} end", spell(path, rng), in_lua(inner, rng))
            }
            Verb::Caught(inner) => write!(code, "pcall(function() {} end)", in_lua(inner, rng)),
        }
        .unwrap();
        code.push('\n');
    }
    code
}

#[test]
fn lua_and_the_builder_give_equal_trees_and_kinds_of_error() {
    let (mut lua, mut outcomes) = (runtime::<Node>(), Vec::new());
    for seed in 0..tree_tests::size("PARITY_SEEDS", 200) {
        let (mut rng, mut ours, mut theirs) = (Rng::with_seed(seed), Tree::new(), Tree::new());
        let mut mirror = (seed % 2 == 0).then(|| Mirror::of(&mut theirs));
        for _ in 0..40 {
            let verbs = block(&mut rng, 1);
            let source = in_lua(&verbs, &mut rng);
            let expected = ours.build(|b| in_rust(&verbs, b)).map_err(|error| error.kind());
            let got = lua.run(&mut theirs, "random.lua", &source).map_err(|error| error.kind());
            assert_eq!((got, &theirs), (expected, &ours), "seed {seed}:\n{source}");
            tree_core::__private::verify(&theirs);
            if let Some(mirror) = &mut mirror {
                mirror.catch_up(&mut theirs);
            }
            if !outcomes.contains(&got) {
                outcomes.push(got);
            }
        }
    }
    let errors = [NotFound, DuplicateName, NoAnonymousNode, Root, Cycle, Locked].map(Err);
    assert!(
        errors.iter().chain(&[Ok(())]).all(|outcome| outcomes.contains(outcome)),
        "{outcomes:?}"
    );
}
