//! Random scene code is compiled and run, and must build what the `Builder` builds from the same plan.
//!
//! `PROGRAMS=2000 SEED=300` runs other and more programs than CI does.

mod plan;
mod print;
mod run;

use std::fmt::Write;

use fastrand::Rng;
use tree_tests::setting;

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
    for seed in first..first + setting("PROGRAMS", 300) {
        let (program, expected) = grow(&mut Rng::with_seed(seed));
        writeln!(source, "fn seed_{seed}() -> String {{\n{}\n}}", print::program(&program))
            .unwrap();
        writeln!(checks, "assert_eq!(seed_{seed}(), {expected:?}, \"seed {seed}\");").unwrap();
    }
    for form in print::FORMS {
        assert!(source.matches(form).count() >= 20, "few programs have `{form}`");
    }
    let file = format!("{}/programs.rs", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, format!("{source}fn main() {{\n{checks}}}")).unwrap();
    trybuild::TestCases::new().pass(file);
}
