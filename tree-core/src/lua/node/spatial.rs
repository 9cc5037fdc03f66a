//! How the types of `glam` and of [`spatial`](crate::spatial) look from Lua.

use glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4};
use glam::{Vec2, Vec3, Vec3A, Vec4};
use mlua::{Lua, Value};

use super::schema::{Form, Schema, TypeIndex};
use super::{Description, LuaNode, Purpose};
use crate::id::SlabKey;
use crate::spatial::{Aabb, Spatial, Transform, world_transform};
use crate::storage::Store;

macro_rules! vectors {
    ($($($vector:ident),+ => $parts:tt;)*) => {$($(vectors!(@one $vector $parts);)+)*};
    (@one $vector:ident $parts:tt) => {
        impl LuaNode for $vector {
            fn describe(this: &mut Description<'_, Self>) {
                vectors!(@describe this $parts);
            }
        }
    };
    (@describe $this:ident [$($part:ident)+]) => {
        $this.ty.form = Form::Vector;
        $this.starts_as(Self::default)$(.field(stringify!($part), |it| &mut it.$part))+;
    };
}

vectors! {
    Vec2, DVec2, IVec2, UVec2 => [x y];
    Vec3, Vec3A, DVec3, IVec3, UVec3 => [x y z];
    Vec4, DVec4, IVec4, UVec4 => [x y z w];
}

impl LuaNode for Quat {
    fn describe(this: &mut Description<'_, Self>) {
        vectors!(@describe this [x y z w]);
        this.ty.whole_list =
            Some("a quaternion has four numbers, and no angles; turn a transform with `rotate_y`");
    }
}

impl LuaNode for Aabb {
    fn describe(this: &mut Description<'_, Self>) {
        this.starts_as(Self::default).field("min", |it| &mut it.min).field("max", |it| &mut it.max);
    }
}

/// Scripts see its public fields, and turn it with `rotate_x`, `rotate_y` and
/// `rotate_z`, which take radians about the parent's axes.
impl LuaNode for Transform {
    fn describe(this: &mut Description<'_, Self>) {
        this.starts_as(Self::default).spatial();
        this.field("translation", |it| &mut it.translation);
        this.field("rotation", |it| &mut it.rotation).doc("A quaternion.");
        this.field("scale", |it| &mut it.scale);
        this.field("shear", |it| &mut it.shear);
        for (name, axis) in [("rotate_x", Vec3::X), ("rotate_y", Vec3::Y), ("rotate_z", Vec3::Z)] {
            this.method(name, move |it: &mut Self, radians: f32| {
                // `normalize` would panic under `glam-assert`, at a script's zero or NaN.
                let turned = Vec4::from(Quat::from_axis_angle(axis, radians) * it.rotation);
                it.rotation = Quat::from_vec4(turned / turned.length());
            });
        }
    }
}

impl<S: Spatial + 'static> Description<'_, S> {
    /// Gives scripts `world_position`, if this is the node type. Needs the feature `glam`.
    ///
    /// The derive calls it for a type that is [`Spatial`]. A generic type has to be described by hand.
    ///
    /// ```
    /// use tree_core::lua::{Description, LuaNode};
    /// use tree_core::spatial::{Spatial, Transform};
    ///
    /// struct Node(Transform);
    ///
    /// impl Spatial for Node {
    ///     fn transform(&self) -> &Transform { &self.0 }
    ///     fn transform_mut(&mut self) -> &mut Transform { &mut self.0 }
    /// }
    ///
    /// impl LuaNode for Node {
    ///     fn describe(node: &mut Description<'_, Self>) {
    ///         node.spatial().field("transform", |node| &mut node.0);
    ///     }
    /// }
    /// ```
    #[expect(clippy::missing_panics_doc, reason = "the schema knows each value's type")]
    pub fn spatial(&mut self) -> &mut Self {
        self.ty.transform =
            Some(|value| value.downcast_ref::<S>().expect("it is an `S`").transform());
        self.schema.add::<Vec3>();
        self
    }
}

impl Schema {
    pub(crate) fn is_spatial(&self, ty: TypeIndex) -> bool {
        self[ty].transform.is_some()
    }

    /// Returns the world position of `key` as a vector value. `ty` is the type `T`.
    pub(crate) fn world_position<T: 'static>(
        &self,
        ty: TypeIndex,
        store: &Store<T>,
        key: SlabKey,
        lua: &Lua,
    ) -> mlua::Result<Value> {
        let (Some(transform), Some(vec3)) = (self[ty].transform, self.find::<Vec3>()) else {
            return Ok(Value::Nil);
        };
        let world = world_transform(store, key, |value| transform(value));
        self.export(vec3, &mut Vec3::from(world.translation), Purpose::Show, lua)
    }
}
