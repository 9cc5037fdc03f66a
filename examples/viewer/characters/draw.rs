//! Skins and draws the meshes that are in view. A real engine would skin them in a shader.

use macroquad::prelude::{Color, Vertex};
use stage::draw::{draw_triangles, to_macroquad};
use tree_core::Tree;
use tree_core::glam::{Affine3A, Vec3, vec3};
use tree_core::spatial::Frustum;

use super::asset::{Asset, Primitive};
use super::crowd::Node;

const SUN: Vec3 = vec3(0.3, 0.7, 0.65);

pub(super) fn draw(tree: &Tree<Node>, assets: &[Asset], camera: &Frustum) {
    for (_, node) in tree.visible_where(camera, |_, node| !node.is_hidden) {
        let Some((asset, mesh)) = node.mesh else { continue };
        let joints: Option<Vec<_>> =
            node.skinned.as_ref().map(|it| it.joint_matrices(tree).collect());
        for primitive in assets[asset].meshes.get(mesh).into_iter().flatten() {
            // A skinned mesh ignores the transform of its own node.
            let positions: Vec<_> = match &joints {
                Some(joints) if !primitive.joints.is_empty() => skin(primitive, joints).collect(),
                _ => primitive
                    .positions
                    .iter()
                    .map(|&it| node.transform.world().transform_point3(it))
                    .collect(),
            };
            let texture = primitive.image.and_then(|image| assets[asset].texture(image));
            draw_triangles(&shade(primitive, &positions), texture);
        }
    }
}

fn skin(primitive: &Primitive, matrices: &[Affine3A]) -> impl Iterator<Item = Vec3> {
    primitive.positions.iter().enumerate().map(|(vertex, &position)| {
        let sets = primitive.joints.iter().map(|set| set[vertex]);
        let parts = sets.flat_map(|(joints, weights)| joints.into_iter().zip(weights)).filter_map(
            |(joint, weight)| {
                Some(matrices.get(usize::from(joint))?.transform_point3(position) * weight)
            },
        );
        parts.sum()
    })
}

/// Returns three vertices for each triangle, lit by its own direction.
fn shade(primitive: &Primitive, positions: &[Vec3]) -> Vec<Vertex> {
    let triangle = |corners: &[u32; 3]| {
        let corners = corners.map(|index| index as usize);
        let [a, b, c] = corners.map(|index| positions[index]);
        let light = 0.72 + 0.3 * (b - a).cross(c - a).normalize_or_zero().dot(SUN);
        let paint = (primitive.colour.truncate() * light).min(Vec3::ONE);
        corners.map(|index| {
            let uv = primitive.uvs.get(index).copied().unwrap_or_default();
            Vertex::new2(
                to_macroquad(positions[index]),
                uv.into(),
                Color::new(paint.x, paint.y, paint.z, 1.0),
            )
        })
    };
    primitive.indices.as_chunks().0.iter().flat_map(triangle).collect()
}

#[test]
fn a_vertex_follows_the_joints_of_every_set() {
    let primitive = Primitive {
        positions: vec![Vec3::ZERO],
        uvs: Vec::new(),
        joints: [0, 1].map(|joint| vec![([joint; 4], [0.125; 4])]).into(),
        indices: Vec::new(),
        colour: Vec3::ONE.extend(1.0),
        image: None,
    };
    let matrices = [Vec3::X, Vec3::Y].map(Affine3A::from_translation);
    assert!(skin(&primitive, &matrices).eq([vec3(0.5, 0.5, 0.0)]));
}
