//! How the types of `glam` and of [`spatial`](crate::spatial) look from Lua.

use glam::{DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Quat, UVec2, UVec3, UVec4};
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::schema::Form;
use super::{Description, LuaNode};
use crate::spatial::{Aabb, Transform};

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
        this.starts_as(Self::default);
        this.field("translation", |it| &mut it.translation);
        this.field("rotation", |it| &mut it.rotation).doc("A quaternion.");
        this.field("scale", |it| &mut it.scale);
        this.field("shear", |it| &mut it.shear);
        for (name, axis) in [("rotate_x", Vec3::X), ("rotate_y", Vec3::Y), ("rotate_z", Vec3::Z)] {
            this.method(name, move |it: &mut Self, radians: f32| {
                it.rotation = (Quat::from_axis_angle(axis, radians) * it.rotation).normalize();
            });
        }
    }
}
