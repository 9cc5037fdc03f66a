// The prefabs that the cases in `shapes` share.

use tree_core::{Prefab, prefab};

#[prefab]
pub fn Character() -> impl Prefab<u32> {
    create(_, { create(left_hand) });
}

#[prefab]
pub fn Village() -> impl Prefab<u32> {
    create(hero, { mount(Character()) });
    create(npc, {
        for id in 0..100 {
            create([id], { mount(Character()) });
        }
    });
    create(visitors);
}
