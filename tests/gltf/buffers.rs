//! Where a skin's buffers may be, and what happens when they are broken.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tree_core::glam::Vec3;
use tree_core::gltf::Model;
use tree_core::spatial::Aabb;

use crate::skinning::{mounted, skins};
use crate::{file, model};

/// Two vertices on one joint, 32 bytes apart, and then a sparse index.
fn buffer() -> Vec<u8> {
    let numbers =
        [[1.0, 2.0, 3.0, 0.0, 1.0, 0.0, 0.0, 0.0], [4.0, 5.0, 6.0, 0.0, 1.0, 0.0, 0.0, 0.0_f32]];
    numbers.as_flattened().iter().flat_map(|it| it.to_le_bytes()).chain([1]).collect()
}

fn skinned(uri: &str) -> Value {
    json!({
        "nodes": [{"mesh": 0, "skin": 0}, {}], "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5121, "count": 2, "type": "VEC4"},
            {"bufferView": 0, "byteOffset": 16, "componentType": 5126, "count": 2, "type": "VEC4"},
            {"min": [0, -7, 0], "max": [0, 0, 0]},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 65, "byteStride": 32}],
        "buffers": [{"byteLength": 65, "uri": uri}],
    })
}

/// Returns a folder with `models/sub folder/a.bin` and `secret.bin`.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(folder.join("models/sub folder")).unwrap();
    for file in ["models/sub folder/a.bin", "secret.bin"] {
        std::fs::write(folder.join(file), buffer()).unwrap();
    }
    folder
}

fn bounds(model: &Model) -> Aabb {
    let (tree, instance) = mounted(model);
    let Aabb { min, max } = skins(model, &instance)[0].bounds(&tree);
    Aabb { min: min.round(), max: max.round() }
}

fn bounds_in(folder: &Path, properties: Value) -> Aabb {
    let path = folder.join("models/model.gltf");
    std::fs::write(&path, file(properties)).unwrap();
    bounds(&Model::open(path).unwrap())
}

const WHOLE: Aabb = Aabb { min: Vec3::new(1.0, 2.0, 3.0), max: Vec3::new(4.0, 5.0, 6.0) };
const URI: &str = "sub%20folder/a.bin";

#[test]
fn a_buffer_is_read_only_from_below_the_models_folder() {
    let folder = folder("uris");
    for uri in [URI, "./sub folder/a.bin"] {
        assert_eq!(bounds_in(&folder, skinned(uri)), WHOLE, "{uri}");
    }
    let secret = folder.join("secret.bin");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, folder.join("models/link.bin")).unwrap();
    let absolute = secret.to_str().unwrap();
    for uri in [
        "../secret.bin",
        "%2e%2e%2fsecret.bin",
        absolute,
        &format!("file://{absolute}"),
        "link.bin",
        "missing.bin",
        "sub folder",
        "",
        "data:,",
    ] {
        assert_eq!(bounds_in(&folder, skinned(uri)), Aabb::UNBOUNDED, "{uri}");
    }
    assert_eq!(bounds(&model(skinned(URI)).unwrap()), Aabb::UNBOUNDED);
}

#[test]
fn a_glb_has_its_own_buffer() {
    let mut properties = skinned("");
    properties["buffers"] = json!([{"byteLength": 65}]);
    let json = file(properties);
    let [version, total, len, buffer_len] =
        [2, json.len() + 93, json.len(), 65].map(|it| u32::try_from(it).unwrap().to_le_bytes());
    let glb =
        [b"glTF", &version[..], &total, &len, b"JSON", &json, &buffer_len, b"BIN\0", &buffer()]
            .concat();
    assert_eq!(bounds(&Model::from_slice(&glb).unwrap()), WHOLE);
}

#[test]
fn a_broken_or_oversized_buffer_leaves_the_mesh_unbounded() {
    let folder = folder("broken");
    let no_view = json!({"componentType": 5126, "count": 2, "type": "VEC3"});
    let mut huge = no_view.clone();
    (huge["count"], huge["sparse"]) = (json!(4_000_000_000_u32), json!({}));
    for (place, value) in [
        ("/buffers/0/byteLength", json!(66)),
        ("/bufferViews/0/byteLength", json!(63)),
        ("/bufferViews/0/buffer", json!(1)),
        ("/accessors/0", no_view),
        ("/accessors/0", huge),
        ("/accessors/0/count", json!(4_000_000_000_u32)),
        ("/accessors/1/count", json!(1)),
        ("/accessors/1/type", json!("VEC3")),
        ("/accessors/1/byteOffset", json!(1_u64 << 32)),
        ("/meshes/0/primitives/0/attributes/JOINTS_0", json!(-1)),
        ("/skins/0/joints", json!([])),
        ("/skins/0", json!({"joints": [1], "inverseBindMatrices": 0})),
    ] {
        let mut properties = skinned(URI);
        *properties.pointer_mut(place).unwrap() = value;
        assert_eq!(bounds_in(&folder, properties), Aabb::UNBOUNDED, "{place}");
    }
}

#[test]
fn sparse_values_and_morph_targets_count() {
    let (folder, mut sparse, mut morphed) = (folder("sparse"), skinned(URI), skinned(URI));
    sparse["accessors"][0]["sparse"] = json!({"count": 1, "extras": 7,
        "indices": {"bufferView": 0, "byteOffset": 64, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 16}});
    assert_eq!(bounds_in(&folder, sparse), Aabb { min: Vec3::X, max: WHOLE.min });
    morphed["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 3}]);
    assert_eq!(bounds_in(&folder, morphed), Aabb { min: WHOLE.min - 7.0 * Vec3::Y, ..WHOLE });
}

#[test]
fn a_skin_whose_bind_matrices_cannot_be_read_is_refused() {
    let compressed =
        json!({"byteLength": 65, "extensions": {"EXT_meshopt_compression": {"fallback": true}}});
    for buffer in [compressed, json!({"byteLength": 65, "uri": "missing.bin"})] {
        let mut properties = skinned("");
        properties["buffers"][0] = buffer;
        properties["skins"][0]["inverseBindMatrices"] = json!(3);
        properties["accessors"][3] =
            json!({"bufferView": 0, "componentType": 5126, "count": 1, "type": "MAT4"});
        let model = model(properties).unwrap();
        assert_eq!(mounted(&model).1.skinned(&model, 0), None);
    }
}

#[test]
fn an_accessor_without_min_and_max_is_measured() {
    let (path, mut properties) = (folder("measured").join("models/model.gltf"), skinned(URI));
    let instanced = |name: &str| json!({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {name: 0}}}});
    properties["nodes"] = json!([{"mesh": 0}, instanced("TRANSLATION"), instanced("SCALE")]);
    std::fs::write(&path, file(properties)).unwrap();
    let model = Model::open(path).unwrap();
    let [doubled, squared] = [|it| it + it, |it| it * it]
        .map(|f: fn(Vec3) -> Vec3| Aabb { min: f(WHOLE.min), max: f(WHOLE.max) });
    assert!(model.nodes().iter().map(|it| it.cull_bounds).eq([WHOLE, doubled, squared].map(Some)));
}
