use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        with(hero.left_hand, {
            delete(root.hero);
            move_to(self, root);
            clear(root);
        });
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
