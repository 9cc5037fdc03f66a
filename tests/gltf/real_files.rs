//! Real models, against parents, order and world matrices that three.js computed.
//!
//! The files are not in the repository, so these tests are ignored. `GLTF_SAMPLES` names their folder,
//! in which each model that should load has a `<file>.expected.json` beside it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tree_core::glam::Mat4;
use tree_core::gltf::{Instance, Model, Node};
use tree_core::spatial::Transform;
use tree_core::{Result, Tree, path, scene};
use tree_tests::layout;

#[derive(Deserialize)]
struct Expected {
    default_scene: Option<usize>,
    scenes: Vec<Vec<usize>>,
    nodes: Vec<ExpectedNode>,
}

#[derive(Deserialize)]
struct ExpectedNode {
    name: Option<String>,
    parent: Option<usize>,
    children: Vec<usize>,
    mesh: Option<usize>,
    world: [f32; 16],
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("GLTF_SAMPLES").expect("`GLTF_SAMPLES` is set")).join(name)
}

fn expected(model: &Path) -> Option<Expected> {
    let json = std::fs::read(format!("{}.expected.json", model.display())).ok()?;
    Some(serde_json::from_slice(&json).unwrap())
}

fn transform(node: &Node) -> Transform {
    node.transform
}

#[track_caller]
fn assert_world(transform: &Transform, expected: &[f32; 16]) {
    let size = expected.iter().fold(1.0, |size, entry| entry.abs().max(size));
    let (world, expected) = (Mat4::from(transform.world()), Mat4::from_cols_array(expected));
    assert!(world.abs_diff_eq(expected, 1e-5 * size), "{world} is not {expected}");
}

fn check_scene(model: &Model, expected: &Expected, scene: Option<usize>) -> Result<()> {
    let mut instance = Instance::default();
    let import = model.prefab(transform).report(&mut instance);
    let import = if let Some(scene) = scene { import.scene(scene) } else { import };
    let mut tree = scene!({ mount(import) })?;
    tree.update_transforms();

    let ids =
        |indices: &[usize]| indices.iter().map(|&at| instance.id(at).unwrap()).collect::<Vec<_>>();
    let orphans = (0..expected.nodes.len()).filter(|&at| expected.nodes[at].parent.is_none());
    let tops = expected.scenes.get(scene.or(expected.default_scene).unwrap_or(0)).cloned();
    assert!(tree.children(tree.root()).eq(ids(&tops.unwrap_or_else(|| orphans.collect()))));
    for (index, node) in expected.nodes.iter().enumerate() {
        let read = &model.nodes()[index];
        assert_eq!((&read.name, read.parent, read.mesh), (&node.name, node.parent, node.mesh));
        assert_eq!(read.vertex_bounds.is_some(), node.mesh.is_some());
        let Some(id) = instance.id(index) else { continue };
        assert!(tree.children(id).eq(ids(&node.children)));
        assert_world(&tree[id], &node.world);
        let keeps = |name: &&str| !name.is_empty() && !instance.lost_names().contains(&index);
        assert_eq!(tree.name(id), node.name.as_deref().filter(keeps));
        assert!(tree.path_of(id).is_none_or(|path| tree.find(path.to_string()).ok() == Some(id)));
    }
    Ok(())
}

#[test]
#[ignore = "needs GLTF_SAMPLES"]
fn every_scene_of_every_model_matches() -> Result<()> {
    let folders =
        sample("").read_dir().unwrap().filter_map(|it| it.unwrap().path().read_dir().ok());
    let mut count = 0;
    for path in folders.flatten().map(|entry| entry.unwrap().path()) {
        let Some(expected) = expected(&path) else { continue };
        println!("{}", path.display());
        let model = Model::open(&path)?;
        for scene in (0..expected.scenes.len()).map(Some).chain([None]) {
            check_scene(&model, &expected, scene)?;
        }
        count += 1;
    }
    assert_eq!(count, 18);
    Ok(())
}

#[test]
#[ignore = "needs GLTF_SAMPLES"]
fn the_awkward_files_have_their_stated_outcomes() -> Result<()> {
    for (file, node) in [
        ("cycle", "`Loop"),
        ("two-parents", "node 3 `Shared`"),
        ("child-out-of-range", "node 1 `Broken`"),
    ] {
        let error = Model::open(sample(&format!("made/{file}.gltf"))).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(node), "{error}");
    }
    let mounted = |name: &str| -> Result<_> {
        let (model, mut instance) = (Model::open(sample(name))?, Instance::default());
        let tree = scene!({ mount(model.prefab(transform).report(&mut instance)) })?;
        Ok((layout(&tree), instance.lost_names().len()))
    };
    assert_eq!(mounted("made/root-has-parent.gltf")?, ("Crate(Plank _)".to_owned(), 1));
    assert_eq!(mounted("TransmissionTest/TransmissionTest.gltf")?.1, 5);
    assert_eq!(mounted("made/odd-names.gltf")?.1, 0);
    Ok(())
}

#[test]
#[ignore = "needs GLTF_SAMPLES"]
fn a_thousand_knights_each_take_a_sword() -> Result<()> {
    let knight = Model::open(sample("Knight/Knight.glb"))?;
    let sword = Model::open(sample("sword_1handed/sword_1handed.gltf"))?;
    let mut tree: Tree<Transform> = scene!({
        for id in 0..1000 {
            create([id], {
                mount(knight.prefab(transform).slots(["handslot.r"]));
                clear(["handslot.r"]);
                with(["handslot.r"], { mount(sword.prefab(transform)) });
            });
        }
    })?;
    tree.update_transforms();
    assert_eq!(tree.len(), 1 + 1000 * (1 + 57 - 2 + 1));

    let nodes = expected(&sample("Knight/Knight.glb")).unwrap().nodes;
    let slot = nodes.iter().find(|node| node.name.as_deref() == Some("handslot.r")).unwrap();
    for id in 0..1000 {
        assert_world(&tree[path!([id]["handslot.r"].sword_1handed)], &slot.world);
    }
    Ok(())
}
