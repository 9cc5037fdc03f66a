//! The tree's share of a frame, for 500 characters of which the 25 in view are posed.
//!
//! `characters MODEL` takes a skinned model.

use std::hint::black_box;

use tree_benches::{compare, heading, take_turns, timed};
use tree_core::glam::{Mat4, Quat, Vec3};
use tree_core::gltf::{Instance, Model, Skinned};
use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
use tree_core::{Tree, scene};

const POSED: usize = 25;
const FRAMES: u32 = 100;

#[derive(Clone, Default)]
struct Node {
    transform: Transform,
    bounds: Option<Aabb>,
}

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }

    fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }
}

fn update_boxes(tree: &mut Tree<Node>, posed: &[Vec<Skinned>]) {
    tree.update_transforms();
    for skinned in posed.iter().flatten() {
        tree[skinned.node()].bounds = Some(skinned.local_bounds(tree));
    }
}

/// Returns the seconds of a mean frame. Writing the pose is the engine's work, and is not timed.
fn frames(tree: &mut Tree<Node>, posed: &[Vec<Skinned>], camera: &Frustum, is_full: bool) -> f64 {
    let (mut seconds, mut matrices) = (0.0, Vec::new());
    for frame in 0..FRAMES {
        for &joint in posed.iter().flat_map(|meshes| meshes[0].joints()) {
            tree[joint].transform.rotation = Quat::from_rotation_x(frame as f32 * 0.001);
        }
        let work = || {
            if is_full {
                black_box(&mut tree["root"]);
            }
            update_boxes(tree, posed);
            if is_full {
                tree.update_bounds()
            } else {
                tree.update_spatial()
            }
            matrices.clear();
            posed.iter().flatten().for_each(|it| matrices.extend(it.joint_matrices(tree)));
            tree.visible(camera).count()
        };
        seconds += timed(work).0;
    }
    seconds / f64::from(FRAMES)
}

fn main() -> tree_core::Result<()> {
    let model = Model::open(std::env::args_os().nth(1).expect("the path of a model"))?;
    let mut instances = vec![Instance::default(); 500];
    let mut tree = scene!({
        for (number, instance) in instances.iter_mut().enumerate() {
            let transform = Transform::from_xyz(number as f32 * 10.0, 0.0, 0.0);
            let rig = model.prefab(|it| Node { transform: it.transform, bounds: it.cull_bounds });
            create([number] = Node { transform, bounds: None }, { mount(rig.report(instance)) });
        }
    })?;
    let meshes =
        |it: &Instance| (0..model.nodes().len()).filter_map(|at| it.skinned(&model, at)).collect();
    let all: Vec<Vec<_>> = instances.iter().map(meshes).collect();
    update_boxes(&mut tree, &all);
    tree.update_spatial();
    let camera = Frustum::from_view_projection_gl(Mat4::from_scale(Vec3::splat(1.0 / 245.0)));
    let meshes = model.nodes().iter().filter(|node| node.mesh.is_some()).count();
    assert_eq!(tree.visible(&camera).count(), POSED * meshes);

    let (mut other, posed) = (tree.clone(), &all[..POSED]);
    let [partial, full] = take_turns(
        15,
        [&mut || frames(&mut tree, posed, &camera, false), &mut || {
            frames(&mut other, posed, &camera, true)
        }],
    );
    heading("`update_spatial`", "full passes");
    compare("updates, skinned boxes, joint matrices and culling", &partial, &full);
    Ok(())
}
