// `ui.rs` puts the figure where this finds it from the crate that `trybuild` makes.

use tree_core::{gltf::Node, model, path};

#[model("../../../tmp/figure.gltf", slots(haed, hand = "hand.r", again = "hand.r"))]
fn Slots(_: &Node) {}

#[model("../../../tmp/figrue.gltf")]
fn Missing(_: &Node) {}

#[model("Cargo.toml")]
fn Broken(_: &Node) {}

#[model("../../../tmp/figure.gltf", scene = 1)]
fn Scene(_: &Node) {}

#[model("../../../tmp/figure.gltf", slots(hand.r))]
fn Dotted(_: &Node) {}

#[model("../../../tmp/figure.gltf")]
fn NoNode() {}

#[model("../../../tmp/figure.gltf", slots(head, "hand.r", spine))]
fn Figure(_: &Node) {}

fn main() {
    let _ = path!(Missing, anything.at.all);
    let _ = (path!(Figure, head), path!(Figure, spine.hand.r));
}
