//! A camera that circles a point.

use macroquad::prelude as mq;
use tree_core::Tree;
use tree_core::glam::{Mat4, Quat, Vec2, Vec3};
use tree_core::spatial::{Aabb, Frustum, Spatial};

/// A camera that looks at its target.
#[derive(Debug)]
pub struct Orbit {
    /// The point in the middle of the window.
    pub target: Vec3,
    /// From the eye to the target.
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

/// Half a line.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Its direction, with a length of 1.
    pub direction: Vec3,
}

/// macroquad has its own version of `glam`.
#[must_use]
pub fn to_macroquad(vector: Vec3) -> mq::Vec3 {
    vector.to_array().into()
}

impl Orbit {
    /// Looks down at `target` from the front and the right, by `pitch` radians.
    #[must_use]
    pub fn new(target: Vec3, distance: f32, pitch: f32) -> Self {
        Self { target, distance, yaw: 0.45, pitch }
    }

    /// Far enough away to see every node.
    #[must_use]
    pub fn around(tree: &Tree<impl Spatial>) -> Self {
        let boxes = tree.iter().map(|(_, node)| {
            let point = node.transform().world().translation.into();
            node.transform().subtree_bounds().unwrap_or(Aabb { min: point, max: point })
        });
        let all = boxes.filter(|it| it.size().is_finite()).reduce(Aabb::union).unwrap_or_default();
        let size = Some(all.size().length()).filter(|size| size.is_normal()).unwrap_or(2.0);
        let is_flat = all.size().y < size / 5.0;
        let distance = size * if is_flat { 0.75 } else { 1.3 };
        Self::new(all.center(), distance, if is_flat { 0.5 } else { 0.3 })
    }

    /// Circles the target by these angles, and zooms by a turn of the mouse wheel.
    pub fn steer(&mut self, yaw: f32, pitch: f32, wheel: f32) {
        (self.yaw, self.pitch) = (self.yaw + yaw, (self.pitch + pitch).clamp(0.02, 1.5));
        self.distance *= 1.0 - 0.1 * wheel.clamp(-1.0, 1.0);
    }

    /// Returns where the camera is.
    #[must_use]
    pub fn eye(&self) -> Vec3 {
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch);
        self.target + turn * Vec3::Z * self.distance
    }

    /// Draws through this camera from now on, and gives what it sees.
    #[must_use]
    pub fn activate(&self) -> Frustum {
        mq::set_camera(&self.lens());
        Frustum::from_view_projection_gl(self.matrix())
    }

    /// Returns the ray through a pixel of the window.
    #[must_use]
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let at = 2.0 * pixel / Vec2::new(mq::screen_width(), mq::screen_height()) - 1.0;
        let far = self.matrix().inverse().project_point3(Vec3::new(at.x, -at.y, 1.0));
        Ray { origin: self.eye(), direction: (far - self.eye()).normalize() }
    }

    fn lens(&self) -> mq::Camera3D {
        mq::Camera3D {
            position: to_macroquad(self.eye()),
            target: to_macroquad(self.target),
            up: mq::Vec3::Y,
            z_near: self.distance / 15.0,
            z_far: self.distance * 30.0,
            ..mq::Camera3D::default()
        }
    }

    fn matrix(&self) -> Mat4 {
        Mat4::from_cols_array(&mq::Camera::matrix(&self.lens()).to_cols_array())
    }
}
