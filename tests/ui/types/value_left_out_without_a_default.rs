use tree_core::scene;

struct Node;

fn main() {
    let _ = scene!(root = Node, {
        create(hero);
    });
}
