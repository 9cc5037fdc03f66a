use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        anonymous({ clear(root.hero) });
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
