use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero = "knight");
        create(horse, |node| create(saddle = *node > 0));
    })
}

fn main() {
    build().unwrap();
}
