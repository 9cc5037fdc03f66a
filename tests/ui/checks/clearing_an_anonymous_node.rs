use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(_, { clear(self) });
    })
}

fn main() {
    build().unwrap();
}
