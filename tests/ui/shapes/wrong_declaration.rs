use tree_core::{Tree, scene, shape};

#[shape]
struct Fields {
    text: String,
    pair: (u8, u8),
    list: [Option<()>],
}

#[shape]
struct Tuple(());

#[shape]
enum Choice {}

fn main() {
    let _: tree_core::Result<Tree<u8>> = scene!({ create(_ as Fields) });
}
