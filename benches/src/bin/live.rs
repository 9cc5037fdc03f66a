//! Applies a changed source of 100,000 nodes through a `Live`, beside a plain mount of that source.

use std::ops::RangeBounds;

use tree_benches::{compare, heading, heap, take_turns, timed};
use tree_core::live::{Live, MapIds, Merge};
use tree_core::spatial::Transform;
use tree_core::{NodeId, Prefab, Tree, prefab, scene};

const NODES: u32 = 100_000;

#[derive(Clone, Default, MapIds, Merge)]
struct Node {
    transform: Transform,
    mesh: u32,
    target: Option<NodeId>,
}

fn node(mesh: u32) -> Node {
    Node { transform: Transform::from_xyz(mesh as f32, 0.0, 0.0), mesh, target: None }
}

/// NPCs of 20 nodes, three of them named. The second version differs in one value.
#[prefab]
fn Town(is_changed: bool) -> impl Prefab<Node> {
    for id in 0..NODES / 20 {
        create([id] = node(id), {
            for limb in 0..4 {
                create(_ = node(limb), {
                    for part in 0..3 {
                        create(_ = node(part))
                    }
                });
            }
            create(_ = node(u32::from(is_changed && id == 777)), {
                create(left_hand);
                create(right_hand);
            });
        });
    }
}

#[prefab]
fn Siblings(meshes: impl Iterator<Item = u32>) -> impl Prefab<Node> {
    for mesh in meshes {
        create(_ = node(mesh));
    }
}

#[prefab]
fn Rows(keys: impl Iterator<Item = u32>) -> impl Prefab<Node> {
    for key in keys {
        create([key] = node(key));
    }
}

/// `source` gives the first version for `false`. `changes` is how many nodes the report must list.
fn row<P: Prefab<Node>>(work: &str, changes: impl RangeBounds<usize>, source: impl Fn(bool) -> P) {
    let mut mount = || timed(|| scene!({ mount(source(true)) }).unwrap()).0;
    let mut apply =
        || {
            let (mut tree, mut live) = (Tree::new(), Live::new());
            live.apply(&mut tree, "root", source(false)).unwrap();
            let (seconds, report) = timed(|| live.apply(&mut tree, "root", source(true)).unwrap());
            assert!(changes.contains(
                &(report.updated().len() + report.created().len() + report.moved().len())
            ));
            seconds
        };
    let [mounted, applied] = take_turns(15, [&mut mount, &mut apply]);
    compare(work, &mounted, &applied);
}

fn main() {
    heading("a mount", "`apply`");
    row("100,000 nodes, one value changed", 1..=1, Town);
    row("100,000 anonymous siblings, one inserted at the front", 1..=1, |is_changed| {
        Siblings(u32::from(!is_changed)..=NODES)
    });
    for (work, count) in [("10,000", NODES / 10), ("100,000", NODES)] {
        row(
            &format!("{work} anonymous siblings, reversed"),
            count as usize - 1..count as usize,
            |is_changed| {
                Siblings((0..count).map(move |at| if is_changed { count - 1 - at } else { at }))
            },
        );
    }
    for (work, count) in [("20,000", 20_000), ("200,000", 200_000)] {
        let mut orders = [(); 2].map(|()| Vec::from_iter(0..count));
        fastrand::Rng::with_seed(0).shuffle(&mut orders[1]);
        let (order, changes) = (
            |is_changed| orders[usize::from(is_changed)].iter().copied(),
            count as usize * 9 / 10..,
        );
        row(&format!("{work} anonymous rows, shuffled"), changes.clone(), |it| Siblings(order(it)));
        row(&format!("{work} named rows, shuffled"), changes, |it| Rows(order(it)));
    }

    let start = heap::bytes();
    let _mounted = scene!({ mount(Town(false)) }).unwrap();
    let (plain, mut tree, mut live) = (heap::bytes() - start, Tree::new(), Live::new());
    live.apply(&mut tree, "root", Town(false)).unwrap();
    let bytes = (heap::bytes() - start - 2.0 * plain) / f64::from(NODES);
    println!(
        "\nA `Live` takes {bytes:.0} bytes for each node, of which {} are its value.",
        size_of::<Node>()
    );
}
