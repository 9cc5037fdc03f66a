//! Libraries that know nothing of the binding work on its values.

use tree_core::glam::Vec3;
use tree_core::lua::{Data, LuaNode};
use tree_core::{NodeId, Path};

use crate::build;

#[derive(Clone, Default, LuaNode)]
struct Thing {
    size: Vec3,
    tags: Vec<String>,
    target: Option<NodeId>,
    home: Option<Path>,
    data: Data,
}

#[track_caller]
fn after(code: &str) -> Thing {
    let libraries = include_str!("libraries.lua");
    let first = "{ size = { 1, 2, 3 }, tags = { 'a' }, data = { log = { 7 }, none = {} } }";
    std::mem::take(
        &mut build::<Thing>(&format!(
            "{libraries} create('a', {first}, function(self) {code} end)"
        ))["a"],
    )
}

#[test]
fn an_encoder_and_an_inspector_see_every_part() {
    after(
        r#"local size = '{"x":1,"y":2,"z":3}'
        assert(encode(self.size) == size and encode(vec3(1, 2, 3)) == size and encode(self.size:copy()) == size)
        assert(encode(self.data) == '{"log":[7],"none":[]}' and next(self.data.none) == nil and rawlen(self.data.log) == 1)
        assert(encode(self:copy()) == '{"data":' .. encode(self.data) .. ',"size":' .. size .. ',"tags":["a"]}')
        assert(inspect(self.size) == '{x=1.0 y=2.0 z=3.0}' and inspect(self.data) == '{log={1=7} none={}}')"#,
    );
}

#[test]
fn a_path_or_a_reference_is_never_lost_silently() {
    after(
        "self.home, self.target = root.a, self
         assert(not pcall(encode, { self.home }) and not pcall(encode, { self.target }) and not pcall(encode, self.tags))
         assert(inspect(self:copy()):find('home=root.a .* target=ref%(root.a%)'))
         assert(self:equals(deep_copy(self:copy())))",
    );
}

#[test]
fn copies_tweens_and_classes_write_what_they_should() {
    let thing = after(
        "local copy = deep_copy(self.size)
         copy.x = 9
         assert(copy + copy == vec3(18, 4, 6) and self.size.x == 1 and deep_copy(self.data).log[1] == 7)
         tween(self, { size = { x = 3 } }, 0.5)
         self.size = tween(self.size:copy(), vec3(2, 4, 3), 0.5)
         rawset(self.size, 'z', 4)
         rawset(self.data, 'made', class({ z = 1, scale = print })({ x = 5 }))
         create('b', { size = class({ z = 1, scale = print })({ x = 5 }) }, function(b) assert(b.size == vec3(5, 0, 1)) end)",
    );
    assert_eq!(thing.size, Vec3::new(2.0, 3.0, 4.0));
    assert_eq!(format!("{:?}", thing.data.get("made")), r#"Some({"x": 5})"#);
}

#[test]
fn next_goes_on_from_a_key_that_was_removed() {
    after(
        "self.data = { 1, a = 2, b = 3, [false] = 4, [root.z] = 5, [root.a.b] = 6 }
         mount(function() self.data[root.c] = 7 end)
         local paths, sum = { [root.z] = 5, [root.a.b] = 6, [root.a.c] = 7 }, 0
         for key, value in next, self.data do
           assert(value < 5 or paths[key] == value)
           self.data[key], sum = nil, sum + value
           assert((next(self.data) == nil) == (sum == 28))
           collectgarbage()
         end
         assert(sum == 28 and next(self, 'size') == 'tags' and not pcall(next, self, 'sise'))",
    );
}

#[test]
fn a_table_is_emptied_with_next_in_linear_time() {
    after(
        "for at = 1, 5000 do self.data[at] = at end
         while next(self.data) do self.data[next(self.data)] = nil end
         assert(type(next(self.data)) == 'nil' and type(next(self.tags, 1)) == 'nil')",
    );
}

#[test]
fn rawget_reads_every_part_of_a_node() {
    after(
        "assert(rawget(self.tags, 1) == 'a' and rawget(self.size, 'y') == 2 and rawget(self.data.log, 1) == 7)
         assert(rawget(self.data, 'copy') == nil)",
    );
}

#[test]
fn pairs_finds_a_path_that_was_stored_from_an_anonymous_root() {
    after(
        "create(function() mount(function()
           self.data = { [root.b.c] = 1 }
           create('b', function() mount(function() assert(select(2, next(self.data)) == 1) end) end)
         end) end)",
    );
}
