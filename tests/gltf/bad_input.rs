use serde_json::json;
use tree_core::ErrorKind;
use tree_core::gltf::Model;
use tree_tests::{kind, message};

use crate::{file, glb, model};

#[test]
fn a_broken_hierarchy_names_the_cause_and_the_node() {
    let cases = [
        (
            json!({"nodes": [{}, {"name": "A", "children": [2]}, {"children": [1]}]}),
            "node 1 `A` is its own ancestor: the nodes form a cycle",
        ),
        (
            json!({"nodes": [{"children": [0]}]}),
            "node 0 is its own ancestor: the nodes form a cycle",
        ),
        (
            json!({"nodes": [{"name": "S"}, {"children": [0]}, {"children": [0]}]}),
            "node 0 `S` has two parents, node 1 and node 2",
        ),
        (json!({"nodes": [{}, {"children": [0, 0]}]}), "node 1 lists node 0 as a child twice"),
        (
            json!({"nodes": [{"name": "B", "children": [1]}]}),
            "node 0 `B` lists child 1, which is out of range: the last is 0",
        ),
        (
            json!({"nodes": [{"mesh": 0}]}),
            "node 0 lists mesh 0, which is out of range: the file has none",
        ),
        (json!({"nodes": [{"skin": 0}]}), "node 0 lists skin 0, which"),
        (json!({"nodes": [{"camera": 0}]}), "node 0 lists camera 0, which"),
        (json!({"scenes": [{"nodes": [0]}]}), "scene 0 lists node 0, which"),
        (json!({"scene": 0}), "the file lists scene 0, which"),
        (json!({"skins": [{"joints": [4]}]}), "skin 0 lists joint 4, which"),
        (
            json!({"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 2}}]}]}),
            "mesh 0 lists accessor 2, which",
        ),
        (
            json!({"nodes": [{"name": "N", "children": [-1]}]}),
            "node 0 `N` is malformed: invalid type: integer `-1`",
        ),
        (json!({"nodes": [{"children": [4_294_967_297_u64]}, {}]}), "node 0 is malformed"),
        (json!({"nodes": [{"children": [0.5]}]}), "node 0 is malformed"),
        (json!({"scene": "main"}), "the file's `scene` is malformed"),
        (json!({"nodes": [[]]}), "node 0 is malformed: it is not an object"),
        (json!({"nodes": [{"scale": [1e39, 1, 1]}]}), "node 0 has a transform that is not finite"),
        (
            json!({"nodes": [{"matrix": vec![1e39; 16]}]}),
            "node 0 has a transform that is not finite",
        ),
    ];
    for (properties, expected) in cases {
        let message = message(model(properties));
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    let version_1 = br#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}, "scene": "main"}"#;
    let cases: [(&[u8], _); 8] = [
        (version_1, "this is glTF version 1.0, and only version 2 is read"),
        (&glb(1, version_1), "this is glTF version 1,"),
        (b"", "it is empty"),
        (b"\x89PNG\r\n", "it starts with neither `glTF` nor `{`"),
        (br#"{"name": "package"}"#, "it has no `asset.version`"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b"\xFF\xFE{\0}\0", "encoded as UTF-16"),
        (b"{\"caf\xE9\": 1}", "not UTF-8 after its first 5 bytes"),
    ];
    for (bytes, expected) in cases {
        let message = message(Model::from_slice(bytes));
        assert!(message.contains(expected), "{message}");
    }
    let missing = Model::open("no such model.glb").unwrap_err().to_string();
    assert!(missing.starts_with("no such model.glb: cannot read the file"));
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    let json = file(json!({"nodes": [{"name": "a", "translation": [1.5, 2, 3]}]}));
    for bytes in [glb(2, &json), json] {
        for len in 4..bytes.len() {
            let message = message(Model::from_slice(&bytes[..len]));
            assert!(message.starts_with("the file is truncated"), "{len}: {message}");
        }
    }
}

#[test]
fn deeply_nested_json_overflows_no_stack() {
    let nested = "[".repeat(200_000) + &"]".repeat(200_000);
    let with = |node: &str, version: &str| {
        Model::from_slice(
            format!(r#"{{"asset":{{"version":{version}}},"nodes":[{node}]}}"#).as_bytes(),
        )
    };
    let model = with(&format!(r#"{{"extras":{nested}}}"#), r#""2.0""#).unwrap();
    assert_eq!(model.nodes()[0].extras.as_ref(), Some(&nested));
    assert_eq!(kind(with("{}", &nested)), ErrorKind::Other);
}

#[test]
fn a_file_that_needs_a_newer_loader_is_refused() {
    let load = |needed| {
        let json = format!(r#"{{"asset": {{"version": "2.1", "minVersion": {needed}}}}}"#);
        tree_core::gltf::Model::from_slice(json.as_bytes())
    };
    assert!(load(r#""2.0""#).is_ok() && load("null").is_ok());
    for needed in [r#""2.1""#, r#""2.10""#, "2.1", r#""3.0""#] {
        assert!(
            load(needed).unwrap_err().to_string().contains("needs a loader for glTF"),
            "{needed}"
        );
    }
}
