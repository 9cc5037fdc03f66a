use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero, {
            create(_, { create(left_hand) });
        });
        clear(hero.left_hnad);
    })
}

fn main() {
    build().unwrap();
}
