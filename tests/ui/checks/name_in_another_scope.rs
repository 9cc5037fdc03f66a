use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(npc);
        create(hero, {
            clear(npc);
        });
        clear(dragon);
    })
}

fn main() {
    build().unwrap();
}
