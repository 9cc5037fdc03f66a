use tree_core::{Prefab, prefab};

#[prefab]
pub fn Disarm() -> impl Prefab<u32> {
    clear(hand);
}

fn main() {}
