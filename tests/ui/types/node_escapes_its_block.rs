use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        let kept;
        create(hero, |node| kept = node);
        *kept = 1;
    })
}

fn main() {
    build().unwrap();
}
