use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero);
        with(|node| *node = 1);
    })
}

fn main() {
    build().unwrap();
}
