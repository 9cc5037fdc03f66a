//! Turns what the shared reader gives into the public types, which use `glam`.

use std::sync::Arc;

use glam::{Affine3A, Quat};
use tree_shared::gltf::{self as raw, Linked, Local};

use super::joint_boxes::JointBoxes;
use super::{Model, Node, Scene, Skin};
use crate::spatial::{Aabb, Transform};

pub(super) fn model(model: raw::Model) -> Model {
    let raw::Model {
        nodes, scenes, default_scene, skins, meshes, cameras, lights, extensions, ..
    } = model;
    let weights: Vec<_> =
        meshes.iter().map(|mesh| mesh.weights.as_deref().map(Arc::from)).collect();
    Model {
        nodes: nodes.into_iter().map(|it| node(it, &weights)).collect(),
        scenes: scenes
            .into_iter()
            .map(|raw::Scene { name, nodes }| Scene { name, nodes })
            .collect(),
        default_scene,
        skins: skins.into_iter().map(skin).collect(),
        joint_boxes: meshes.iter().map(|mesh| mesh.joint_boxes.as_ref().map(joint_boxes)).collect(),
        mesh_names: meshes.into_iter().map(|mesh| mesh.name).collect(),
        cameras,
        lights,
        extensions,
    }
}

pub(super) fn aabb(bounds: raw::Bounds) -> Aabb {
    Aabb { min: bounds.min.into(), max: bounds.max.into() }
}

fn skin(raw::Skin { joints, inverse_binds, .. }: raw::Skin) -> Skin {
    let matrices = |all: Vec<_>| all.iter().map(Affine3A::from_cols_array).collect();
    Skin { joints, inverse_binds: inverse_binds.map(matrices) }
}

fn joint_boxes(raw::JointBoxes { boxes, weight_error }: &raw::JointBoxes) -> JointBoxes {
    JointBoxes {
        boxes: boxes.iter().map(|&(joint, it)| (joint, aabb(it))).collect(),
        weight_error: *weight_error,
    }
}

fn node(node: raw::Node, mesh_weights: &[Option<Arc<[f32]>>]) -> Node {
    let raw::Node {
        index,
        name,
        parent,
        children,
        mesh,
        skin,
        camera,
        light,
        is_visible,
        extras,
        extensions,
        ..
    } = node;
    let transform = match node.transform {
        Local::Matrix(columns) => Transform::from_affine(Affine3A::from_cols_array(&columns)),
        Local::Parts { translation, rotation, scale } => {
            Transform::from_translation(translation.into())
                .with_rotation(Quat::from_array(rotation))
                .with_scale(scale.into())
        }
    };
    let boxes = node.boxes.as_deref();
    let weights = node.weights.map(Arc::from).or_else(|| mesh_weights[mesh?].clone());
    Node {
        index,
        name,
        parent,
        children,
        transform,
        mesh,
        skin,
        camera,
        light,
        is_visible,
        morph_weights: weights.unwrap_or_default(),
        vertex_bounds: boxes.and_then(|it| it.plain).map(aabb),
        cull_bounds: boxes.map(|it| it.drawn.map_or(Aabb::UNBOUNDED, aabb)),
        extras,
        extensions,
        morph: boxes.and_then(|it| it.morph),
    }
}

impl Linked for Node {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn children(&self) -> &[usize] {
        &self.children
    }
}
