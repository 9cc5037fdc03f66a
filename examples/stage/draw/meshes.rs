//! The shapes that everything is made of. Each fills a unit cube that stands on the origin.

use std::collections::HashMap;
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, TAU};

use tree_core::glam::{Affine3A, Quat, Vec3};
use tree_core::{NodeId, Tree};

use super::camera::Ray;
use crate::Node;

/// Three corners.
pub type Triangle = [Vec3; 3];

/// The triangles for each name that a node's `mesh` may have.
#[derive(Debug)]
pub struct Meshes(pub HashMap<String, Vec<Triangle>>);

impl Default for Meshes {
    fn default() -> Self {
        let cube = lathe(4, FRAC_PI_4, &[(FRAC_1_SQRT_2, 0.0), (FRAC_1_SQRT_2, 1.0), (0.0, 1.0)]);
        let pinch = |corner: Vec3| corner.with_z(corner.z * (1.0 - corner.y));
        let roof = cube.iter().map(|triangle| triangle.map(pinch)).collect();
        let shapes = [
            ("box", cube),
            ("roof", roof),
            ("cone", lathe(7, 0.0, &[(0.5, 0.0), (0.0, 1.0)])),
            ("drum", lathe(16, 0.0, &[(0.5, 0.0), (0.5, 1.0), (0.0, 1.0)])),
            (
                "ball",
                lathe(7, 0.0, &[(0.25, 0.0), (0.5, 0.3), (0.45, 0.7), (0.2, 0.95), (0.0, 1.0)]),
            ),
        ];
        Self(shapes.map(|(name, triangles)| (name.to_owned(), triangles)).into())
    }
}

impl Meshes {
    /// Returns the node that `ray` hits first, and where.
    #[must_use]
    pub fn hit(&self, tree: &Tree<Node>, ray: Ray) -> Option<(NodeId, Vec3)> {
        let drawn = tree.iter().filter(|(_, node)| !node.mesh.is_empty());
        let hits = drawn.flat_map(|(id, node)| {
            self.of(node).filter_map(move |triangle| Some((id, distance_to(triangle, ray)?)))
        });
        let (id, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((id, ray.origin + ray.direction * distance))
    }

    /// The node's triangles in the world.
    pub(super) fn of(&self, node: &Node) -> impl Iterator<Item = Triangle> {
        let mesh = self.0.get(&*node.mesh).unwrap_or_else(|| &self.0["box"]);
        let matrix = placement(node);
        mesh.iter().map(move |triangle| triangle.map(|corner| matrix.transform_point3(corner)))
    }
}

fn distance_to([a, b, c]: Triangle, ray: Ray) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a - ray.origin) / normal.dot(ray.direction);
    let point = ray.origin + ray.direction * distance;
    let is_inside = |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).dot(normal) >= 0.0;
    (distance > 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_inside)).then_some(distance)
}

/// From the unit cube to the world.
pub(super) fn placement(node: &Node) -> Affine3A {
    let fit = Affine3A::from_scale_rotation_translation(node.size, Quat::IDENTITY, node.offset);
    node.transform.world() * fit
}

/// Turns a list of radii and heights about the vertical, in flat sides.
fn lathe(sides: u8, start: f32, profile: &[(f32, f32)]) -> Vec<Triangle> {
    let point = |side: u8, (radius, height): (f32, f32)| {
        let (sin, cos) = (start + TAU * f32::from(side) / f32::from(sides)).sin_cos();
        Vec3::new(radius * sin, height, radius * cos)
    };
    let mut triangles = Vec::new();
    for side in 0..sides {
        for band in profile.windows(2) {
            let [low, high] = [band[0], band[1]].map(|at| [point(side, at), point(side + 1, at)]);
            triangles.push([low[0], low[1], high[1]]);
            triangles.extend((band[1].0 > 0.0).then_some([low[0], high[1], high[0]]));
        }
    }
    triangles
}
