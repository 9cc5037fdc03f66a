//! The functions that work with a node's place in the world.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use mlua::{Lua, Table, Value};

use super::arguments::{no_more, wrong};
use super::places::Use;
use super::session::{NodeValue, Shared};
use super::views::Owner;
use crate::id::NodeId;
use crate::lua::failure::Outcome;
use crate::lua::fields::{Intake, unbox};
use crate::lua::values::{Vector, VectorKind, offer};
use crate::spatial::{Transform, Transforms};

/// Sets the globals and adds the methods, if the node type is spatial.
pub(super) fn install<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    methods: &Table,
) -> mlua::Result<()> {
    let Some(transforms) = shared.schema.transforms::<T>(shared.value_type) else { return Ok(()) };
    let position = shared.function(lua, move |shared, lua, node: Value| {
        let at = shared.position(transforms, shared.spatial_node("world_position", &node, lua)?)?;
        let [x, y, z] = at.to_array().map(Value::Number);
        Ok(shared
            .values
            .vectors
            .value(Vector { kind: VectorKind::Vec3, parts: [x, y, z, Value::Nil] }, lua)?)
    });
    let steer = |name, change: fn(&mut Transform, DVec3, DVec3)| {
        shared.function(lua, move |shared, lua, (node, point, extra): (Value, Value, Value)| {
            no_more(name, &extra)?;
            let point = shared.point(name, transforms, point, lua)?;
            let id = shared.spatial_node(name, &node, lua)?;
            shared.with(|session| {
                let (point, up) =
                    transforms.for_parent_of(session.builder.store(), id.key, point)?;
                shared.value(session, Owner::Node(id), Use::Write)?;
                change(
                    (transforms.get_mut)(session.builder.store_mut().value_mut(id.key)),
                    point,
                    up,
                );
                Ok(())
            })
        })
    };
    let place =
        steer("set_world_position", |transform, point, _| transform.translation = point.as_vec3());
    let face = steer("look_at", Transform::face);
    for (name, function) in
        [("world_position", position?), ("set_world_position", place?), ("look_at", face?)]
    {
        methods.raw_set(name, &function)?;
        offer(lua, name, function)?;
    }
    let verb = shared.function(lua, move |shared, lua, arguments| {
        let (path, parent) = shared.move_arguments("move_keeping_world", arguments, lua)?;
        shared.with(|session| {
            session.views.last_copy = None;
            let (key, to) = session.builder.locate_move(&path, &parent)?;
            Ok(session.builder.move_node_keeping_world(key, to, transforms)?)
        })
    });
    offer(lua, "move_keeping_world", verb?)
}

impl<T: NodeValue> Shared<T> {
    fn spatial_node(&self, function: &str, node: &Value, lua: &Lua) -> Outcome<NodeId> {
        self.watchdog.check_time(lua)?;
        self.locate(node)?.ok_or_else(|| wrong(function, "a path or a `self`", node))
    }

    fn position(&self, transforms: Transforms<T>, id: NodeId) -> Outcome<DVec3> {
        self.with(|session| {
            Ok(transforms.world(session.builder.store(), id.key).translation.as_dvec3())
        })
    }

    /// Reads a point of the world, or a node for the point where that is.
    fn point(
        &self,
        function: &str,
        transforms: Transforms<T>,
        point: Value,
        lua: &Lua,
    ) -> Outcome<DVec3> {
        if !(point.is_integer() || point.is_number())
            && let Some(id) = self.locate(&point)?
        {
            return self.position(transforms, id);
        }
        let ty = self.schema.find::<Vec3>().expect("a spatial type adds it");
        let (callee, intake) = (format_args!("`{function}`"), Intake::for_call(self, true, lua));
        let mut made =
            self.schema.arguments(&callee, &[ty], [point].into_iter().collect(), intake)?;
        Ok(unbox::<Vec3>(made.remove(0)).as_dvec3())
    }
}
