use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        move_to(ship, ship.deck);
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
