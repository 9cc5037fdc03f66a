use tree_core::{Prefab, Tree, prefab, scene};

#[path = "../village.rs"]
mod village;
use village::Character;

#[prefab]
fn Knight() -> impl Prefab<u32> {
    mount(Character());
    with(lefthand, { create(sword) });
}

fn main() {
    let mut tree: Tree<u32> = Tree::new();
    let _ = scene!(tree, {
        create(hero, { mount(Knight()) });
        clear(hero.left_hnad);
    });
}
