use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        with("hero.cape", {});
        clear(self.cape);
        clear(hero::cape);
        clear(hero / cape);
        clear(super.cape);
        clear(tree_core::path!(hero));
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
