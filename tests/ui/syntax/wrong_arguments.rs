use tree_core::{Result, Tree, scene};

fn edit(tree: &mut Tree<u32>) -> Result<()> {
    scene!(tree, {
        with(hero);
        clear();
        move_to(hero);
        delete(hero, horse);
        with(hero, 7);
        with(hero, || {});
        with(hero, move |_node| {});
        anonymous(|_node| {});
    })
}

fn main() {
    edit(&mut Tree::new()).unwrap();
}
