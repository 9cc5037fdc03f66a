//! Random scene code is compiled and run, and must build what the `Builder` builds from the same plan.
//!
//! `PROGRAMS=2000 SEED=300` runs other and more programs than CI does.

mod plan;
mod print;
mod run;

use std::fmt::Write;

use fastrand::Rng;
use tree_tests::{Scratch, setting};

use self::plan::Program;

/// Adds random statements one at a time, and keeps each that leaves the program valid.
fn grow(rng: &mut Rng) -> (Program, String) {
    let mut program = Program::new(rng);
    let mut expected = run::outcome(&program).expect("an empty program is valid");
    let mut size = 0;
    for _ in 0..2000 {
        let larger = program.with_one_more_statement(rng);
        if let Some(outcome) = run::outcome(&larger) {
            (program, expected, size) = (larger, outcome, size + 1);
        }
        if size == 30 {
            break;
        }
    }
    (program, expected)
}

#[test]
fn the_expansion_builds_what_the_builder_builds() {
    let first = setting("SEED", 0);
    let (mut source, mut checks) = (include_str!("prelude.rs").to_owned(), String::new());
    for seed in first..first + tree_tests::size("PROGRAMS", 300) {
        let (program, expected) = grow(&mut Rng::with_seed(seed));
        writeln!(source, "fn seed_{seed}() -> String {{\n{}\n}}", print::program(&program))
            .unwrap();
        writeln!(checks, "assert_eq!(seed_{seed}(), {expected:?}, \"seed {seed}\");").unwrap();
    }
    for form in print::FORMS {
        assert!(
            source.matches(form).count() >= tree_tests::scaled(20),
            "few programs have `{form}`"
        );
    }
    let scratch = Scratch::new(env!("CARGO_TARGET_TMPDIR"), "programs");
    scratch.write("src/layout.rs", include_str!("../support/layout.rs"));
    scratch.run(&format!("{source}fn main() {{\n{checks}}}"));
}

#[test]
fn blocks_nest_deeper_than_one_parse_could_go() {
    let blocks = "create(a, |a| { *a = 1; ".repeat(220) + &"})".repeat(220);
    let tree =
        format!("let tree: tree_core::Tree<u8> = tree_core::scene!({{ {blocks} }}).unwrap();");
    Scratch::new(env!("CARGO_TARGET_TMPDIR"), "nested")
        .run(&format!("fn main() {{ {tree} assert_eq!(tree.len(), 221); }}"));
}
