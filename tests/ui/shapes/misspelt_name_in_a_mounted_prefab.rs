use tree_core::{Result, Tree, scene};

#[path = "../village.rs"]
mod village;

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree as village::Village, {
        clear(hero.left_hnad);
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
