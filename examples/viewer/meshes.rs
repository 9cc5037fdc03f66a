//! The few shapes that everything is made of. Each fills a unit cube that stands on the origin.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, TAU};

use stage::Node;
use tree_core::glam::{Affine3A, Quat, Vec3};

pub(crate) type Triangle = [Vec3; 3];

pub(crate) struct Meshes([(&'static str, Vec<Triangle>); 5]);

impl Meshes {
    pub(crate) fn new() -> Self {
        let cube = lathe(4, FRAC_PI_4, &[(FRAC_1_SQRT_2, 0.0), (FRAC_1_SQRT_2, 1.0), (0.0, 1.0)]);
        let pinch = |corner: Vec3| corner.with_z(corner.z * (1.0 - corner.y));
        let roof = cube.iter().map(|triangle| triangle.map(pinch)).collect();
        Self([
            ("box", cube),
            ("roof", roof),
            ("cone", lathe(7, 0.0, &[(0.5, 0.0), (0.0, 1.0)])),
            ("drum", lathe(16, 0.0, &[(0.5, 0.0), (0.5, 1.0), (0.0, 1.0)])),
            (
                "ball",
                lathe(7, 0.0, &[(0.25, 0.0), (0.5, 0.3), (0.45, 0.7), (0.2, 0.95), (0.0, 1.0)]),
            ),
        ])
    }

    /// The node's triangles in the world.
    pub(crate) fn of(&self, node: &Node) -> impl Iterator<Item = Triangle> {
        let (_, mesh) = self.0.iter().find(|(name, _)| *name == node.mesh).unwrap_or(&self.0[0]);
        let matrix = placement(node);
        mesh.iter().map(move |triangle| triangle.map(|corner| matrix.transform_point3(corner)))
    }
}

/// From the unit cube to the world.
pub(crate) fn placement(node: &Node) -> Affine3A {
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
