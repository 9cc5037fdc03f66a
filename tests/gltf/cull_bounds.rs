//! `cull_bounds` holds all that a node can draw.

use serde_json::{Value, json};
use tree_core::glam::{Mat4, Vec3};
use tree_core::scene;
use tree_core::spatial::{Aabb, Frustum};

use crate::model;
use crate::skinning::Part;

/// Returns the box of a cube from −1 to 1, with more properties on its node and its mesh.
fn cull_bounds(mut node: Value, weights: &Value, targets: &Value) -> Aabb {
    node["mesh"] = json!(0);
    let model = model(json!({
        "nodes": [node, {}], "skins": [{"joints": [1]}],
        "meshes": [{"weights": weights, "primitives": [{"attributes": {"POSITION": 0}, "targets": targets}]}],
        "accessors": [
            {"min": [-1, -1, -1], "max": [1, 1, 1]},
            {"min": [0, 0, -20], "max": [0, 3, -10]},
            {"min": [-2, 1, 1], "max": [1, 1, 3]},
            {},
        ],
    }));
    let nodes = model.unwrap().nodes().to_vec();
    assert_eq!((nodes[0].vertex_bounds.unwrap().max, nodes[1].cull_bounds), (Vec3::ONE, None));
    nodes[0].cull_bounds.unwrap()
}

fn between(min: [i16; 3], max: [i16; 3]) -> Aabb {
    Aabb { min: min.map(f32::from).into(), max: max.map(f32::from).into() }
}

#[test]
fn it_covers_morph_targets_from_zero_to_one_and_at_the_files_weights() {
    let (none, one) = (json!(null), json!([{"POSITION": 1}]));
    assert_eq!(cull_bounds(json!({}), &none, &one), between([-1, -1, -21], [1, 4, 1]));
    assert_eq!(cull_bounds(json!({}), &json!([2]), &one), between([-1, -1, -41], [1, 7, 1]));
    assert_eq!(
        cull_bounds(json!({"weights": [-1]}), &none, &one),
        between([-1, -4, -21], [1, 4, 21])
    );
    let two = json!([{"POSITION": 1}, {"NORMAL": 3}, {"POSITION": 2}]);
    assert_eq!(cull_bounds(json!({}), &none, &two), between([-3, -1, -21], [2, 5, 4]));
    assert_eq!(cull_bounds(json!({}), &none, &json!([{"POSITION": 3}])), Aabb::UNBOUNDED);
}

#[test]
fn it_covers_every_instance() {
    let instanced = |attributes: Value| {
        let node = json!({"extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
        cull_bounds(node, &json!(null), &json!(null))
    };
    assert_eq!(instanced(json!({"TRANSLATION": 1})), between([-1, -1, -21], [1, 4, -9]));
    assert_eq!(instanced(json!({"SCALE": 2})), between([-2, -1, -3], [2, 1, 3]));
    let turned = instanced(json!({"SCALE": 2, "ROTATION": 3, "TRANSLATION": 1}));
    assert!(turned.max.abs_diff_eq(Vec3::new(0.0, 3.0, -10.0) + 14.0_f32.sqrt(), 1e-5));
    assert_eq!(instanced(json!({"TRANSLATION": 3})), Aabb::UNBOUNDED);
}

#[test]
fn a_skinned_mesh_is_never_culled_by_the_transform_of_its_node() {
    let bounds = cull_bounds(json!({"skin": 0}), &json!(null), &json!(null));
    assert_eq!(bounds, Aabb::UNBOUNDED);
    for scale in [0.0, 0.01, 1.0] {
        let mut part = Part { bounds: Some(bounds), ..Part::default() };
        (part.transform.translation.x, part.transform.scale) = (500.0, Vec3::splat(scale));
        let mut tree = scene!({ create(_ = part) }).unwrap();
        tree.update_spatial();
        assert_eq!(tree.visible(&Frustum::from_view_projection(Mat4::IDENTITY)).count(), 1);
    }
}
