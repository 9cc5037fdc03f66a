//! Turns what the shared reader gives into the public types, which use `glam`.

use glam::{Affine3A, Quat};
use tree_shared::gltf::{self as raw, Linked, Local};

use super::{Model, Node, Scene, Skin};
use crate::spatial::{Aabb, Transform};

pub(super) fn model(raw::Model { nodes, scenes, default_scene, skins }: raw::Model) -> Model {
    Model {
        nodes: nodes.into_iter().map(node).collect(),
        scenes: scenes
            .into_iter()
            .map(|raw::Scene { name, nodes }| Scene { name, nodes })
            .collect(),
        default_scene,
        skins: skins.into_iter().map(|raw::Skin { joints }| Skin { joints }).collect(),
    }
}

fn node(node: raw::Node) -> Node {
    let raw::Node { index, name, parent, children, transform, mesh, skin, camera, bounds, extras } =
        node;
    let transform = match transform {
        Local::Matrix(columns) => Transform::from_affine(Affine3A::from_cols_array(&columns)),
        Local::Parts { translation, rotation, scale } => {
            Transform::from_translation(translation.into())
                .with_rotation(Quat::from_array(rotation))
                .with_scale(scale.into())
        }
    };
    let bounds = bounds.map(|it| Aabb { min: it.min.into(), max: it.max.into() });
    Node { index, name, parent, children, transform, mesh, skin, camera, bounds, extras }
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
