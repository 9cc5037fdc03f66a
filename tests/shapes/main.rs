//! Paths that shapes must accept, and trees that they must refuse. `ui/shapes` has the compile errors.

mod cases;
mod declared;
mod generated;
mod listings;
mod lookup;
mod models;
mod mounts;
mod prefabs;
mod random;
mod required;

fn scratch(name: &str) -> tree_tests::Scratch {
    tree_tests::Scratch::new(env!("CARGO_TARGET_TMPDIR"), name)
}
