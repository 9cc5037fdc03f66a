use tree_core::{Tree, scene};

fn main() {
    let _: tree_core::Result<Tree<u8>> = scene!({
        create(hero, {
            create("handslot.l");
            create("handslot.r");
        });
        clear(hero.handslot.r);
    });
}
