//! `Skinned` against vertices that the `gltf` crate reads and that are skinned one by one.

use std::path::Path;

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use tree_core::glam::{Mat4, Quat, Vec3, Vec4};
use tree_core::gltf::{Instance, Model, Skinned};
use tree_core::live::{Live, MapIds, Merge};
use tree_core::spatial::{Aabb, Spatial, Transform};
use tree_core::{Builder, NodeId, Result, Tree, model, scene};

use crate::real_files::sample;

const FIGURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/assets/figure.gltf");

#[derive(Clone, Debug, Default, MapIds, Merge, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) transform: Transform,
    pub(crate) bounds: Option<Aabb>,
    pub(crate) skinned: Option<Skinned>,
}

impl Spatial for Part {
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

#[model("../examples/assets/figure.gltf")]
fn Figure(node: &tree_core::gltf::Node) -> Part {
    Part { transform: node.transform, ..Part::default() }
}

pub(crate) fn mounted(model: &Model) -> (Tree<Transform>, Instance) {
    let mut instance = Instance::default();
    let mut tree =
        scene!({ mount(model.prefab(|it| it.transform).report(&mut instance)) }).unwrap();
    tree.update_transforms();
    (tree, instance)
}

pub(crate) fn skins(model: &Model, instance: &Instance) -> Vec<Skinned> {
    model.nodes().iter().filter_map(|node| instance.skinned(model, node.index)).collect()
}

/// Returns the box around the vertices of `node`, by the formula of the glTF specification.
fn brute_force(
    node: &gltf::Node<'_>,
    buffers: &[gltf::buffer::Data],
    world: impl Fn(usize) -> Mat4,
) -> (Aabb, Vec<Mat4>) {
    let (skin, data) =
        (node.skin().unwrap(), |it: gltf::Buffer<'_>| Some(&buffers[it.index()][..]));
    let inverse_binds = skin.reader(data).read_inverse_bind_matrices().unwrap();
    let matrix =
        |(joint, bind): (gltf::Node<'_>, _)| world(joint.index()) * Mat4::from_cols_array_2d(&bind);
    let matrices: Vec<_> = skin.joints().zip(inverse_binds).map(matrix).collect();
    let mut all = Aabb { min: Vec3::MAX, max: Vec3::MIN };
    for primitive in node.mesh().unwrap().primitives() {
        let reader = primitive.reader(data);
        let (joints, weights) = (reader.read_joints(0).unwrap(), reader.read_weights(0).unwrap());
        for ((at, joints), weights) in
            reader.read_positions().unwrap().zip(joints.into_u16()).zip(weights.into_f32())
        {
            let part = |n: usize| {
                matrices[usize::from(joints[n])] * Vec3::from(at).extend(1.0) * weights[n]
            };
            let point = (0..4).map(part).sum::<Vec4>().truncate();
            all = all.union(Aabb { min: point, max: point });
        }
    }
    (all, matrices)
}

/// Checks each skinned node in the file's pose and in 100 others. Returns their boxes in the first.
fn check(path: &Path) -> Vec<(usize, Aabb)> {
    let (model, gltf::Gltf { document, blob }) =
        (Model::open(path).unwrap(), gltf::Gltf::open(path).unwrap());
    let buffers = gltf::import_buffers(&document, path.parent(), blob).unwrap();
    let ((mut tree, instance), mut rng, mut first) =
        (mounted(&model), Rng::with_seed(15), Vec::new());
    for pose in 0..=100 {
        for node in document.nodes().filter(|node| node.skin().is_some()) {
            let world = |index| tree[instance.id(index).unwrap()].world();
            let (exact, matrices) = brute_force(&node, &buffers, |index| world(index).into());
            let skinned = instance.skinned(&model, node.index()).unwrap();
            let (bounds, local) = (skinned.bounds(&tree), skinned.local_bounds(&tree));
            for bounds in [bounds, local.transformed(world(node.index()))] {
                assert!(
                    bounds.size().is_finite() && bounds.union(exact) == bounds,
                    "{pose}: {bounds:?}, {exact:?}"
                );
            }
            let ours: Vec<_> = skinned.joint_matrices(&tree).map(Mat4::from).collect();
            assert!(
                ours.len() == matrices.len()
                    && ours.iter().zip(&matrices).all(|(a, b)| a.abs_diff_eq(*b, 0.01))
            );
            if pose == 0 {
                let ratio = bounds.size().length() / exact.size().length();
                println!("{}, node {}: {ratio:.3}", path.display(), node.index());
                assert!(ratio <= 1.5);
                first.push((node.index(), exact));
            }
        }
        let mut random = || Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0));
        for node in model.nodes() {
            let own = &mut tree[instance.id(node.index).unwrap()];
            own.rotation = Quat::from_scaled_axis(random() * 2.0);
            own.scale = node.transform.scale * (1.0 + random() * 0.2);
            own.translation = node.transform.translation * (1.0 + random() * 0.5);
        }
        tree["root"].translation = random() * 1000.0;
        tree.update_transforms();
    }
    first
}

#[track_caller]
fn assert_has(boxes: &[(usize, Aabb)], node: usize, min: [f32; 3], max: [f32; 3]) {
    let found = boxes.iter().find(|it| it.0 == node).unwrap().1;
    assert!(
        found.min.abs_diff_eq(min.into(), 1e-3) && found.max.abs_diff_eq(max.into(), 1e-3),
        "{found:?}"
    );
}

#[test]
fn the_bounds_hold_every_vertex_of_the_figure() {
    assert_has(&check(FIGURE.as_ref()), 12, [-0.365, 0.0, -0.14], [0.365, 1.84, 0.14]);
}

#[test]
fn a_rig_in_centimetres_has_a_box_in_metres() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("gltf/centimetres.gltf");
    assert_has(&check(&path), 3, [-0.4, 0.0, 0.0], [0.4, 1.8, 0.1]);
    let model = Model::open(path).unwrap();
    let (mut tree, instance) = mounted(&model);
    tree["Armature.Hips.Head"].translation.y = 200.0;
    tree.update_transforms();
    assert_has(
        &[(3, skins(&model, &instance)[0].bounds(&tree))],
        3,
        [-0.4, 0.0, 0.0],
        [0.4, 2.3, 0.1],
    );
}

#[test]
#[ignore = "needs GLTF_SAMPLES"]
fn the_bounds_hold_every_vertex_of_the_knight_and_the_fox() {
    assert_has(
        &check(&sample("Fox/Fox.glb")),
        1,
        [-12.593, -0.122, -88.095],
        [12.593, 78.907, 66.625],
    );
    let knight = check(&sample("Knight/Knight.glb"));
    assert_has(&knight, 52, [-0.402, 0.376, -0.386], [0.402, 1.293, 0.366]);
    assert_has(&knight, 53, [-0.543, 1.216, -0.485], [0.543, 2.315, 0.532]);
}

/// A figure whose top node holds its skin.
fn character(b: &mut Builder<Part>) -> Result<()> {
    let mut instance = Instance::default();
    b.mount(Figure().report(&mut instance))?;
    b.value_mut().skinned = instance.skinned(Figure::model(), 12);
    Ok(())
}

/// Moves a character, and returns the middle of its box.
fn x_after_move(tree: &mut Tree<Part>, top: NodeId, x: f32) -> f32 {
    tree[top].transform.translation.x = x;
    tree.update_transforms();
    tree[top].skinned.as_ref().unwrap().bounds(tree).center().x.round()
}

#[test]
fn a_character_can_be_reloaded_pasted_and_saved() -> Result<()> {
    let (mut tree, mut live) = (
        scene!({
            create();
            create(hero)
        })?,
        Live::new(),
    );
    live.apply(&mut tree, "hero", character)?;
    assert!(live.apply(&mut tree, "hero", character)?.is_empty());
    let hero = tree.find("hero")?;
    let twin = tree.edit(|editor| editor.duplicate(hero))?;
    let json: Tree<Part> = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
    let binary = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
    for mut tree in [tree, json, binary] {
        assert_eq!(
            [x_after_move(&mut tree, hero, 5.0), x_after_move(&mut tree, twin, -9.0)]
                .map(|x| x.to_string()),
            ["5", "-9"]
        );
    }
    Ok(())
}

#[test]
fn a_saved_skin_keeps_opening() {
    let text = include_str!("../saved/skinned-1.json");
    let (instance, skinned): (Instance, Skinned) = serde_json::from_str(text).unwrap();
    let model = Model::from_slice(include_bytes!("centimetres.gltf")).unwrap();
    assert_eq!(instance, mounted(&model).1);
    assert_eq!(Some(skinned), instance.skinned(&model, 3));
}

#[test]
fn a_joint_that_is_gone_follows_the_first() -> Result<()> {
    let (mut tree, instance) = mounted(Figure::model());
    let skinned = &skins(Figure::model(), &instance)[0];
    tree["root"].translation.x = 7.0;
    tree.build(|b| b.delete(instance.id(6).unwrap()))?;
    tree.update_transforms();
    assert_eq!(
        skinned.joint_matrices(&tree).filter(|it| (it.translation.x - 7.0).abs() < 1e-5).count(),
        11
    );
    assert!((skinned.bounds(&tree).min.x - 6.635).abs() < 1e-3);
    tree["root"].scale = Vec3::ZERO;
    tree.update_transforms();
    assert_eq!(skinned.local_bounds(&tree), Aabb::UNBOUNDED);
    Ok(())
}
