use tree_core::{Result, Tree, scene};

#[path = "../village.rs"]
mod village;

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree as village::Village, {
        clear(npc[17].left_hnad);
        with(visitors[1] as village::Character, { clear(lefthand) });
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
