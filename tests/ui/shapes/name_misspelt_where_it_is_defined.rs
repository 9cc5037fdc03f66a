use tree_core::{Prefab, gltf, model, path, prefab, shape};

#[prefab]
fn Well() -> impl Prefab<u32> {
    create(bukcet);
}

#[shape]
struct Level {
    gaet: (),
}

#[model("../../../tmp/figure.gltf", slots(hnad = "hand.r"))]
fn Figure(_: &gltf::Node) {}

fn main() {
    let _ = path!(Well, bucket);
    let _ = path!(Level, gate);
    let _ = path!(Figure, hand);
}
