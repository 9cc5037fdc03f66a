use tree_core::{Result, Tree, scene};

struct Node {
    hp: u32,
}

fn hit(tree: &mut Tree<Node>) -> Result<()> {
    scene!(tree, { with(hero, |hero| hero.hp -= 1) })
}

fn main() {}
