//! The types of `glam` and `spatial` as fields.

use tree_core::glam::{IVec2, Quat, Vec3, Vec3A, Vec4};
use tree_core::lua::LuaNode;
use tree_core::spatial::{Aabb, Transform};

use crate::{build, failure_in, runtime};

#[derive(Clone, Default, LuaNode)]
struct Body {
    position: Vec3,
    velocity: Vec3A,
    tint: Vec4,
    cell: IVec2,
    transform: Transform,
    bounds: Option<Aabb>,
}

#[test]
fn a_vector_takes_a_part_a_list_a_table_or_another_vector() {
    let tree = build::<Body>(
        "create('a', function(self)
           self.position = {1, 2, 0}
           self.position.z = self.position.x + self.position.y
           self.velocity = {y = 5}
           self.tint.w = 0.5
           self.cell = {3, -4}
           self.transform.translation = self.position
           self.transform:rotate_y(math.pi / 2)
           self.bounds = {min = {0, 0, 0}, max = self.position}
         end)",
    );
    let (body, corner) = (&tree["a"], Vec3::new(1.0, 2.0, 3.0));
    assert_eq!((body.position, body.transform.translation), (corner, corner));
    assert_eq!((body.velocity, body.tint), (Vec3A::Y * 5.0, Vec4::W / 2.0));
    assert_eq!(body.cell, IVec2::new(3, -4));
    assert_eq!(body.bounds, Some(Aabb { min: Vec3::ZERO, max: corner }));
    assert!(body.transform.rotation.abs_diff_eq(Quat::from_rotation_y(90_f32.to_radians()), 1e-6));
}

#[test]
fn a_wrong_vector_is_an_error() {
    for (statement, expected) in [
        ("self.position = {1, 2, 3, 4}", "no field `4`"),
        ("self.transform.rotation = {0, 1.57, 0}", "a quaternion has four numbers"),
        ("self.transform.rotation = {0, 0, 0, 0}", "four zeros"),
        ("self.position.w = 1", "`Vec3` has no field `w`"),
        ("self.cell.x = 0.5", "a whole number"),
        ("self.transform.scael = {1, 1, 1}", "did you mean `scale`?"),
    ] {
        let source = format!("create(function(self) {statement} end)");
        let error = failure_in(&mut runtime::<Body>(), source).to_string();
        assert!(error.starts_with("level.lua:1:") && error.contains(expected), "{error}");
    }
}

/// The tests are built with `glam-assert`, under which `glam` panics at such numbers.
#[test]
fn no_rotation_of_a_script_makes_glam_panic() {
    for (rotation, angle) in
        [("0, 0, 1e-30, 0", "1"), ("3, 0, 0, 4", "0/0"), ("1e30, 0, 0, 1", "1")]
    {
        let source = format!(
            "for _, name in ipairs({{ 'a', 'b' }}) do create(name, function(self)
               self.rotation = {{ {rotation} }}
               self:world_position()
               if name == 'b' then pcall(self.rotate_y, self, {angle}) end
             end) end"
        );
        let mut tree = build::<Transform>(&source);
        tree.update_spatial();
        for (node, parent) in [("a", "b"), ("b", "a")] {
            let mut tree = tree.clone();
            let is_moved = tree.move_keeping_world(node, parent).is_ok();
            assert_eq!(tree.contains(node), !is_moved);
        }
    }
}

#[test]
fn a_path_is_no_vector_and_a_vec3_is_no_rotation() {
    let refused = |write: &str| {
        let source = format!("create(function(self) {write} end)");
        failure_in(&mut runtime::<Transform>(), source).to_string()
    };
    assert!(refused("self.scale = root.sheep").ends_with("got a path"));
    assert_eq!(
        refused("self.rotation = vec3(0, 1.57, 0)"),
        refused("self.rotation = { 0, 1.57, 0 }")
    );
}
