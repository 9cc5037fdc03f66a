use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero, {
            if cfg!(unix) {
                create(cape);
            } else {
                create(hat);
            }
        });
        create(crowd, { create([line!()]) });
        create(stage, { mount(|_| Ok(())) });
        clear(hero.boots);
    })
}

fn main() {
    build().unwrap();
}
