//! Culls 200,000 nodes with a tenth in view: 10,000 objects of 20 parts, on a plain round the camera.

use tree_benches::{compare, heading, take_turns, timed};
use tree_core::glam::Vec3;
use tree_core::glam::camera::rh::proj::directx::perspective;
use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
use tree_core::{Result, scene};

#[derive(Default)]
struct Node(Transform, Option<Aabb>);

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.0
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.0
    }

    fn bounds(&self) -> Option<Aabb> {
        self.1
    }
}

fn cube(x: f32, y: f32, z: f32) -> Node {
    Node(Transform::from_xyz(x, y, z), Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE)))
}

fn main() -> Result<()> {
    let frustum = Frustum::from_view_projection(perspective(0.76, 1.0, 0.1, 1000.0));
    heading("`visible`", "testing every node");
    for (title, side) in [("objects directly under the root", 1), ("objects in 100 cells", 10)] {
        let mut rng = fastrand::Rng::with_seed(1);
        let width = 1000.0 / side as f32;
        let mut tree = scene!({
            for cell in 0..side * side {
                let [x, z] = [cell % side, cell / side].map(|at| at as f32 * width - 500.0);
                create(_ = Node(Transform::from_xyz(x, 0.0, z), None), {
                    for _ in 0..10_000 / (side * side) {
                        create(_ = cube(rng.f32() * width, 0.0, rng.f32() * width), {
                            for _ in 1..20 {
                                create(_ = cube(rng.f32(), rng.f32(), rng.f32()));
                            }
                        });
                    }
                });
            }
        })?;
        tree.update_transforms();
        tree.update_bounds();
        let culled = || tree.visible(&frustum).count();
        let in_view = |node: &Node| {
            node.1.is_some_and(|bounds| frustum.intersects(bounds.transformed(node.0.world())))
        };
        let tested = || tree.iter().filter(|(_, node)| in_view(node)).count();
        assert_eq!(culled(), tested());
        let [fast, slow] = take_turns(31, [&mut || timed(culled).0, &mut || timed(tested).0]);
        compare(&format!("{title}, {} nodes in view", culled()), &fast, &slow);
        let [update] = take_turns(31, [&mut || timed(|| tree.update_bounds()).0]);
        compare("`update_bounds`, when something has moved", &update, &slow);
    }
    Ok(())
}
