//! Reads the node hierarchy of a `.gltf` or `.glb` file, and decides what its nodes are called.
//!
//! `tree-core` documents the fields of these types, on its own types of the same names.

#![allow(missing_docs)]

mod accessor;
mod bounds;
mod buffers;
mod container;
mod document;
mod extents;
mod hierarchy;
mod json;
mod optics;
mod plan;
mod read;
mod skinning;

use std::path::{Path, PathBuf};

pub use bounds::Bounds;
pub use optics::{Camera, Light, LightKind, Projection};
pub use plan::{Linked, Planned, assign_names, check_slot, depth_first};
use serde::{Deserialize, Serialize};

use self::buffers::Buffers;
use self::document::Document;
use crate::{Problem, file, name_suffix};

/// The most bytes that a model may have, and the most that its other files may have together.
const MAX_FILE: u64 = 1 << 30;

#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
    pub nodes: Vec<Node>,
    pub scenes: Vec<Scene>,
    pub default_scene: Option<usize>,
    pub skins: Vec<Skin>,
    pub meshes: Vec<Mesh>,
    pub cameras: Vec<Camera>,
    pub lights: Vec<Light>,
    pub extensions: Option<String>,
    /// The files of the buffers that were read.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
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
    pub light: Option<usize>,
    pub is_visible: bool,
    pub weights: Option<Vec<f32>>,
    /// `None` if there is no mesh. Boxed, because a file may have millions of nodes without one.
    pub boxes: Option<Box<MeshBoxes>>,
    pub extras: Option<String>,
    pub extensions: Option<String>,
}

/// The boxes of the mesh of one node.
#[derive(Debug, Serialize, Deserialize)]
pub struct MeshBoxes {
    /// Around the vertices as they are stored.
    pub plain: Option<Bounds>,
    /// Around all instances, however they are morphed. `None` if that is unbounded.
    pub drawn: Option<Bounds>,
    /// What morphing can add to a vertex. `None` if that is unknown, or the mesh is instanced.
    pub morph: Option<Bounds>,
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub weights: Option<Vec<f32>>,
    /// `None` unless a node skins the mesh, and its vertices could be read.
    pub joint_boxes: Option<JointBoxes>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct JointBoxes {
    /// For each joint that moves a vertex, in order, the box around the vertices that it moves.
    pub boxes: Vec<(u16, Bounds)>,
    /// By how much the weights of one vertex differ from a sum of 1, at most.
    pub weight_error: f32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Skin {
    pub joints: Vec<usize>,
    /// In the form of [`Local::Matrix`]. `None` if they could not be read.
    pub inverse_binds: Option<Vec<[f32; 12]>>,
}

impl Model {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is malformed or is too large.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let folder = path.parent().map(|folder| Path::new(".").join(folder));
        Self::read(&file::read(path, MAX_FILE)?, folder.as_deref())
    }

    /// Reads the bytes of a file.
    ///
    /// # Errors
    ///
    /// If they are malformed or too large.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, Problem> {
        Self::read(bytes, None)
    }

    fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Self, Problem> {
        let document = Document::parse(container::json(bytes)?)?;
        let buffers =
            Buffers::new(document.top.at("buffers"), container::binary_chunk(bytes), folder);
        read::model(&document, buffers)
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
