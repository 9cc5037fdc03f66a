use tree_core::live::{MapIds, Merge};

#[derive(Clone, PartialEq)]
struct Door {
    is_open: bool,
}

#[derive(Clone, MapIds, Merge)]
struct Node {
    door: Door,
}

fn main() {}
