//! 500 torches, whose sparks spawn, drift and expire. No spark has a name, and nothing keeps its id.

use fastrand::Rng;
use tree_core::glam::Vec3;
use tree_core::{Prefab, Result, Tree, prefab, scene};

const TORCHES: u16 = 500;
const FRAME: f32 = 1.0 / 60.0;

#[derive(Default)]
struct Node {
    /// Relative to the parent.
    position: Vec3,
    world: Vec3,
    spark: Option<Spark>,
}

struct Spark {
    velocity: Vec3,
    seconds_left: f32,
}

fn at(position: Vec3) -> Node {
    Node { position, ..Node::default() }
}

fn spark(rng: &mut Rng) -> Node {
    let velocity = Vec3::new(rng.f32() - 0.5, 1.0 + rng.f32(), rng.f32() - 0.5);
    Node { spark: Some(Spark { velocity, seconds_left: 0.5 + rng.f32() }), ..Node::default() }
}

#[prefab]
fn Torch() -> impl Prefab<Node> {
    create(_ = at(Vec3::Y), { create(flame = at(Vec3::Y * 0.5)) });
}

#[prefab]
fn Avenue() -> impl Prefab<Node> {
    create(torches, {
        for id in 0..TORCHES {
            create([id] = at(Vec3::X * f32::from(id)), { mount(Torch()) });
        }
    });
}

/// Plays one frame, and gives the number of sparks that were born.
fn frame(tree: &mut Tree<Node>, rng: &mut Rng) -> Result<usize> {
    let mut born = 0;
    scene!(tree as Avenue, {
        for id in 0..TORCHES {
            if rng.u8(..3) == 0 {
                with(torches[id].flame, { create(_ = spark(rng)) });
                born += 1;
            }
        }
    })?;
    tree.retain("torches", |_, node| {
        node.spark.as_mut().is_none_or(|spark| {
            node.position += spark.velocity * FRAME;
            spark.seconds_left -= FRAME;
            spark.seconds_left > 0.0
        })
    })?;
    tree.propagate(|parent, child| child.world = parent.world + child.position);
    Ok(born)
}

fn main() -> Result<()> {
    let (mut tree, mut rng) = (scene!({ mount(Avenue()) })?, Rng::with_seed(1));
    println!("second   born  expired  alive  highest");
    for second in 1..=5 {
        let before = tree.len();
        let born = (0..60).map(|_| frame(&mut tree, &mut rng)).sum::<Result<usize>>()?;
        let sparks = || tree.iter().filter(|(_, node)| node.spark.is_some());
        let highest = sparks().map(|(_, node)| node.world.y).fold(0.0, f32::max);
        let (expired, alive) = (before + born - tree.len(), sparks().count());
        println!("{second:6} {born:6} {expired:8} {alive:6} {highest:6.1} m");
    }
    let label = |_, node: &Node| format!("at {:.1}", node.world);
    println!(
        "\n{}",
        tree.outline().subtree(tree.find("torches[7]")?).labels(label).max_children(4)
    );
    Ok(())
}
