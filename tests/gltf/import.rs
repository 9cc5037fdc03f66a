use serde_json::json;
use tree_core::glam::Vec3;
use tree_core::gltf::{Instance, Model, Node};
use tree_core::spatial::Aabb;
use tree_core::{ErrorKind, Prefab, Result, Tree, scene};
use tree_tests::{kind, layout, message, values};

use crate::{file, glb, model};

fn index(node: &Node) -> usize {
    node.index
}

fn mounted(prefab: impl Prefab<usize>) -> Result<Tree<usize>> {
    scene!({ mount(prefab) })
}

#[test]
fn the_scene_is_the_chosen_one_or_the_default_or_the_first_or_all_tops() -> Result<()> {
    let nodes = json!([{}, {"children": [0]}, {}]);
    let scenes = json!([{"nodes": [2]}, {"nodes": [2, 1]}, {"name": "empty"}]);
    let with_default = model(json!({"nodes": nodes, "scenes": scenes, "scene": 1}))?;
    assert_eq!(values(&mounted(with_default.prefab(index))?), [2, 1, 0]);
    assert_eq!(values(&mounted(with_default.prefab(index).scene(0))?), [2]);
    assert_eq!(mounted(with_default.prefab(index).scene(2))?.len(), 1);
    assert_eq!(kind(mounted(with_default.prefab(index).scene(3))), ErrorKind::NotFound);
    let first = model(json!({"nodes": nodes, "scenes": scenes}))?;
    assert_eq!(values(&mounted(first.prefab(index))?), [2]);
    assert_eq!(values(&mounted(model(json!({"nodes": nodes}))?.prefab(index))?), [1, 0, 2]);
    Ok(())
}

#[test]
fn a_node_that_a_scene_lists_twice_or_with_its_ancestor_comes_in_once() -> Result<()> {
    let nodes = json!([{"children": [1]}, {"children": [2]}, {}]);
    let model = model(json!({"nodes": nodes, "scenes": [{"nodes": [2, 0, 0]}]}))?;
    assert_eq!(layout(&mounted(model.prefab(index))?), "_(_(_))");
    Ok(())
}

#[test]
fn a_repeated_name_stays_with_its_first_node_and_the_others_are_reported() -> Result<()> {
    let model = model(json!({"nodes": [
        {"children": [1]},
        {"name": "wheel", "children": [2]},
        {"name": "wheel"},
        {"name": "wheel", "children": [4, 5, 6]},
        {"name": "bolt"},
        {"name": ""},
        {"name": "x".repeat(65_536)},
        {"name": "bolt"},
    ]}))?;
    let mut instance = Instance::default();
    let mut tree = mounted(model.prefab(index).report(&mut instance))?;
    assert_eq!(layout(&tree), "_(wheel(wheel)) _(bolt _ _) _");
    assert_eq!(instance.lost_names(), [3, 6, 7]);
    assert!((0..8).all(|index| tree[instance.id(index).unwrap()] == index));
    assert_eq!(instance.id(8), None);

    assert_eq!(kind(scene!(tree, { mount(model.prefab(index)) })), ErrorKind::DuplicateName);
    scene!(tree, { anonymous({ mount(model.prefab(index)) }) })?;
    assert_eq!(tree.len(), 17);
    Ok(())
}

#[test]
fn slots_name_only_what_they_list() -> Result<()> {
    let model = model(json!({"nodes": [{"name": "arm", "children": [1]}, {"name": "hand.r"}]}))?;
    assert_eq!(layout(&mounted(model.prefab(index).slots(["hand.r"]))?), "_(hand.r)");
    assert_eq!(
        layout(&mounted(model.prefab(index).slots(["arm"]).slots(["hand.r"]))?),
        "arm(hand.r)"
    );
    assert_eq!(
        message(mounted(model.prefab(index).slots(["hand_r"]))),
        "the model's scene has no node `hand_r`; did you mean `hand.r`?"
    );
    Ok(())
}

#[test]
fn a_node_has_its_mesh_skin_bounds_and_extras() -> Result<()> {
    let accessor = |min, max| json!({"componentType": 5126, "count": 3, "type": "VEC3", "min": min, "max": max});
    let quantised = json!({"componentType": 5122, "normalized": true, "count": 3, "type": "VEC3",
        "min": [0, -32767, 0], "max": [0, 0, 0]});
    let json = file(json!({
        "nodes": [{"mesh": 0, "skin": 0, "extras": {"hp": 3}}, {"camera": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 1}}]}],
        "accessors": [accessor([0, 0, 0], [1, 2, 3]), quantised],
        "skins": [{"joints": [1]}],
        "cameras": [{}],
        "materials": "only the hierarchy is read",
    }));
    for bytes in [glb(2, &json), [b"\xEF\xBB\xBF", &json[..]].concat(), json] {
        let model = Model::from_slice(&bytes)?;
        let [body, eye] = model.nodes() else { panic!("not two nodes") };
        assert_eq!((body.mesh, body.skin, eye.camera), (Some(0), Some(0), Some(0)));
        assert_eq!(
            body.vertex_bounds,
            Some(Aabb { min: Vec3::NEG_Y, max: Vec3::new(1.0, 2.0, 3.0) })
        );
        assert_eq!((body.extras.as_deref(), eye.vertex_bounds), (Some(r#"{"hp":3}"#), None));
        assert_eq!(model.skins()[0].joints, [1]);
    }
    Ok(())
}

#[test]
fn a_chain_100_000_deep_loads() -> Result<()> {
    let link = |next| json!({"name": "link", "children": [next], "translation": [1, 0, 0]});
    let nodes: Vec<_> = (1..100_000).map(link).chain([json!({"name": "tip"})]).collect();
    let model = model(json!({"nodes": nodes}))?;
    let mut tree = scene!({
        create(named, { mount(model.prefab(|node| node.transform)) });
        create(rope, { mount(model.prefab(|node| node.transform).slots(["tip"])) });
    })?;
    tree.update_transforms();
    assert_eq!(tree.len(), 200_003);
    assert_eq!(tree["rope.tip"].world().transform_point3(Vec3::ZERO), Vec3::X * 99_999.0);
    Ok(())
}

#[test]
fn an_integer_may_be_written_as_a_decimal() -> Result<()> {
    let nodes = json!([{"children": [1.0], "translation": [5_000_000_000_u64, 2.0, -3]}, {}]);
    let model = model(json!({"nodes": nodes, "scene": 0.0, "scenes": [{"nodes": [0e0]}]}))?;
    assert_eq!(values(&mounted(model.prefab(index))?), [0, 1]);
    assert_eq!(model.nodes()[0].transform.translation, Vec3::new(5e9, 2.0, -3.0));
    Ok(())
}
