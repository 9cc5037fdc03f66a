use tree_core::{Tree, path, prefab, scene};

#[prefab]
fn Torch() {
    create(flame);
}

#[prefab]
struct Lamp;

fn main() {
    let mut tree = Tree::<u32>::new();
    let _ = scene!(create(hero));
    let _ = scene!(top = 1, {});
    let _ = scene!(tree { mount(Torch()) });
    let _ = path!();
}
