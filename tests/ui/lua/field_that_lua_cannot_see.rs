use tree_core::lua::LuaNode;

#[derive(LuaNode)]
struct Node {
    file: std::fs::File,
}

fn main() {}
