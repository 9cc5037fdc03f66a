use std::rc::Rc;

use tree_core::NodeId;
use tree_core::live::MapIds;

#[derive(MapIds)]
struct Node {
    shared: Rc<NodeId>,
}

fn main() {}
