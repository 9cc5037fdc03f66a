//! Importing glTF hierarchies.

mod bad_input;
mod buffers;
mod cull_bounds;
mod details;
mod import;
mod real_files;
mod skinning;

use serde_json::{Value, json};
use tree_core::Result;
use tree_core::gltf::Model;

/// The JSON of a glTF 2.0 file with these further properties.
fn file(mut properties: Value) -> Vec<u8> {
    properties["asset"] = json!({"version": "2.0"});
    properties.to_string().into_bytes()
}

fn model(properties: Value) -> Result<Model> {
    Model::from_slice(&file(properties))
}

/// A `.glb` with this JSON and a small buffer.
fn glb(version: u32, json: &[u8]) -> Vec<u8> {
    let len = u32::try_from(json.len()).unwrap();
    let [version, total, len, four] = [version, len + 32, len, 4].map(u32::to_le_bytes);
    [b"glTF", &version[..], &total, &len, b"JSON", json, &four, b"BIN\0", b"data"].concat()
}
