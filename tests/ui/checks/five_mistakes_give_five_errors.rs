use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(hero, { create(hand) });
        with(heor, { create(cape) });
        clear(hero.cape);
        clear(heor.hand);
        create(hero);
        for _ in 0..3 {
            with(horse, { create() });
            create(guard);
            delete(root);
        }
        clear(guard);
    })
}

fn main() {
    build().unwrap();
}
