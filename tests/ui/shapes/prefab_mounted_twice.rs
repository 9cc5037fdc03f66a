use tree_core::{Prefab, Tree, prefab, scene};

#[prefab]
fn Lantern() -> impl Prefab<u32> {
    create(wick);
}

#[prefab]
fn Porch() -> impl Prefab<u32> {
    mount(Lantern());
    create(wick);
}

fn main() {
    let _ = scene!(Tree::new(), {
        create(_, { mount(Lantern()) });
        create(_, { mount(Lantern()) });
    });
}
