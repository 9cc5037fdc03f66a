use tree_core::{Prefab, prefab};

#[prefab]
pub fn Torch() -> impl Prefab<u32> {
    create(flame);
}

#[prefab]
pub fn Gate() -> impl Prefab<u32> {
    create(left, { mount(Troch()) });
}

fn main() {}
