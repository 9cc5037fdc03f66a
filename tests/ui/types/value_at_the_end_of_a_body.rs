use tree_core::{Prefab, prefab};

#[prefab]
pub fn Torch() -> impl Prefab<u32> {
    create(flame);
    Ok(())
}

fn main() {}
