//! How the types of `glam` and of [`spatial`](crate::spatial) look from Lua.

use glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4};
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::description::{Description, LuaNode};
use super::schema::{Form, Schema, TypeIndex, cast};
use crate::spatial::{Aabb, Spatial, Transform, Transforms};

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
        this.ty.normalize = Some(|rotation| {
            let rotation = cast::<Self>(rotation);
            let unit = Vec4::from(*rotation).as_dvec4().try_normalize();
            // One that is near enough stays exactly as it was given.
            if let Some(unit) = unit.filter(|_| (rotation.length_squared() - 1.0).abs() > 1e-5) {
                *rotation = Self::from_vec4(unit.as_vec4());
            }
            unit.is_some()
        });
    }
}

impl LuaNode for Aabb {
    fn describe(this: &mut Description<'_, Self>) {
        this.starts_as(Self::default).field("min", |it| &mut it.min).field("max", |it| &mut it.max);
    }
}

/// Scripts see its public fields. They turn it with `rotate_x`, `rotate_y` and `rotate_z`, which take
/// radians about the parent's axes, and with `look_at`, which takes a point in the parent's space.
impl LuaNode for Transform {
    fn describe(this: &mut Description<'_, Self>) {
        this.starts_as(Self::default).spatial();
        this.field("translation", |it| &mut it.translation);
        this.field("rotation", |it| &mut it.rotation).doc("A quaternion.");
        this.field("scale", |it| &mut it.scale);
        this.field("shear", |it| &mut it.shear);
        this.schema.allow_clones::<Self>();
        this.method("look_at", |it: &mut Self, point: Vec3| it.face(point.as_dvec3(), DVec3::Y));
        for (name, axis) in [("rotate_x", Vec3::X), ("rotate_y", Vec3::Y), ("rotate_z", Vec3::Z)] {
            this.method(name, move |it: &mut Self, radians: f32| {
                // `normalize` would panic under `glam-assert`, at a rotation of no length.
                let turned = Vec4::from(Quat::from_axis_angle(axis, radians) * it.rotation);
                it.rotation = Quat::from_vec4(turned / turned.length());
            });
        }
    }
}

impl<S: Spatial + 'static> Description<'_, S> {
    /// Gives scripts `world_position` and the other [spatial functions](crate::manual::lua#vectors), if this is the node type. Needs the feature `glam`.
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
    pub fn spatial(&mut self) -> &mut Self {
        self.ty.transforms = Some(Box::new(Transforms::<S>::OF_SPATIAL));
        self.schema.add::<Vec3>();
        self
    }
}

impl Schema {
    /// Returns the transforms of `T`, whose type is `ty`, if it is spatial.
    pub(crate) fn transforms<T: 'static>(&self, ty: TypeIndex) -> Option<Transforms<T>> {
        self[ty].transforms.as_ref()?.downcast_ref().copied()
    }
}
