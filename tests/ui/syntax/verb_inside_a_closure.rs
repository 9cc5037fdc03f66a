use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        (0..3).for_each(|id| {
            create([id]);
        });
    })
}

fn main() {
    build().unwrap();
}
