use tree_core::{Prefab, Tree, prefab, scene};

#[prefab]
fn Lantern() -> impl Prefab<u32> {
    create(wick);
}

fn main() {
    let _ = scene!(Tree::new(), {
        for _ in 0..8 {
            mount(Lantern());
        }
    });
}
