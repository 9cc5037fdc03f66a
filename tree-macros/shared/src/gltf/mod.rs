//! Reads the node hierarchy of a `.gltf` or `.glb` file, and decides what its nodes are called.
//!
//! `tree-core` documents the fields of these types, on its own types of the same names.

#![allow(missing_docs)]

mod container;
mod document;
mod entries;
mod hierarchy;
mod plan;
mod read;

use std::path::Path;

pub use plan::{Linked, Planned, assign_names, check_slot, depth_first};
use serde::{Deserialize, Serialize};

use crate::{Problem, file, name_suffix};

/// The largest file, in bytes.
const MAX_FILE: u64 = 1 << 30;

#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
    pub nodes: Vec<Node>,
    pub scenes: Vec<Scene>,
    pub default_scene: Option<usize>,
    pub skins: Vec<Skin>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Node {
    pub index: usize,
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub transform: Local,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub bounds: Option<Bounds>,
    pub extras: Option<String>,
}

/// A node's transform, as the file gives it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Local {
    /// Column by column, without the last row.
    Matrix([f32; 12]),
    Parts {
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: [f32; 3],
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Skin {
    pub joints: Vec<usize>,
}

impl Model {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is malformed or is too large.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::from_slice(&file::read(path, MAX_FILE)?)
    }

    /// Reads the bytes of a file.
    ///
    /// # Errors
    ///
    /// If they are malformed or too large.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, Problem> {
        container::json(bytes).and_then(read::model)
    }
}

/// A model with the nodes that a `#[model]` mounts, as it is compiled into a program.
#[derive(Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub model: Model,
    pub plan: Vec<Planned<String>>,
}

#[expect(clippy::missing_panics_doc, reason = "the macro and the library have one version")]
impl Compiled {
    #[must_use]
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("it is plain data")
    }

    #[must_use]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("`to_bytes` wrote them")
    }
}

fn other_version(version: &str) -> Problem {
    format!("this is glTF version {version:.20}, and only version 2 is read; export it again")
        .into()
}

impl Node {
    /// "node 3 `Shared`"
    fn label(&self) -> String {
        format!("node {}{}", self.index, name_suffix(self.name.as_deref()))
    }
}

impl Bounds {
    fn union(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}
