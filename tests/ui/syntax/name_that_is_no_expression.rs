use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero, { create(type) });
        clear(hero.r#type);
        create(left hand);
        create(cape: 1);
        move_to(hero, left hand);
    })
}

fn main() {
    build().unwrap();
}
