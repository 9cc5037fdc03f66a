//! A camera that circles a point.

use macroquad::prelude as mq;
use mq::{KeyCode, MouseButton};
use tree_core::Tree;
use tree_core::glam::{Mat4, Quat, Vec3};
use tree_core::spatial::{Aabb, Frustum, Spatial};

pub(crate) struct Orbit {
    pub(crate) target: Vec3,
    pub(crate) distance: f32,
    yaw: f32,
    pitch: f32,
}

/// macroquad has its own version of `glam`.
pub(crate) fn to_macroquad(vector: Vec3) -> mq::Vec3 {
    vector.to_array().into()
}

impl Orbit {
    pub(crate) fn over_village() -> Self {
        Self { target: Vec3::new(0.0, 3.2, 0.0), distance: 29.0, yaw: 0.45, pitch: 0.3 }
    }

    /// Far enough away to see every node.
    pub(crate) fn around(tree: &Tree<impl Spatial>) -> Self {
        let boxes = tree.iter().map(|(_, node)| {
            let point = node.transform().world().translation.into();
            node.transform().subtree_bounds().unwrap_or(Aabb { min: point, max: point })
        });
        let all = boxes.filter(|it| it.size().is_finite()).reduce(Aabb::union).unwrap_or_default();
        let size = Some(all.size().length()).filter(|size| size.is_normal()).unwrap_or(2.0);
        let is_flat = all.size().y < size / 5.0;
        let distance = size * if is_flat { 0.75 } else { 1.3 };
        Self { target: all.center(), distance, yaw: 0.6, pitch: if is_flat { 0.5 } else { 0.3 } }
    }

    /// Follows the mouse and the arrow keys, and otherwise drifts round.
    pub(crate) fn steer(&mut self, seconds: f32) {
        let axis = |less, more| f32::from(mq::is_key_down(more)) - f32::from(mq::is_key_down(less));
        let drag = mq::mouse_delta_position();
        if mq::is_mouse_button_down(MouseButton::Left) {
            self.yaw += 2.0 * drag.x;
            self.pitch -= drag.y;
        } else {
            self.yaw += (0.05 + axis(KeyCode::Left, KeyCode::Right)) * seconds;
            self.pitch += axis(KeyCode::Down, KeyCode::Up) * seconds;
        }
        self.pitch = self.pitch.clamp(0.02, 1.5);
        self.distance *= 1.0 - 0.1 * mq::mouse_wheel().1.clamp(-1.0, 1.0);
    }

    pub(crate) fn eye(&self) -> Vec3 {
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch);
        self.target + turn * Vec3::Z * self.distance
    }

    /// Draws through this camera from now on, and gives what it sees.
    pub(crate) fn activate(&self) -> Frustum {
        let camera = mq::Camera3D {
            position: to_macroquad(self.eye()),
            target: to_macroquad(self.target),
            up: mq::Vec3::Y,
            z_near: self.distance / 15.0,
            z_far: self.distance * 30.0,
            ..mq::Camera3D::default()
        };
        mq::set_camera(&camera);
        let matrix = mq::Camera::matrix(&camera).to_cols_array();
        Frustum::from_view_projection_gl(Mat4::from_cols_array(&matrix))
    }
}
