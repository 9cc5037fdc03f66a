use tree_core::lua::LuaNode;

#[derive(LuaNode)]
struct Node {
    #[lua(readonly)]
    hp: i32,
}

fn main() {}
