//! Runs random operations on a tree and on a naive model, and compares them after each step.
//!
//! `MODEL_OPERATIONS` sets how many there are, and `MODEL_SEED` the first seed.

mod driver;
mod editing;
mod frames;
mod history;
mod naive;
mod passes;
mod value;

use tree_tests::setting;

#[test]
fn the_tree_behaves_like_the_naive_model() {
    let (wanted, mut seed) =
        (tree_tests::size("MODEL_OPERATIONS", 60_000), setting("MODEL_SEED", 0));
    let mut done = 0;
    while done < wanted {
        done += driver::run(seed);
        seed += 1;
    }
    println!("{done} operations");
}

#[test]
fn partial_updates_equal_a_full_pass_whatever_came_before() {
    let first = setting("MODEL_SEED", 0);
    (first..first + tree_tests::size("MODEL_OPERATIONS", 60_000) / 2000).for_each(frames::run);
}
