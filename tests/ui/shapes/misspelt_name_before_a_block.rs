use tree_core::{Result, Tree, scene};

#[path = "../village.rs"]
mod village;

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree as village::Village, {
        with(heor, {
            clear(left_hand);
            delete(left_hand);
        });
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
