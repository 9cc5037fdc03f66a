use tree_core::live::Merge;

#[derive(Clone)]
struct Handle;

#[derive(Clone, Merge)]
struct Node {
    texture: Handle,
    #[merge(ignore)]
    width: f32,
}

fn main() {}
