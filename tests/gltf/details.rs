//! Cameras, lights, extensions and other details, and values in them that are wrong.

use serde_json::json;
use tree_core::Result;
use tree_core::glam::{Quat, Vec3};
use tree_core::gltf::{LightKind, Model, Projection};

use crate::model;

#[test]
fn a_model_has_its_cameras_lights_and_extensions() -> Result<()> {
    let lights = json!([{"type": "spot", "name": "lamp", "color": [1, 0.5, 0], "range": 9, "spot": {"innerConeAngle": 0.25}}, {"type": "point"}]);
    let model = model(json!({
        "scene": 1, "scenes": [{}, {}],
        "extensions": {"KHR_lights_punctual": {"lights": lights}},
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}},
            {"type": "orthographic", "name": "map", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 8}},
        ],
        "meshes": [{"name": "face", "primitives": [], "weights": [0.5]}, {"primitives": []}],
        "nodes": [
            {"extensions": {"KHR_lights_punctual": {"light": 1}}, "mesh": 0},
            {"extensions": {"KHR_node_visibility": {"visible": false}}, "mesh": 0, "weights": [1]},
        ],
    }))?;
    let [first, second] = model.nodes() else { panic!() };
    assert_eq!((first.light, first.is_visible, &*first.morph_weights), (Some(1), true, &[0.5][..]));
    assert_eq!(
        (second.light, second.is_visible, &*second.morph_weights),
        (None, false, &[1.0][..])
    );
    assert_eq!(first.extensions.as_deref(), Some(r#"{"KHR_lights_punctual":{"light":1}}"#));
    assert!(model.extensions().unwrap().contains("lamp"));
    assert_eq!(
        (model.default_scene(), model.mesh_names()),
        (Some(1), &[Some("face".into()), None][..])
    );
    let projections: Vec<_> = model.cameras().iter().map(|it| it.projection.unwrap()).collect();
    assert_eq!(
        projections,
        [
            Projection::Perspective { y_fov: 0.5, aspect_ratio: None, near: 0.25, far: None },
            Projection::Orthographic { x_mag: 2.0, y_mag: 1.0, near: 0.0, far: 8.0 },
        ]
    );
    let [spot, point] = model.lights() else { panic!() };
    let cone =
        LightKind::Spot { inner_cone_angle: 0.25, outer_cone_angle: std::f32::consts::FRAC_PI_4 };
    assert_eq!((spot.kind, spot.color, spot.range), (Some(cone), [1.0, 0.5, 0.0], Some(9.0)));
    assert_eq!((point.kind, point.color, point.intensity), (Some(LightKind::Point), [1.0; 3], 1.0));
    Ok(())
}

/// Each `?` is a property that the hierarchy does not need.
const OPTIONAL: &str = r#"{"asset": {"version": "2.0", "generator": ?}, "\ud800": ?, "buffers": ?, "buffers": [?],
    "bufferViews": [?, {"buffer": ?, "byteOffset": ?}], "animations": ?, "materials": ?,
    "extensions": ?, "extensions": {"KHR_lights_punctual": {"lights": [?, {"type": ?, "color": ?}]}},
    "cameras": [?, {"name": ?, "type": "perspective", "perspective": {"yfov": ?}}],
    "skins": [{"joints": [0], "inverseBindMatrices": ?, "skeleton": ?}],
    "accessors": [{"min": [-1, -1, -1], "max": [1, 1, 1], "count": ?, "byteOffset": ?, "sparse": {"extras": ?}}, ?],
    "meshes": [{"name": ?, "weights": ?, "primitives": [{"extras": ?, "material": ?, "indices": ?,
        "attributes": {"POSITION": 0, "JOINTS_0": ?}, "targets": [?, {"POSITION": ?, "NORMAL": ?}]}]}, ?],
    "nodes": [{"mesh": 0, "weights": ?, "\udc00": ?, "extensions": {"KHR_lights_punctual": {"light": ?},
        "KHR_node_visibility": {"visible": ?}, "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": ?}}}},
        {"mesh": 0, "skin": 0, "extensions": ?}]}"#;

#[test]
fn a_bad_value_in_an_optional_property_counts_as_absent() -> Result<()> {
    let deep = "[".repeat(500) + &"]".repeat(500);
    for bad in
        ["-1", "4294967297", "1e999", "null", r#""text""#, r#""\ud800""#, "[{}]", "{}", &deep]
    {
        let model = Model::from_slice(OPTIONAL.replace('?', bad).as_bytes())?;
        let node = &model.nodes()[0];
        assert_eq!(
            (node.light, node.is_visible, node.morph_weights.len()),
            (None, true, 0),
            "{bad}"
        );
        assert_eq!(
            (node.cull_bounds, node.vertex_bounds.unwrap().max),
            (node.vertex_bounds, Vec3::ONE),
            "{bad}"
        );
        assert!(model.cameras().iter().all(|camera| camera.projection.is_none()), "{bad}");
    }
    Ok(())
}

#[test]
fn a_rotation_is_normalised() -> Result<()> {
    let quarter = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    for (size, expected) in
        [(0.707, quarter), (1e200, quarter), (1e-200, quarter), (0.0, Quat::IDENTITY)]
    {
        let model = model(json!({"nodes": [{"rotation": [0, size, 0, size]}]}))?;
        assert!(model.nodes()[0].transform.rotation.abs_diff_eq(expected, 1e-6), "{size}");
    }
    Ok(())
}

#[test]
fn the_lowest_normalised_integer_is_minus_one() -> Result<()> {
    for (code, lowest) in [(5120, -128), (5122, -32768)] {
        let model = model(json!({
            "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"componentType": code, "normalized": true, "min": vec![lowest; 3], "max": [0, 0, 0]}],
        }))?;
        assert_eq!(model.nodes()[0].vertex_bounds.unwrap().min, Vec3::NEG_ONE);
    }
    Ok(())
}
