use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero)
        create(horse);
    })
}

fn main() {
    build().unwrap();
}
