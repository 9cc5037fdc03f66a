use tree_core::{Result, Tree, scene};

#[derive(Clone)]
struct Node;

fn copy(from: &Tree<Node>, to: &mut Tree<Node>) -> Result<()> {
    scene!(to, { mount(from) })
}

fn main() {}
