use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(lamp);
        create(room, { create(lamp) });
        move_to(lamp, room);
    })
}

fn main() {
    build().unwrap();
}
