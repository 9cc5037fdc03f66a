use tree_core::lua::LuaNode;

#[derive(LuaNode)]
struct Node {
    hp: i32,
    #[lua(rename = "hp")]
    health: i32,
}

fn main() {}
