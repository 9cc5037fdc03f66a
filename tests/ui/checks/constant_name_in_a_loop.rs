use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        for _ in 0..100 {
            create(villager);
        }
    })
}

fn main() {
    build().unwrap();
}
