use tree_core::{Result, Tree, path, scene, shape};

#[path = "../village.rs"]
mod village;
use village::Character;

#[shape]
struct Level {
    gate: (),
    boss: Character,
    guards: [Character],
}

fn build() -> Result<Tree<u32>> {
    scene!({
        create(level as Level, { mount(|_: &mut _| Ok(())) });
        clear(level.cellar);
        clear(level.guards.ann);
        clear(level.guards[1].left_hnad);
        clear(level.left_hand);
    })
}

fn main() {
    let _ = (build(), path!(Level, gate.hinge));
}
