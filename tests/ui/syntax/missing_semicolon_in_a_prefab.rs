use tree_core::{Prefab, prefab};

#[prefab]
pub fn Torch() -> impl Prefab<u32> {
    create(flame)
    create(smoke);
}

fn main() {}
