//! Draws the nodes that are in view, in the light of a low sun.

use macroquad::prelude as mq;
use mq::{Color, Vertex};
use tree_core::Tree;
use tree_core::glam::{Vec3, vec3};

use super::camera::{Orbit, to_macroquad};
use super::meshes::{Meshes, Triangle, placement};
use crate::Node;

/// Towards the sun, with a length of about 1.
const SUN: Vec3 = vec3(-0.46, 0.54, 0.7);
const SUNLIGHT: Vec3 = vec3(0.8, 0.6, 0.32);
const SHADE: Vec3 = vec3(0.47, 0.5, 0.68);
const HAZE: Vec3 = vec3(0.99, 0.82, 0.68);
const SKY: Vec3 = vec3(0.5, 0.6, 0.85);

/// The ground has shadows up to this far from the origin.
const REACH: f32 = 60.0;

/// It can be made only while a window is open.
#[derive(Debug)]
pub struct Painter {
    /// The light on the ground, seen from above.
    light_map: mq::RenderTarget,
}

fn colour(rgb: Vec3) -> Color {
    let rgb = rgb.min(Vec3::ONE);
    Color::new(rgb.x, rgb.y, rgb.z, 1.0)
}

fn is_ground(node: &Node) -> bool {
    placement(node).transform_point3(Vec3::Y).y < 0.2 && node.size.y < 0.2
}

impl Default for Painter {
    fn default() -> Self {
        Self { light_map: mq::render_target(4096, 4096) }
    }
}

impl Painter {
    /// Gives the number of nodes that were drawn.
    pub fn paint(&self, tree: &Tree<Node>, meshes: &Meshes, camera: &Orbit) -> usize {
        self.cast_shadows(tree, meshes);
        backdrop(SKY, HAZE);
        let (frustum, eye) = (camera.activate(), camera.eye());
        let (mut ground, mut rest, mut drawn) = (Vec::new(), Vec::new(), 0);
        for (_, node) in tree.visible(&frustum) {
            let (is_ground, paint) = (is_ground(node), Color::from_hex(node.colour));
            let paint = vec3(paint.r, paint.g, paint.b);
            for corners @ [a, b, c] in meshes.of(node) {
                // Turned to the eye, since a mirrored node has its corners the other way round.
                let normal = (b - a).cross(c - a).normalize_or_zero();
                let normal = normal * normal.dot(eye - a).signum();
                let light = SHADE * (0.9 + 0.2 * normal.y) + SUNLIGHT * normal.dot(SUN).max(0.0);
                let lit = if node.glows { paint } else { paint * light };
                let vertices = corners.map(|at| {
                    let haze = ((at.distance(eye) / camera.distance - 1.1) / 5.5).clamp(0.0, 1.0);
                    let uv = mq::vec2(at.x, at.z) / (2.0 * REACH) + 0.5;
                    Vertex::new2(to_macroquad(at), uv, colour(lit.lerp(HAZE, haze.powf(0.9))))
                });
                if is_ground { &mut ground } else { &mut rest }.extend(vertices);
            }
            drawn += 1;
        }
        draw_triangles(&ground, Some(&self.light_map.texture));
        draw_triangles(&rest, None);
        drawn
    }

    /// Flattens every node along the sun's rays. Nodes out of view cast shadows too.
    fn cast_shadows(&self, tree: &Tree<Node>, meshes: &Meshes) {
        let render_target = Some(self.light_map.clone());
        mq::set_camera(&mq::Camera2D {
            zoom: mq::Vec2::splat(1.0 / REACH),
            render_target,
            ..Default::default()
        });
        mq::clear_background(mq::WHITE);
        let shade = colour(SHADE * 1.1 / (SHADE * 1.1 + SUNLIGHT * SUN.y));
        let flatten = |at: Vec3| {
            let on_ground = at - SUN * at.y / SUN.y;
            Vertex::new(on_ground.x, on_ground.z, 0.0, 0.0, 0.0, shade)
        };
        let nodes = tree.iter().map(|(_, node)| node);
        let casters = nodes.filter(|node| !node.mesh.is_empty() && !node.glows && !is_ground(node));
        let triangles = casters.flat_map(|node| meshes.of(node));
        draw_triangles(
            &triangles.flat_map(|triangle: Triangle| triangle.map(flatten)).collect::<Vec<_>>(),
            None,
        );
        // The edge of the map is repeated beyond it.
        mq::draw_rectangle_lines(-REACH, -REACH, 2.0 * REACH, 2.0 * REACH, 0.5, mq::WHITE);
    }
}

/// Draws triangles, in batches that macroquad's buffers can take.
pub fn draw_triangles(vertices: &[Vertex], texture: Option<&mq::Texture2D>) {
    for batch in vertices.chunks(3 * 1600) {
        let indices = (0..).take(batch.len()).collect();
        mq::draw_mesh(&mq::Mesh { vertices: batch.to_vec(), indices, texture: texture.cloned() });
    }
}

fn backdrop(top: Vec3, horizon: Vec3) {
    mq::set_default_camera();
    mq::clear_background(colour(horizon));
    let (width, height) = (mq::screen_width(), mq::screen_height() * 0.14);
    let [a, b, c, d] = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)].map(|(x, y)| {
        Vertex::new(x, y, 0.0, 0.0, 0.0, colour(top.lerp(horizon, 0.55 + 0.45 * y / height)))
    });
    draw_triangles(&[a, b, c, a, c, d], None);
}
