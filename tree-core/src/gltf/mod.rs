//! The node hierarchy of a `.gltf` or `.glb` file as a prefab. Needs the feature `gltf`.
//!
//! Only the JSON is read. Buffers and images are for your renderer to load, by the indices that each
//! [`Node`] gives.
//!
//! ```
//! use tree_core::gltf::Model;
//! use tree_core::scene;
//!
//! let knight = Model::from_slice(br#"{
//!     "asset": {"version": "2.0"},
//!     "nodes": [
//!         {"name": "hips", "children": [1]},
//!         {"name": "handslot.r", "translation": [0.5, 1, 0]}
//!     ]
//! }"#)?;
//! let tree = scene!({
//!     create(hero, { mount(knight.prefab(|node| node.transform).slots(["handslot.r"])) });
//! })?;
//! assert_eq!(tree[r#"hero["handslot.r"]"#].translation.x, 0.5);
//! # Ok::<(), tree_core::Error>(())
//! ```

pub(crate) mod compiled;
mod convert;
mod import;

use std::path::Path;

pub use compiled::ModelPrefab;
pub use import::{Import, Instance};

use crate::error::{Error, Result};
use crate::spatial::{Aabb, Transform};

/// The nodes, scenes and skins of a glTF 2.0 file, checked and ready to be mounted many times.
#[derive(Clone, Debug)]
pub struct Model {
    nodes: Vec<Node>,
    scenes: Vec<Scene>,
    default_scene: Option<usize>,
    skins: Vec<Skin>,
}

/// One node of a [`Model`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Its place in the file's `nodes`.
    pub index: usize,
    /// Its name in the file, byte for byte, whether or not it gets that name in the tree.
    pub name: Option<String>,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The indices of its children, in order.
    pub children: Vec<usize>,
    /// Its `matrix`, or else its translation, rotation and scale.
    pub transform: Transform,
    /// An index into the file's `meshes`.
    pub mesh: Option<usize>,
    /// An index into [`Model::skins`].
    pub skin: Option<usize>,
    /// An index into the file's `cameras`.
    pub camera: Option<usize>,
    /// A box around its mesh in the node's own space, before skinning and morphing. `None` without a
    /// mesh, or if the file does not give the extent of every primitive.
    pub bounds: Option<Aabb>,
    /// Its `extras`, as JSON text.
    pub extras: Option<String>,
}

/// One scene of a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scene {
    /// Its name in the file.
    pub name: Option<String>,
    /// The indices of its top nodes, in order.
    pub nodes: Vec<usize>,
}

/// One skin of a [`Model`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skin {
    /// The indices of its bones, which [`Instance::id`] turns into ids.
    pub joints: Vec<usize>,
}

impl Model {
    /// Reads a `.gltf` or `.glb` file of up to 1 GiB. The kind is told from the content.
    ///
    /// # Errors
    ///
    /// As for [`from_slice`](Self::from_slice), and `Other` if the file cannot be read.
    #[track_caller]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let model = tree_shared::gltf::Model::open(path).map(convert::model);
        model.map_err(|why| Error::of_file(why).at(&path.display().to_string()))
    }

    /// Reads the bytes of a `.gltf` or `.glb` file.
    ///
    /// # Errors
    ///
    /// `Cycle` if nodes form a loop. `Limit` for more than 256 MiB of JSON, or more than 2,000,000
    /// entries in one of the file's lists. `Other` for any other fault, with the node that has it.
    #[track_caller]
    pub fn from_slice(bytes: &[u8]) -> Result<Self> {
        match tree_shared::gltf::Model::from_slice(bytes) {
            Ok(model) => Ok(convert::model(model)),
            Err(why) => Err(Error::of_file(why)),
        }
    }

    /// Every node of the file, by index.
    #[must_use]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every scene of the file, by index.
    #[must_use]
    pub fn scenes(&self) -> &[Scene] {
        &self.scenes
    }

    /// Every skin of the file, by index.
    #[must_use]
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }
}
