use tree_core::live::Merge;

#[derive(Clone)]
struct Handle;

#[derive(Clone, Merge)]
struct Node {
    #[merge(whole)]
    handle: Handle,
    #[merge(hole)]
    hp: u32,
    #[merge(skip, source)]
    mana: u32,
}

fn main() {}
