use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero);
        create(cellar);
        move_to(hero, cellar);
        clear(hero);
    })
}

fn main() {
    build().unwrap();
}
