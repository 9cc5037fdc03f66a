use tree_core::{Result, Tree, scene};

fn build() -> Result<Tree<u32>> {
    scene!({
        create(root);
        create(hero.cape);
        create(u32::from(true));
        create("");
        create([1, 2]);
        create({});
        create(horse, 7);
    })
}

fn main() {
    build().unwrap();
}
