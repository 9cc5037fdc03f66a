//! The node hierarchy of a `.gltf` or `.glb` file as a prefab. Needs the feature `gltf`.
//!
//! Geometry, images and animations are for your renderer to load, by the indices that each [`Node`]
//! gives. Buffers are read only for what [`Skinned`] needs.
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
mod joint_boxes;
mod merging;
mod skinned;

use std::path::Path;
use std::sync::Arc;

pub use compiled::ModelPrefab;
use glam::Affine3A;
pub use import::{Import, Instance};
pub use skinned::Skinned;
pub use tree_shared::gltf::{Camera, Light, LightKind, Projection};

use self::joint_boxes::JointBoxes;
use crate::error::{Error, Result};
use crate::spatial::{Aabb, Transform};

/// A glTF 2.0 file, checked and ready to be mounted many times.
#[derive(Clone, Debug)]
pub struct Model {
    nodes: Vec<Node>,
    scenes: Vec<Scene>,
    default_scene: Option<usize>,
    skins: Vec<Skin>,
    mesh_names: Vec<Option<String>>,
    /// For each mesh.
    joint_boxes: Vec<Option<JointBoxes>>,
    cameras: Vec<Camera>,
    lights: Vec<Light>,
    extensions: Option<String>,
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
    /// An index into [`Model::cameras`].
    pub camera: Option<usize>,
    /// An index into [`Model::lights`].
    pub light: Option<usize>,
    /// `false` if its `KHR_node_visibility` hides it, which also hides all nodes below it.
    pub is_visible: bool,
    /// The weights of its mesh's morph targets: the node's own, or else the mesh's, or else none.
    pub morph_weights: Arc<[f32]>,
    /// A box around its mesh's stored vertices, before skinning, morphing and instancing. `None`
    /// without a mesh, or if the file does not give the extent of every primitive.
    pub vertex_bounds: Option<Aabb>,
    /// A box that is safe to return from [`Spatial::bounds`](crate::spatial::Spatial::bounds). It is
    /// `None` only without a mesh.
    ///
    /// It covers all instances of `EXT_mesh_gpu_instancing`, and the morph targets at weights from
    /// 0 to 1 or at the weights that the file gives. It is [unbounded](Aabb::UNBOUNDED) if the file
    /// does not give the extents, or if the mesh is skinned. [`Skinned`] gives a tight box for a
    /// skinned mesh.
    pub cull_bounds: Option<Aabb>,
    /// Its `extras`, as JSON text.
    pub extras: Option<String>,
    /// Its `extensions`, as JSON text.
    pub extensions: Option<String>,
    /// What morphing can add to a vertex. `None` if that is unknown, or the mesh is instanced.
    morph: Option<tree_shared::gltf::Bounds>,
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// The indices of its bones, which [`Instance::id`] turns into ids.
    pub joints: Vec<usize>,
    /// One for each joint. `None` if their buffer could not be read.
    inverse_binds: Option<Arc<[Affine3A]>>,
}

// The reader refuses a matrix that is not finite, so each skin equals itself.
impl Eq for Skin {}

impl Model {
    /// Reads a `.gltf` or `.glb` file of up to 1 GiB. The kind is told from the content.
    ///
    /// For a skin it also reads buffer files, but only those below the model's folder. A model whose
    /// buffers are missing or broken still loads.
    ///
    /// ```
    /// let error = tree_core::gltf::Model::open("missing.glb").unwrap_err();
    /// assert!(error.to_string().starts_with("missing.glb: cannot read the file"));
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_slice`](Self::from_slice), and [`Other`](crate::ErrorKind::Other) if the file
    /// cannot be read.
    #[track_caller]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let model = tree_shared::gltf::Model::open(path).map(convert::model);
        model.map_err(|why| Error::of_file(why).at(&path.display().to_string()))
    }

    /// Reads the bytes of a `.gltf` or `.glb` file. Buffers in other files count as missing.
    ///
    /// ```
    /// let file = br#"{"asset": {"version": "2.0"}, "nodes": [{"name": "hips"}]}"#;
    /// let model = tree_core::gltf::Model::from_slice(file)?;
    /// assert_eq!(model.nodes()[0].name.as_deref(), Some("hips"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Cycle`](crate::ErrorKind::Cycle) if nodes form a loop. [`Limit`](crate::ErrorKind::Limit)
    /// for more than 256 MiB of JSON, or more than 2,000,000 entries in one of the file's lists.
    /// [`Other`](crate::ErrorKind::Other) for any other mistake, and the message names the node
    /// that has it.
    #[track_caller]
    pub fn from_slice(bytes: &[u8]) -> Result<Self> {
        match tree_shared::gltf::Model::from_slice(bytes) {
            Ok(model) => Ok(convert::model(model)),
            Err(why) => Err(Error::of_file(why)),
        }
    }

    /// Returns every node of the file, by index.
    #[must_use]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Returns every scene of the file, by index.
    #[must_use]
    pub fn scenes(&self) -> &[Scene] {
        &self.scenes
    }

    /// Returns every skin of the file, by index.
    #[must_use]
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// Returns the index of the scene that the file says to show.
    #[must_use]
    pub fn default_scene(&self) -> Option<usize> {
        self.default_scene
    }

    /// Returns the name of each mesh of the file, by index.
    #[must_use]
    pub fn mesh_names(&self) -> &[Option<String>] {
        &self.mesh_names
    }

    /// Returns every camera of the file, by index.
    #[must_use]
    pub fn cameras(&self) -> &[Camera] {
        &self.cameras
    }

    /// Returns every light of the file's `KHR_lights_punctual`, by index.
    #[must_use]
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// Returns the `extensions` at the top of the file, as JSON text.
    #[must_use]
    pub fn extensions(&self) -> Option<&str> {
        self.extensions.as_deref()
    }

    /// Returns a matrix for each joint of the skin with this index. They are identities if the file
    /// gives none. Returns `None` if there is no such skin, or its buffer could not be read.
    ///
    /// ```
    /// use tree_core::{glam::Affine3A, gltf::Model};
    ///
    /// let file = br#"{"asset": {"version": "2.0"}, "nodes": [{}], "skins": [{"joints": [0]}]}"#;
    /// assert_eq!(Model::from_slice(file)?.inverse_bind_matrices(0), Some(&[Affine3A::IDENTITY][..]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn inverse_bind_matrices(&self, skin: usize) -> Option<&[Affine3A]> {
        let skin = self.skins.get(skin)?;
        skin.inverse_binds.as_deref().filter(|it| it.len() == skin.joints.len())
    }
}
