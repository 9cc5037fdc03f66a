//! Vector values, and vector fields in arithmetic and comparisons.

use tree_core::Tree;
use tree_core::glam::{IVec2, Quat, Vec3, vec3};
use tree_core::lua::mlua::{LightUserData, Lua};
use tree_core::lua::{LuaNode, Runtime};
use tree_core::spatial::{Spatial, Transform};

use crate::{Node, assert_refused, build, failure_in, runtime};

#[derive(Clone, Default, LuaNode)]
struct Body {
    transform: Transform,
    from: Vec3,
    to: Vec3,
    cell: IVec2,
    slots: [i32; 3],
    brush: Brush,
}

#[derive(Clone, Default, LuaNode)]
#[lua(methods(equals))]
struct Brush {
    copy: u32,
}

impl Brush {
    fn equals(&self, copies: u32) -> String {
        format!("{copies} of {}", self.copy)
    }
}

impl Spatial for Body {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }
}

#[test]
fn vectors_are_values_with_arithmetic() {
    build::<Node>(
        "local a, b = vec3(1, 2, 3), vec3(4, 6, 3)
         assert(a + b == vec3(5, 8, 6) and b - a == vec3(3, 4, 0) and -a == vec3(-1, -2, -3))
         assert(a * 2 == vec3(2, 4, 6) and 2 * a == a * 2 and b / 2 == vec3(2, 3, 1.5) and a * b == vec3(4, 12, 9))
         assert((b - a):length() == 5 and a:dot(b) == 25 and a:cross(b) == vec3(-12, 9, -2))
         assert((b - a):normalize() == vec3(0.6, 0.8, 0) and (a - a):normalize() == vec3(0, 0, 0))
         assert(a ~= b and vec2(1, 2) ~= a and vec2(3, 4):length() == 5 and vec4(1, 1, 1, 1):length() == 2)
         assert(tostring(a / 2) == 'vec3(0.5, 1, 1.5)' and a + { 1, 1, 1 } == vec3(2, 3, 4))",
    );
}

#[test]
fn a_quaternion_turns_as_glams_does() {
    let (q, r) = (Quat::from_rotation_y(0.7), Quat::from_rotation_x(-1.1));
    let [q_text, r_text] = [q, r].map(|q| format!("quat({}, {}, {}, {})", q.x, q.y, q.z, q.w));
    let tree =
        build::<Body>(&format!("create('a', {{ to = {q_text} * {r_text} * vec3(1, 2, 3) }})"));
    assert!(tree["a"].to.abs_diff_eq(q * r * vec3(1.0, 2.0, 3.0), 1e-5));
}

#[test]
fn a_field_works_in_the_same_operations() {
    let tree = build::<Body>(
        "create('a', { from = vec3(1, 2, 3), to = vec3(4, 6, 3), cell = vec2(3, 4) }, function(self)
           assert((self.to - self.from):length() == 5 and self.cell:length() == 5)
           assert(self.from:dot(self.to) == 25 and self.from:cross(self.to) == vec3(-12, 9, -2))
           assert(-self.from == vec3(-1, -2, -3) and 2 * self.from == vec3(1, 2, 3) + self.from)
           assert(tostring(self.from) == 'vec3(1, 2, 3)')
           self.from, self.cell = self.from + (self.to - self.from):normalize() * 5, self.cell * 2
         end)",
    );
    assert_eq!((tree["a"].from, tree["a"].cell), (vec3(4.0, 6.0, 3.0), IVec2::new(6, 8)));
}

#[test]
fn copy_outlives_its_block_and_equals_compares_contents() {
    let tree = build::<Body>(
        "local kept
         create('a', { from = { 0.1, 2, 3 }, slots = { 7, 8, 9 } }, function(self)
           assert(self.from:equals(vec3(0.1, 2, 3)) and vec3(0.1, 2, 3):equals(self.from))
           assert(not self.from:equals(self.to) and not self.from:equals(3) and not self.from:equals(nil))
           assert(self.slots:equals({ 7, 8, 9 }) and not self.slots:equals({ 7, 8 }))
           self.from, self.to = self.to:copy(), self.from:copy()
           self.transform:rotate_y(1)
           kept = self:copy()
           assert(self:equals(kept) and self.transform:equals(kept.transform))
           self.slots[1] = 0
           assert(not self:equals(kept))
         end)
         create('b', kept)",
    );
    let (a, b) = (&tree["a"], &tree["b"]);
    assert_eq!((a.from, a.to), (Vec3::ZERO, vec3(0.1, 2.0, 3.0)));
    assert_eq!((b.to, b.slots, b.transform), (a.to, [7, 8, 9], a.transform));
}

#[test]
fn a_mistake_in_arithmetic_names_its_line_and_operands() {
    for (code, wanted) in [
        ("vec3(1, 2)", "`vec3` takes 3 numbers"),
        ("vec2(1, '2')", "`vec2` takes 2 numbers"),
        ("vec3(1, 2, 3) + vec2(1, 2)", "a vec3 and a vec2"),
        ("self.from * nil", "a vec3 and a nil"),
        ("self.cell:cross(self.cell)", "`cross`"),
        ("vec2(1, 2).length()", "with a colon"),
        ("self.from + self.brush", "cannot apply `+`"),
        ("self.from:lerp(self.to)", "`lerp` takes a vector and a number"),
    ] {
        let source = format!("create(function(self)\nlocal _ = {code}\nend)");
        let text = failure_in(&mut runtime::<Body>(), source).to_string();
        assert!(text.starts_with("level.lua:2:") && text.contains(wanted), "{code}: {text}");
    }
}

#[test]
fn a_types_own_members_hide_the_built_in_ones() {
    build::<Body>(
        "create(function(self) self.brush.copy = 3
           assert(self.brush.copy == 3 and self.brush:equals(2) == '2 of 3') end)",
    );
}

#[test]
fn a_world_position_is_that_of_now() {
    build::<Body>(
        "create('ship', function(ship)
           ship.transform.scale = { 2, 2, 2 }
           create(function() create('flag', { transform = { translation = { 0, 3, 0 } } }, function(flag)
             ship.transform.translation.x = 10
             assert(flag:world_position() == vec3(10, 6, 0))
           end) end)
           ship.transform.translation.x = 20
         end)
         assert(world_position(root.ship.flag) == vec3(20, 6, 0) and world_position('ship').x == 20)",
    );
    build::<Node>("assert(world_position == nil)");
}

#[test]
fn reading_and_writing_a_group_makes_no_garbage() {
    let (mut tree, mut lua) = (Tree::<Body>::new(), runtime());
    let source =
        "local function block(self) for _ = 1, 20000 do self.slots[1] = self.slots[1] + 1 end end
        function go() with(root, block) end";
    lua.run(&mut tree, "a.lua", source).unwrap();
    lua.lua().gc_stop();
    lua.call::<()>(&mut tree, "go", ()).unwrap();
    let before = lua.lua().used_memory();
    lua.call::<()>(&mut tree, "go", ()).unwrap();
    assert!(lua.lua().used_memory() < before + 4000);
    assert_eq!(tree["root"].slots, [40000, 0, 0]);
}

#[test]
fn a_hosts_globals_and_operators_stay_its_own() {
    let host = Lua::new();
    let meta = "vec3 = 'mine' return { __add = function() return 'sum' end,
        __unm = function() return 'minus' end, __tostring = function() return 'text' end }";
    host.set_type_metatable::<LightUserData>(Some(host.load(meta).eval().unwrap()));
    host.globals().set("theirs", LightUserData(std::ptr::without_provenance_mut(64))).unwrap();
    let source = "assert(vec3 == 'mine' and theirs + 1 == 'sum' and -theirs == 'minus')
        assert(tostring(theirs) == 'text' and not pcall(function() return theirs * 2 end))
        create(function(self) assert(self.cell + 1 == vec2(1, 1) and self.cell + theirs == 'sum') end)";
    Runtime::<Body>::with_lua(host).unwrap().run(&mut Tree::new(), "a.lua", source).unwrap();
}

#[test]
fn luaus_own_vector_counts_as_a_vec3() {
    let tree = build::<Body>(
        "local make = vector and vector.create or vec3
         create('a', { from = make(1, 2, 3) }, function(self)
           assert(self.from:equals(make(1, 2, 3)))
           self.to = self.from + make(1, 1, 1)
         end)",
    );
    assert_eq!(tree["a"].to, vec3(2.0, 3.0, 4.0));
}

#[test]
fn a_vector_field_reads_as_a_value() {
    let tree = build::<Body>(
        "create('a', { from = { 0.1, 2, 3 }, to = { 4, 5, 6 }, cell = { 1, 2 } }, function(self)
           assert(self.from == vec3(0.1, 2, 3) and vec3(0.1, 2, 3) == self.from and self.cell == vec2(1, 2))
           assert(self.from ~= vec3(0.1001, 2, 3) and self.from ~= self.to and self.cell ~= vec2(1, 2.00000001))
           assert(self.transform.rotation == quat(0, 0, 0, 1) and self.transform.rotation:equals({ 0, 0, 0, 1 }))
           self.from, self.to = self.to, self.from
           kept = self.from
           self.from.x = 7
           assert(kept == vec3(4, 5, 6) and self.from.x == 7)
         end)
         assert(kept:length() > 0 and kept + kept == vec3(8, 10, 12) and tostring(kept) == 'vec3(4, 5, 6)')
         create('b', { from = kept })",
    );
    assert_eq!([tree["a"].from, tree["a"].to], [vec3(7.0, 5.0, 6.0), vec3(0.1, 2.0, 3.0)]);
    assert_eq!(tree["b"].from, vec3(4.0, 5.0, 6.0));
}

#[test]
fn a_kept_vector_writes_through_until_its_field_is_assigned_or_its_block_ends() {
    let tree = build::<Body>(
        "create('a', function(self) local at = self.to at.x = 1 at.y = at.x + 1 end)",
    );
    assert_eq!(tree["a"].to, vec3(1.0, 2.0, 0.0));
    for late in [
        "create(function(self) at = self.to end) at.x = 1",
        "create(function(self) local at = self.to self.to = { 1, 1, 1 } at.x = 2 end)",
        "create(function(self) local at = self.to self.to = at at.x = 2 end)",
        "create(function(self) local at = self.transform.scale self.transform = {} at.x = 2 end)",
        "create('n') create(function() at = ref(root.n).to end) at.x = 1",
    ] {
        assert_refused::<Body>(late, ":copy()");
    }
    let (mut tree, mut lua) = (Tree::<Body>::new(), runtime());
    lua.run(&mut tree, "a.lua", "create('a') at = ref(root.a).to at.x = 1").unwrap();
    assert!(lua.run(&mut tree, "a.lua", "at.x = 2").unwrap_err().to_string().contains(":copy()"));
    lua.run(&mut tree, "a.lua", "at = at:copy() at.x = 3").unwrap();
    assert_eq!(tree["a"].to, Vec3::X);
}

#[test]
fn no_write_leaves_a_number_that_is_not_finite_or_a_rotation_that_scales() {
    for write in [
        "self.to.x = 0 / 0",
        "self.to = vec3(1, 1 / 0, 1)",
        "self.to = { z = -1 / 0 }",
        "self.to = setmetatable({}, { __index = { x = 0 / 0 } })",
        "self.transform:rotate_y(1 / 0)",
        "create({ to = { 0 / 0 } })",
        "self:set_world_position({ 0 / 0, 0, 0 })",
    ] {
        assert_refused::<Body>(&format!("create(function(self) {write} end)"), "a finite number");
    }
    assert_refused::<Node>("create(function(self) self.speed = 1 / 0 end)", "a finite number");
    for write in ["rotation.y = 1.57", "rotation = { y = 1.57 }", "rotation = { 0, 1.57, 0 }"] {
        assert_refused::<Body>(
            &format!("create(function(self) self.transform.{write} end)"),
            "rotate_y",
        );
    }
    let tree = build::<Body>("create('a', { transform = { rotation = { 0, 3, 0, 4 } } })");
    assert_eq!(tree["a"].transform.rotation, Quat::from_xyzw(0.0, 0.6, 0.0, 0.8));
}

#[test]
fn vectors_have_a_distance_and_can_be_blended() {
    build::<Node>(
        "assert(vec3(1, 1, 1):distance(vec3(4, 5, 1)) == 5 and vec2(0, 0):distance({ 0, 2 }) == 2)
         assert(vec3(0, 2, 4):lerp(vec3(4, 2, 0), 0.25) == vec3(1, 2, 3))
         local half = quat(0, 0, 0, 1):lerp(quat(0, -0.8, 0, -0.6), 0.5)
         assert(math.abs(half:length() - 1) < 1e-9 and half.y > 0 and half.w > 0.8)",
    );
}

#[test]
fn a_script_places_and_turns_nodes_in_the_world() {
    let tree = build::<Body>(
        "create('ship', { transform = { translation = { 10, 0, 0 }, scale = { 2, 2, 2 } } }, function(ship)
           ship.transform:rotate_z(1)
           create('gun', function(gun) gun:set_world_position({ 1, 2, 3 }) end)
         end)
         create('goal') set_world_position(root.goal, vec3(5, 2, 3))
         ref(root.ship.gun):look_at(root.goal)
         create('cup', { transform = { translation = { 0, 7, 0 } } }, function(self) self.transform:look_at({ 0, 9, 0 }) end)
         move_keeping_world('cup', 'ship')",
    );
    let [gun, cup] = ["ship.gun", "ship.cup"].map(|path| tree.world_transform(path).unwrap());
    let is_near = |a: tree_core::glam::Vec3A, b: Vec3| Vec3::from(a).abs_diff_eq(b, 1e-4);
    assert!(
        is_near(gun.translation, vec3(1.0, 2.0, 3.0)) && is_near(cup.translation, 7.0 * Vec3::Y)
    );
    assert!(is_near(gun.z_axis, 2.0 * Vec3::X) && is_near(gun.y_axis, 2.0 * Vec3::Y), "{gun}");
    assert!(is_near(cup.z_axis, Vec3::Y), "{cup}");
    assert_refused::<Body>(
        "create({ transform = { scale = { 0, 1, 1 } } }, function()
           create(function(self) self:set_world_position({ 1, 1, 1 }) end) end)",
        "zero scale",
    );
}
