use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree as String, {
        clear(hero);
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
