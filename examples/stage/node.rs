//! What each node of the examples holds.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tree_core::NodeId;
use tree_core::glam::{Quat, Vec3};
use tree_core::live::{MapIds, Merge};
use tree_core::lua::{Data, LuaNode};
use tree_core::spatial::{Aabb, Spatial, Transform};

/// A place, and perhaps something to draw there.
#[derive(Clone, Debug, PartialEq, LuaNode, MapIds, Merge, Serialize, Deserialize)]
#[lua(methods(hurt))]
pub struct Node {
    /// Where it is, relative to its parent.
    pub transform: Transform,
    /// "box", "roof", "cone", "drum" or "ball". Any other is drawn as a box, and "" not at all.
    pub mesh: Cow<'static, str>,
    /// The width, height and depth of the mesh, in metres.
    pub size: Vec3,
    /// Where the middle of the mesh's underside is.
    pub offset: Vec3,
    /// Red, green and blue, written as 0xRRGGBB.
    pub colour: u32,
    /// Whether it shines, as a flame does.
    pub glows: bool,
    /// Hit points.
    pub hp: i32,
    /// The node that it walks to, or acts on.
    pub target: Option<NodeId>,
    /// Whatever scripts want to keep.
    pub data: Data,
}

/// A node that draws nothing.
#[must_use]
pub fn at(x: f32, y: f32, z: f32) -> Node {
    Node { transform: Transform::from_xyz(x, y, z), ..Node::default() }
}

/// A node that draws a mesh.
#[must_use]
pub fn part(mesh: &'static str, size: [f32; 3], colour: u32) -> Node {
    Node { mesh: mesh.into(), size: size.into(), colour, ..Node::default() }
}

impl Node {
    /// The same node in another place.
    #[must_use]
    pub fn at(mut self, x: f32, y: f32, z: f32) -> Self {
        self.transform.translation = Vec3::new(x, y, z);
        self
    }

    /// The same node, turned about the vertical.
    #[must_use]
    pub fn turned(mut self, radians: f32) -> Self {
        self.transform.rotation = Quat::from_rotation_y(radians);
        self
    }

    /// The same node with its mesh below it, as a limb is below its joint.
    #[must_use]
    pub fn hanging(self) -> Self {
        Self { offset: Vec3::NEG_Y * self.size.y, ..self }
    }

    /// The same node, shining.
    #[must_use]
    pub fn glowing(self) -> Self {
        Self { glows: true, ..self }
    }

    /// Takes hit points away, and says whether any are left.
    pub fn hurt(&mut self, damage: i32) -> bool {
        self.hp = self.hp.saturating_sub(damage);
        self.hp > 0
    }
}

impl Default for Node {
    fn default() -> Self {
        Self {
            transform: Transform::IDENTITY,
            mesh: "".into(),
            size: Vec3::ONE,
            offset: Vec3::ZERO,
            colour: 0x00cc_cccc,
            glows: false,
            hp: 0,
            target: None,
            data: Data::default(),
        }
    }
}

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }

    fn bounds(&self) -> Option<Aabb> {
        let center = self.offset + Vec3::Y * self.size.y / 2.0;
        (!self.mesh.is_empty()).then(|| Aabb::from_center_size(center, self.size))
    }
}
