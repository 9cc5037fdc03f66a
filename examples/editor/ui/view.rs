//! The level in 3D. A click selects, and a drag moves the selection or the camera.

use egui_macroquad::egui::{Key, PointerButton, Pos2, Sense, Ui};
use macroquad::prelude as mq;
use stage::draw::{Orbit, Painter, to_macroquad};
use tree_core::NodeId;
use tree_core::glam::{Vec2, Vec3};

use crate::document::{Adjustment, Command, Document};

pub(super) struct View {
    camera: Orbit,
    painter: Painter,
    grip: Option<Grip>,
}

/// A node that is being dragged, as it was when the drag began.
struct Grip {
    id: NodeId,
    translation: Vec3,
    /// The point of the world under the pointer.
    point: Vec3,
}

impl View {
    pub(super) fn new() -> Self {
        let camera = Orbit::new(Vec3::Y * 2.0, 42.0, 0.42);
        Self { camera, painter: Painter::default(), grip: None }
    }

    /// Returns the point of the ground that the camera circles.
    pub(super) fn ground(&self) -> Vec3 {
        self.camera.target.with_y(0.0)
    }

    pub(super) fn draw(&self, document: &Document) {
        self.painter.paint(&document.tree, &document.palette.meshes, &self.camera);
        let bounds =
            document.selected().and_then(|id| document.tree[id].transform.subtree_bounds());
        if let Some(it) = bounds {
            mq::draw_cube_wires(
                to_macroquad(it.center()),
                to_macroquad(it.size() + 0.1),
                mq::WHITE,
            );
        }
        mq::set_default_camera();
    }

    pub(super) fn interact(&mut self, ui: &mut Ui, document: &Document, out: &mut Vec<Command>) {
        let (tree, selected) = (&document.tree, document.selected());
        let area = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        let ray = |at: Pos2| self.camera.ray(Vec2::new(at.x, at.y) * ui.pixels_per_point());
        let hit = |at: Option<Pos2>| document.palette.meshes.hit(tree, ray(at?));

        if area.clicked() {
            // The first click selects an instance, and the next a part of it.
            let part = hit(area.interact_pointer_pos()).map(|(id, _)| id);
            let whole = part.and_then(|id| document.instance_of(id));
            let is_entered = whole == selected.and_then(|id| document.instance_of(id));
            out.push(Command::Select(if is_entered { part } else { whole.or(part) }));
        }
        if area.drag_started_by(PointerButton::Primary) && !document.is_playing() {
            let hit = hit(ui.input(|it| it.pointer.press_origin()));
            self.grip = selected.zip(hit).and_then(|(id, (part, point))| {
                let is_selected = part == id || tree.ancestors(part).any(|it| it == id);
                is_selected.then(|| Grip { id, translation: tree[id].transform.translation, point })
            });
        }
        self.grip.take_if(|_| !area.dragged());

        if let (Some(grip), Some(pointer)) = (&self.grip, area.interact_pointer_pos()) {
            // The node slides at the height at which it was gripped.
            let ray = ray(pointer);
            let distance = (grip.point.y - ray.origin.y) / ray.direction.y;
            let shift = (ray.origin + ray.direction * distance - grip.point).with_y(0.0);
            let space =
                tree.parent(grip.id).map(|it| tree[it].transform.world()).unwrap_or_default();
            let to = grip.translation + space.inverse().transform_vector3(shift);
            if distance > 0.0 && to.is_finite() {
                out.push(Command::Adjust(grip.id, Adjustment::Translation(to)));
            }
        } else if area.hovered() || area.dragged() {
            let turn = area.drag_delta() * 0.005;
            self.camera.steer(-turn.x, turn.y, mq::mouse_wheel().1);
        }
        let wants_focus = ui.input(|it| it.key_pressed(Key::F)) && !ui.ctx().wants_keyboard_input();
        if let Some(id) = selected.filter(|_| wants_focus) {
            self.camera.target = tree[id].transform.world().translation.into();
        }
    }
}
