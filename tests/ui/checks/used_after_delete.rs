use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        delete(hero);
        clear(hero.left_hand);
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
