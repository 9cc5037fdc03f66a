use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero, |node| {
            create(cape);
            node.
        });
    })
}

fn main() {
    build().unwrap();
}
