use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hand, { create(sword) });
        clear(hand);
        delete(hand.sword);
    })
}

fn main() {
    build().unwrap();
}
