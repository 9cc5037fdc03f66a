//! Random sets of prefabs, which mount each other and themselves. The `Builder` says which paths exist.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use tree_core::{Builder, NodeId, Result, Tree};
use tree_tests::setting;

const PREFABS: usize = 5;

/// How often a run may mount a prefab that is not a later one. Paths stay above where that ends.
const RECURSION: usize = 4;

#[derive(Clone)]
enum Part {
    Named(String, Vec<Part>),
    Anonymous(Vec<Part>),
    /// Two nodes, with names that are computed from this number.
    Computed(usize, Vec<Part>),
    Mount(usize),
    /// Opens a node that a mount has made.
    With(String, Vec<Part>),
    /// A closure that creates this name.
    Shapeless(String),
}

type Set = Vec<Vec<Part>>;

fn build(
    b: &mut Builder<u8>,
    set: &Set,
    (prefab, fuel): (usize, usize),
    parts: &[Part],
) -> Result<()> {
    let inside = |b: &mut Builder<u8>, id: NodeId, parts| {
        b.with(id, |b| build(b, set, (prefab, fuel), parts))
    };
    parts.iter().try_for_each(|part| match part {
        Part::Named(name, parts) => b.create_named(name, 0).and_then(|id| inside(b, id, parts)),
        Part::Anonymous(parts) => b.create(0).and_then(|id| inside(b, id, parts)),
        Part::Computed(first, parts) => (*first..first + 2)
            .try_for_each(|n| b.create_named(n, 0).and_then(|id| inside(b, id, parts))),
        Part::With(name, parts) => b.find(name).and_then(|id| inside(b, id, parts)),
        // The value marks the node as one whose scope is partly known.
        Part::Shapeless(name) => b.create_named(name, 1).map(drop),
        Part::Mount(other) => match fuel.checked_sub((*other <= prefab).into()) {
            Some(fuel) => {
                b.mount(|b: &mut Builder<u8>| build(b, set, (*other, fuel), &set[*other]))
            }
            None => Ok(()),
        },
    })
}

/// Returns the tree of the first prefab. Each prefab must also work by itself, as the checker assumes.
fn run(set: &Set) -> Option<Tree<u8>> {
    let alone = |prefab: usize| {
        let mut tree = Tree::new();
        tree.build(|b| build(b, set, (prefab, RECURSION), &set[prefab]))
            .ok()
            .filter(|()| tree.len() < 3000)?;
        Some(tree)
    };
    (1..PREFABS).try_for_each(|prefab| alone(prefab).map(drop)).and_then(|()| alone(0))
}

fn grow(rng: &mut Rng) -> Set {
    let mut set = vec![Vec::new(); PREFABS];
    for step in 0..60 {
        let mut larger = set.clone();
        let mut parts = &mut larger[rng.usize(..PREFABS)];
        while let at = rng.usize(..=parts.len() * 2)
            && matches!(
                parts.get(at),
                Some(Part::Named(..) | Part::Anonymous(_) | Part::Computed(..) | Part::With(..))
            )
        {
            let (Part::Named(_, inner)
            | Part::Anonymous(inner)
            | Part::Computed(_, inner)
            | Part::With(_, inner)) = &mut parts[at]
            else {
                unreachable!()
            };
            parts = inner;
        }
        parts.push(match rng.u8(..24) {
            0..7 => Part::Named(format!("n{}", rng.u8(..12)), Vec::new()),
            7 | 8 => Part::Anonymous(Vec::new()),
            9 => Part::Computed(step * 2, Vec::new()),
            10..18 => Part::Mount(rng.usize(..PREFABS)),
            18 if rng.u8(..4) == 0 => Part::Shapeless(format!("s{step}")),
            _ => Part::With(format!("n{}", rng.u8(..12)), Vec::new()),
        });
        if run(&larger).is_some() {
            set = larger;
        }
    }
    set
}

fn print(prefab: usize, parts: &[Part]) -> String {
    let one = |part: &Part| match part {
        Part::Named(name, parts) => format!("create({name}, {{ {} }});", print(prefab, parts)),
        Part::Anonymous(parts) => format!("create(_, {{ {} }});", print(prefab, parts)),
        Part::Computed(first, parts) => format!(
            "for n in {first}..{first} + 2 {{ create([n], {{ {} }}); }}",
            print(prefab, parts)
        ),
        Part::With(name, parts) => format!("with({name}, {{ {} }});", print(prefab, parts)),
        Part::Shapeless(name) => {
            format!("mount(|b: &mut Builder<u8>| b.create_named({name:?}, 1).map(drop));")
        }
        Part::Mount(other) if *other > prefab => format!("mount(P{other}(fuel));"),
        Part::Mount(other) => format!("if fuel > 0 {{ mount(P{other}(fuel - 1)); }}"),
    };
    parts.iter().map(one).collect()
}

/// A scope of the tree, with what a shape can know of it.
struct Scope {
    path: String,
    names: BTreeSet<String>,
    /// Whether each bracket on the way is in a scope that has only computed names.
    is_checked: bool,
    /// Whether nothing without a shape is mounted here or above.
    is_known: bool,
    /// Whether a constant name on the way has computed ones beside it, which could be the same name.
    has_twin: bool,
}

fn scopes(tree: &Tree<u8>) -> Vec<Scope> {
    let (mut scopes, mut pending) =
        (Vec::new(), vec![(tree.root(), "root".to_owned(), 0, true, true, false)]);
    while let Some((top, path, depth, is_checked, was_known, has_twin)) = pending.pop() {
        let is_member = |&id: &NodeId| {
            tree.name(id).is_some_and(|name| tree.find((top, name)).ok() == Some(id))
        };
        let members: Vec<_> = tree.descendants(top).filter(is_member).collect();
        let names: BTreeSet<_> =
            members.iter().map(|&id| tree.name(id).unwrap().to_owned()).collect();
        let is_known = was_known && members.iter().all(|&id| tree[id] == 0);
        for &id in members.iter().filter(|&&id| depth < 2 && tree[id] == 0) {
            let name = tree.name(id).unwrap();
            let is_number = name.parse::<usize>().is_ok();
            let step = if is_number { format!("{path}[{name}]") } else { format!("{path}.{name}") };
            pending.push((
                id,
                step,
                depth + 1,
                is_checked
                    && (!is_number || names.iter().all(|name| name.parse::<usize>().is_ok())),
                is_known,
                has_twin || (!is_number && names.iter().any(|name| name.parse::<usize>().is_ok())),
            ));
        }
        scopes.push(Scope { path, names, is_checked, is_known, has_twin });
    }
    scopes.truncate(12);
    scopes
}

#[test]
fn each_path_that_exists_is_accepted_and_each_other_is_reported() {
    let start = "#![allow(unused_variables)] use tree_core::*; fn main() { check().unwrap() }\n";
    let [mut right, mut mounted, mut refused] = [(); 3].map(|()| start.to_owned());
    let (mut calls, mut below_mounts, mut errors) =
        (String::new(), BTreeSet::new(), BTreeSet::new());
    let (first, mut accepted) = (setting("SEED", 0), 0);
    for seed in first..first + tree_tests::size("PREFAB_SETS", 40) {
        let mut rng = Rng::with_seed(seed);
        let set = grow(&mut rng);
        let mut head = format!("pub mod set{seed} {{ use tree_core::*;\n");
        for (number, parts) in set.iter().enumerate() {
            writeln!(
                head,
                "#[prefab] pub fn P{number}(fuel: u8) -> impl Prefab<u8> {{ {} }}",
                print(number, parts)
            )
            .unwrap();
        }
        writeln!(
            head,
            "pub fn run() -> Result<()> {{ let tree = scene!({{ mount(P0({RECURSION})); "
        )
        .unwrap();
        [&mut right, &mut mounted, &mut refused].into_iter().for_each(|source| *source += &head);
        let mut asked_for = String::new();
        refused += "})?;\n";
        for Scope { path, names, is_checked, is_known, has_twin } in scopes(&run(&set).unwrap()) {
            for name in names.iter().filter(|name| name.parse::<usize>().is_err()) {
                writeln!(right, "with({path}.{name}, {{}});").unwrap();
                if name.starts_with('n') {
                    writeln!(asked_for, "tree.find(path!(P0, {path}.{name}))?;").unwrap();
                }
                accepted += 1;
            }
            let wrong = (0..13)
                .map(|n| format!("n{}", (n + seed) % 13))
                .find(|name| !names.contains(name))
                .unwrap();
            if is_checked {
                writeln!(refused, "let _ = path!(P0, {path}.{wrong});").unwrap();
                errors.insert(refused.lines().count());
            }
            if is_checked
                && is_known
                && !has_twin
                && names.iter().all(|name| name.parse::<usize>().is_err())
            {
                writeln!(mounted, "with({path}.{wrong}, {{}});").unwrap();
                below_mounts.insert(mounted.lines().count());
            }
        }
        writeln!(right, "}})?; {asked_for} tree.check_shape::<P0>(\"root\") }} }}").unwrap();
        mounted += "})?; Ok(()) } }\n";
        refused += "Ok(()) } }\n";
        write!(calls, "set{seed}::run()?;").unwrap();
    }
    assert!(
        accepted > tree_tests::scaled(120)
            && below_mounts.len() > tree_tests::scaled(50)
            && errors.len() > tree_tests::scaled(100),
        "{accepted} {below_mounts:?}"
    );
    let end = format!("fn check() -> Result<()> {{ {calls} Ok(()) }}");
    crate::scratch("right-paths").run(&(right + &end));
    for (name, source, lines) in [("mounted", mounted, below_mounts), ("refused", refused, errors)]
    {
        let scratch = crate::scratch(&format!("{name}-paths"));
        scratch.write("src/main.rs", source + &end);
        let found = scratch.check();
        assert!(found.iter().all(|it| it.is_error && it.message.contains("no node")), "{found:?}");
        let found: BTreeSet<_> = found.iter().map(|it| it.line).collect();
        assert!(found == lines, "{name}: these lines differ: {:?}", &found ^ &lines);
    }
}
