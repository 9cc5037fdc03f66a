//! Random prefabs, and random scenes that mount them. The `Builder` says which of them are right.
//!
//! `PREFAB_SETS=400 SEED=40` runs other and more programs than CI does.

mod code;

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use tree_core::{Builder, ErrorKind, Result, Tree};
use tree_tests::setting;

use self::code::{Kind, Name, Path, Stmt, Style, insert, print};

const START: &str = "#![allow(warnings)] use tree_core::*; fn hide<T>(it: T) -> T { it }\n";

/// Each node's value says whether a mount has made it.
struct Run<'a> {
    prefabs: &'a [Vec<Stmt>],
    flag: bool,
    is_mounted: bool,
    /// The numbers of the statements that have run.
    reached: BTreeSet<usize>,
}

fn real(path: &Path) -> tree_core::Path {
    let start = if path.is_absolute { tree_core::Path::root() } else { tree_core::Path::default() };
    path.names.iter().fold(start, |path, name| path.join(name.0).unwrap())
}

impl<'a> Run<'a> {
    fn new(prefabs: &'a [Vec<Stmt>], flag: bool, is_mounted: bool) -> Self {
        Self { prefabs, flag, is_mounted, reached: BTreeSet::new() }
    }

    fn block(&mut self, b: &mut Builder<bool>, block: &[Stmt]) -> Result<()> {
        block.iter().try_for_each(|stmt| self.stmt(b, stmt))
    }

    fn stmt(&mut self, b: &mut Builder<bool>, Stmt { kind, block, number }: &Stmt) -> Result<()> {
        self.reached.insert(*number);
        match kind {
            Kind::Create(name) => b
                .create_named(name.0, self.is_mounted)
                .and_then(|id| b.with(id, |b| self.block(b, block))),
            Kind::CreateAnonymous => {
                b.create(self.is_mounted).and_then(|_| b.with_last(|b| self.block(b, block)))
            }
            Kind::Anonymous => b.anonymous(|b| self.block(b, block)),
            Kind::With(path) => b.with(real(path), |b| self.block(b, block)),
            Kind::Delete(path) => b.delete(real(path)),
            Kind::Clear(path) => b.clear(real(path)),
            Kind::Move(path, to) => b.move_to(real(path), real(to)),
            Kind::Mount(prefab) | Kind::MountHidden(prefab) => b.mount(|b: &mut Builder<bool>| {
                Run::new(self.prefabs, self.flag, true).block(b, &self.prefabs[*prefab])
            }),
            Kind::If(value) if *value == self.flag => self.block(b, block),
            Kind::IfMissing(path) if !b.exists(real(path)) => self.block(b, block),
            Kind::If(_) | Kind::IfMissing(_) => Ok(()),
            Kind::Twice => self.block(b, block).and_then(|()| self.block(b, block)),
        }
    }
}

/// A decorator starts with the nodes `a` and `a.b`.
fn run(run: &mut Run<'_>, body: &[Stmt], style: Style) -> Result<Tree<bool>> {
    let mut tree = Tree::new();
    tree.build(|b| {
        if style == Style::Decorator {
            let a = b.create_named("a", false)?;
            b.with(a, |b| b.create_named("b", false))?;
        }
        run.block(b, body)
    })?;
    Ok(tree)
}

/// Returns a right body: each of its statements is part of a run that succeeds.
fn grow(rng: &mut Rng, prefabs: &[Vec<Stmt>], style: Style, size: usize) -> Vec<Stmt> {
    let mut body = Vec::new();
    let mut number = 0;
    for _ in 0..size {
        // A verb that seldom fits gets many tries, or the bodies would have few of it.
        let choice = rng.u32(..);
        let larger = (0..40).find_map(|_| {
            let (mut larger, kind) =
                (body.clone(), Kind::random(rng, choice, style, prefabs.len()));
            insert(rng, &mut larger, Stmt { kind, block: Vec::new(), number });
            let mut reached = BTreeSet::new();
            for mut this in [false, true].map(|flag| Run::new(prefabs, flag, false)) {
                if run(&mut this, &larger, style).is_ok() {
                    reached.append(&mut this.reached);
                }
            }
            (reached.len() > number).then_some(larger)
        });
        if let Some(larger) = larger {
            (body, number) = (larger, number + 1);
        }
    }
    body
}

/// Writes a module's start and its prefabs, and returns those.
fn start_set(source: &mut String, seed: u64, rng: &mut Rng, styles: &[Style]) -> Vec<Vec<Stmt>> {
    writeln!(source, "mod set{seed} {{ use super::*;").unwrap();
    let mut prefabs = Vec::new();
    for (number, &style) in styles.iter().enumerate() {
        let size = rng.usize(2..8);
        let body = grow(rng, &prefabs, style, size);
        let code = print(&body);
        writeln!(source, "#[prefab] fn P{number}(flag: bool) -> impl Prefab<u8> {{ {code} }}")
            .unwrap();
        prefabs.push(body);
    }
    prefabs
}

fn write_scene(source: &mut String, body: &[Stmt]) {
    let code = print(body);
    writeln!(source, "const _: fn(bool) -> Result<Tree<u8>> = |flag| scene!({{ {code} }});")
        .unwrap();
}

/// Returns the lines of `source` that have an error.
fn rejected(name: &str, source: &str) -> BTreeSet<usize> {
    let scratch = crate::scratch(name);
    scratch.write("src/main.rs", format!("{source} fn main() {{}}"));
    scratch.check().iter().map(|it| it.line).collect()
}

fn seeds() -> std::ops::Range<u64> {
    let first = setting("SEED", 0);
    first..first + tree_tests::size("PREFAB_SETS", 40)
}

#[test]
fn no_right_program_is_rejected() {
    let mut source = START.to_owned();
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let styles = [Style::Plain, Style::Wild, Style::Decorator, Style::Wild, Style::Wild];
        let prefabs = start_set(&mut source, seed, rng, &styles);
        for size in [8, 10, 12, 16, 20, 30] {
            write_scene(&mut source, &grow(rng, &prefabs, Style::Wild, size));
        }
        source += "}\n";
    }
    for form in ["mount(P", "mount(hide", "delete(", "move_to(", "for _", "exists(", "&path!"] {
        assert!(
            source.matches(form).count() >= tree_tests::scaled(20),
            "few programs have `{form}`"
        );
    }
    assert_eq!(rejected("right-programs", &source), BTreeSet::new());
}

#[test]
fn in_plain_code_each_clash_with_a_mount_and_each_missing_name_is_rejected() {
    let (mut source, mut expected, mut counts) = (START.to_owned(), BTreeSet::new(), [0; 4]);
    for seed in seeds() {
        let rng = &mut Rng::with_seed(seed);
        let prefabs = start_set(&mut source, seed, rng, &[Style::Plain; 4]);
        for case in (0..4).cycle().take(12) {
            let run = |body: &[Stmt]| run(&mut Run::new(&prefabs, true, false), body, Style::Plain);
            let stmt = |kind, block| Stmt { kind, block, number: 0 };
            let mut body = grow(rng, &prefabs, Style::Plain, 6);
            let (tree, place) = (run(&body).unwrap(), Path::random(rng, Style::Plain));
            let (name, mount) = (Name::random(rng, Style::Plain), Kind::Mount(rng.usize(..4)));
            let is_mounted = tree.find(real(&place).join(name.0).unwrap()).map(|id| tree[id]);
            let last = match case {
                0 => stmt(mount, Vec::new()),
                1 => stmt(Kind::Twice, vec![stmt(mount, Vec::new())]),
                // The checker loses sight of the body's own names at a mount.
                2 if matches!(is_mounted, Ok(false)) => continue,
                2 => stmt(Kind::Create(name), Vec::new()),
                _ => stmt(Kind::With(Path::random(rng, Style::Plain)), Vec::new()),
            };
            body.push(stmt(Kind::With(place), vec![last]));
            write_scene(&mut source, &body);
            if let Err(error) = run(&body) {
                expected.insert(source.lines().count());
                counts[case] += usize::from((error.kind() == ErrorKind::NotFound) == (case == 3));
            }
        }
        source += "}\n";
    }
    assert!(counts.iter().all(|&count| count >= tree_tests::scaled(5)), "{counts:?}");
    let found = rejected("plain-programs", &source);
    assert!(found == expected, "these lines differ: {:?}", &found ^ &expected);
}
