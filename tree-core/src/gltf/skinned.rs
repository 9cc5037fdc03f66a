//! A skinned mesh in a tree: the matrices of its joints, and a box around it as it is posed.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::convert::aabb;
use super::joint_boxes::JointBoxes;
use super::{Instance, Model, Skin};
use crate::id::NodeId;
use crate::live::MapIds;
use crate::spatial::{Aabb, Spatial};
use crate::tree::Tree;

/// A box grows by this share of its distance from the origin, to cover the rounding of `f32`.
const ROUNDING: f32 = 2e-6;

/// One skinned mesh of one mount, from [`Instance::skinned`]. Keep it in a node's value.
///
/// It reads the world transforms of the last [`update_transforms`](Tree::update_transforms) or
/// [`update_spatial`](Tree::update_spatial). A joint that is not in the tree gets the matrix of the
/// first joint that is. [The manual](crate::manual::characters) shows a whole frame.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Skinned {
    node: NodeId,
    joints: Vec<NodeId>,
    /// Empty if the file names something else as those.
    #[cfg_attr(feature = "serde", serde(with = "super::joint_boxes::shared_list"))]
    inverse_binds: Arc<[Affine3A]>,
    /// `None` if the mesh is unbounded.
    joint_boxes: Option<JointBoxes>,
    /// What morphing can add to a vertex.
    morph: Aabb,
}

impl Instance {
    /// Returns the skinned mesh of the node with this index in `model`.
    ///
    /// Returns `None` if the node lacks a mesh or a skin, or was not in the scene that was mounted.
    /// It also does if the skin's inverse bind matrices [could not be read](crate::manual::gltf#buffers),
    /// since every pose would be wrong without them.
    ///
    /// ```
    /// # use tree_core::gltf::{Instance, Model};
    /// # let model = Model::from_slice(br#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": []}],
    /// #     "nodes": [{"mesh": 0, "skin": 0}, {"name": "hips"}], "skins": [{"joints": [1]}]}"#)?;
    /// # let mut instance = Instance::default();
    /// # let mut tree = tree_core::scene!({ mount(model.prefab(|it| it.transform).report(&mut instance)) })?;
    /// let meshes = model.nodes().iter().filter_map(|node| instance.skinned(&model, node.index));
    /// assert_eq!(meshes.count(), 1);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn skinned(&self, model: &Model, index: usize) -> Option<Skinned> {
        let (id, node) = (self.id(index)?, model.nodes.get(index)?);
        let (mesh, Skin { joints, inverse_binds }) = (node.mesh?, &model.skins[node.skin?]);
        let inverse_binds = inverse_binds.clone()?;
        let is_known = node.morph.is_some() && inverse_binds.len() == joints.len();
        Some(Skinned {
            node: id,
            joints: joints.iter().map(|&joint| self.id(joint).unwrap_or(NodeId::NOWHERE)).collect(),
            inverse_binds,
            joint_boxes: model.joint_boxes[mesh].clone().filter(|_| is_known),
            morph: node.morph.map(aabb).unwrap_or_default(),
        })
    }
}

impl Skinned {
    /// Returns the id of the node that has the mesh.
    #[must_use]
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Returns the ids of the joints, in the skin's order.
    #[must_use]
    pub fn joints(&self) -> &[NodeId] {
        &self.joints
    }

    /// Returns each joint's world matrix times its inverse bind matrix, in the skin's order.
    ///
    /// They take a vertex straight to world space, so do not apply the transform of the mesh's node.
    ///
    /// ```
    /// # use tree_core::gltf::{Instance, Model};
    /// # let model = Model::from_slice(br#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": []}],
    /// #     "nodes": [{"mesh": 0, "skin": 0}, {"name": "hips"}], "skins": [{"joints": [1]}]}"#)?;
    /// # let mut instance = Instance::default();
    /// # let mut tree = tree_core::scene!({ mount(model.prefab(|it| it.transform).report(&mut instance)) })?;
    /// # let skinned = instance.skinned(&model, 0).unwrap();
    /// use tree_core::glam::Mat4;
    ///
    /// tree["hips"].translation.y = 2.0;
    /// tree.update_transforms();
    /// let for_the_shader: Vec<_> = skinned.joint_matrices(&tree).map(Mat4::from).collect();
    /// assert_eq!(for_the_shader[0].w_axis.y, 2.0);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn joint_matrices<T: Spatial>(
        &self,
        tree: &Tree<T>,
    ) -> impl ExactSizeIterator<Item = Affine3A> {
        let spare = self.spare_matrix(tree);
        (0..self.joints.len()).map(move |joint| self.matrix(tree, joint).unwrap_or(spare))
    }

    /// Returns a box in world space around the mesh as it is posed.
    ///
    /// It is [unbounded](Aabb::UNBOUNDED) if the model's buffers were missing, broken or compressed.
    ///
    /// ```
    /// # use tree_core::gltf::{Instance, Model};
    /// # let model = Model::from_slice(br#"{"asset": {"version": "2.0"}, "meshes": [{"primitives": []}],
    /// #     "nodes": [{"mesh": 0, "skin": 0}, {"name": "hips"}], "skins": [{"joints": [1]}]}"#)?;
    /// # let mut instance = Instance::default();
    /// # let mut tree = tree_core::scene!({ mount(model.prefab(|it| it.transform).report(&mut instance)) })?;
    /// # let skinned = instance.skinned(&model, 0).unwrap();
    /// # let camera = tree_core::spatial::Frustum::from_view_projection(tree_core::glam::Mat4::IDENTITY);
    /// tree.update_transforms();
    /// let is_in_view = camera.intersects(skinned.bounds(&tree));
    /// # assert!(is_in_view);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn bounds<T: Spatial>(&self, tree: &Tree<T>) -> Aabb {
        let bounds = self.posed(tree, |matrix| matrix).and_then(|it| grown(it, self.margin(it)));
        bounds.unwrap_or(Aabb::UNBOUNDED)
    }

    /// Like [`bounds`](Self::bounds), but in the space of the mesh's [node](Self::node).
    ///
    /// Store it in that node after each new pose, and return it from [`Spatial::bounds`]. It stays
    /// right while the character moves as a whole, so a character that is not animated costs nothing.
    ///
    /// ```
    /// use tree_core::gltf::Skinned;
    /// use tree_core::spatial::{Aabb, Spatial, Transform};
    ///
    /// struct Node {
    ///     transform: Transform,
    ///     bounds: Option<Aabb>,
    /// }
    /// # impl Spatial for Node {
    /// #     fn transform(&self) -> &Transform { &self.transform }
    /// #     fn transform_mut(&mut self) -> &mut Transform { &mut self.transform }
    /// #     fn bounds(&self) -> Option<Aabb> { self.bounds }
    /// # }
    ///
    /// fn after_posing(tree: &mut tree_core::Tree<Node>, posed: &[Skinned]) {
    ///     tree.update_transforms();
    ///     for skinned in posed {
    ///         tree[skinned.node()].bounds = Some(skinned.local_bounds(tree));
    ///     }
    ///     tree.update_spatial();
    /// }
    /// # after_posing(&mut tree_core::Tree::with_root(Node { transform: Transform::IDENTITY, bounds: None }), &[]);
    /// ```
    #[must_use]
    pub fn local_bounds<T: Spatial>(&self, tree: &Tree<T>) -> Aabb {
        let bounds = || {
            let world = tree.get(self.node)?.transform().world();
            let turn = Affine3A { matrix3: world.matrix3.try_inverse()?, translation: Vec3A::ZERO };
            let local = self.posed(tree, |matrix| {
                turn * Affine3A { translation: matrix.translation - world.translation, ..matrix }
            })?;
            let margin = self.margin(local.transformed(world));
            grown(local, Aabb { min: -margin, max: margin }.transformed(turn).max)
        };
        bounds().unwrap_or(Aabb::UNBOUNDED)
    }

    #[inline]
    fn matrix<T: Spatial>(&self, tree: &Tree<T>, joint: usize) -> Option<Affine3A> {
        let world = tree.get(self.joints[joint])?.transform().world();
        Some(self.inverse_binds.get(joint).map_or(world, |&inverse_bind| world * inverse_bind))
    }

    /// Returns the matrix for a joint that is not in the tree.
    fn spare_matrix<T: Spatial>(&self, tree: &Tree<T>) -> Affine3A {
        (0..self.joints.len()).find_map(|joint| self.matrix(tree, joint)).unwrap_or_default()
    }

    /// Returns the box around all joints' boxes. `to_space` turns a joint's matrix into the wanted one.
    fn posed<T: Spatial>(
        &self,
        tree: &Tree<T>,
        to_space: impl Fn(Affine3A) -> Affine3A,
    ) -> Option<Aabb> {
        let (mut all, mut spare) = (None::<Aabb>, None);
        for &(joint, Aabb { min, max }) in &*self.joint_boxes.as_ref()?.boxes {
            let joint = Some(usize::from(joint)).filter(|&joint| joint < self.joints.len())?;
            let matrix = self.matrix(tree, joint);
            let matrix =
                matrix.unwrap_or_else(|| *spare.get_or_insert_with(|| self.spare_matrix(tree)));
            let morphed = Aabb { min: min + self.morph.min, max: max + self.morph.max };
            let moved =
                Some(morphed.transformed(to_space(matrix))).filter(|it| it.size().is_finite())?;
            all = Some(all.map_or(moved, |all| all.union(moved)));
        }
        all
    }

    /// Returns how far a vertex may be outside the box `world`. If a vertex's weights do not add up
    /// to 1, skinning scales its position about the origin.
    fn margin(&self, world: Aabb) -> Vec3 {
        let reach = world.min.abs().max(world.max.abs());
        let weight_error = self.joint_boxes.as_ref().map_or(0.0, |it| it.weight_error);
        reach * weight_error + reach.max_element() * ROUNDING
    }
}

fn grown(bounds: Aabb, margin: Vec3) -> Option<Aabb> {
    Some(Aabb { min: bounds.min - margin, max: bounds.max + margin })
        .filter(|it| it.size().is_finite())
}

impl MapIds for Skinned {
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        self.node.map_ids(map);
        self.joints.map_ids(map);
    }
}
