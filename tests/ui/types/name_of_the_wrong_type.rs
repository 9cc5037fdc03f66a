use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create([1.5]);
        mount(7);
    })
}

fn main() {
    build().unwrap();
}
