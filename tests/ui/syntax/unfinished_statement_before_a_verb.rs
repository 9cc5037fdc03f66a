use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        if {}
        create(hero);
        clear(hero);
    })
}

fn main() {
    build().unwrap();
}
