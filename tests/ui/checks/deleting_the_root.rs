use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        delete(root);
        move_to(self, cellar);
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
