use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(lamp);
        create(_, { create(lamp) });
    })
}

fn main() {
    build().unwrap();
}
