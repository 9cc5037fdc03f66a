use tree_core::lua::{Description, LuaNode, Runtime, mlua};
use tree_core::{ErrorKind, Tree};

use crate::{Node, build, failure_in, runtime};

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
#[lua(methods(scaled, push))]
struct Point {
    x: f32,
    y: f32,
}

impl Point {
    fn scaled(&self, by: Option<f32>) -> Self {
        Self { x: self.x * by.unwrap_or(2.0), y: self.y * by.unwrap_or(2.0) }
    }

    #[expect(clippy::needless_pass_by_value, reason = "Lua hands its arguments over")]
    fn push(&mut self, by: Self) {
        *self = Self { x: self.x + by.x, y: self.y + by.y };
    }
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
enum Team {
    #[default]
    Red,
    #[lua(rename = "blue")]
    Blue,
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
enum Shape {
    #[default]
    Empty,
    Circle {
        size: f32,
    },
    Box {
        size: Point,
    },
    Label(String),
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Gold(u32);

#[derive(Clone, Debug, PartialEq, LuaNode)]
struct Key {
    teeth: u8,
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Pair<A>(A, A);

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Rich {
    position: Point,
    target: Option<Point>,
    title: Option<String>,
    team: Team,
    shape: Shape,
    gold: Gold,
    key: Option<Key>,
    colour: [u8; 3],
    ends: Pair<Point>,
    #[lua(rename = "type")]
    class: bool,
    #[lua(read_only)]
    home: Point,
    #[lua(skip)]
    secret: Vec<u8>,
}

#[track_caller]
fn after(code: &str) -> Rich {
    std::mem::take(&mut build::<Rich>(&format!("create('a', function(self) {code} end)"))["a"])
}

#[track_caller]
fn refused(code: &str, words: &str) {
    let error = failure_in(&mut runtime::<Rich>(), format!("create(function(self) {code} end)"));
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn a_nested_field_is_written_through() {
    let node =
        after("self.position.x = 3 local p = self.position p.y = p.x + 1 self.ends[2].x = 5");
    assert_eq!((node.position, node.ends.1), (Point { x: 3.0, y: 4.0 }, Point { x: 5.0, y: 0.0 }));
}

#[test]
fn a_table_sets_the_fields_that_it_has() {
    let node = after(
        "self.position.y = 2 self.position = {x = 1} self.colour = {1, 2} self.colour[3] = 9",
    );
    assert_eq!((node.position, node.colour), (Point { x: 1.0, y: 2.0 }, [1, 2, 9]));
}

#[test]
fn a_table_with_one_bad_entry_changes_nothing() {
    let node = after("assert(not pcall(function() self.colour = {1, 2, 300} end))");
    assert_eq!(node.colour, [0; 3]);
    refused("self.position = {x = 1, z = 2}", "cannot set `position`: `Point` has no field `z`");
    refused("self.ends = {[1] = {x = 'a'}}", "in `1`: in `x`: expected a number");
}

#[test]
fn one_part_can_be_copied_to_another() {
    let node = after("self.position.x = 3 self.target = self.position self.position.x = 4");
    assert_eq!((node.position.x, node.target), (4.0, Some(Point { x: 3.0, y: 0.0 })));
}

#[test]
fn none_is_nil() {
    let node = after(
        "assert(self.title == nil and self.target == nil) self.title = 'Sir' assert(self.title == 'Sir')
         self.target = {} self.target.x = 1 self.target = nil",
    );
    assert_eq!((node.title.as_deref(), node.target), (Some("Sir"), None));
    refused("self.target = {} local t = self.target self.target = nil t.x = 1", ":copy()");
    refused(
        "self.key = {teeth = 3}",
        "Lua cannot make a `Key`, because it is generic or has no `Default`",
    );
}

#[test]
fn a_plain_enum_is_text() {
    assert_eq!(after("assert(self.team == 'Red') self.team = 'blue'").team, Team::Blue);
    refused(
        "self.team = 'Blue'",
        r#"expected one of "Red", "blue", got "Blue"; did you mean `blue`?"#,
    );
}

#[test]
fn an_enum_with_fields_has_a_kind() {
    let shape = |code| after(code).shape;
    let circle = "self.shape = {kind = 'Circle', size = 2} assert(self.shape.kind == 'Circle')";
    assert_eq!(shape(circle), Shape::Circle { size: 2.0 });
    let square = "self.shape.kind = 'Box' self.shape.size.x = 3";
    assert_eq!(shape(square), Shape::Box { size: Point { x: 3.0, y: 0.0 } });
    assert_eq!(shape("self.shape = 'Label' self.shape[1] = 'hi'"), Shape::Label("hi".into()));
    refused("self.shape.size = 1", r#"`Shape` of the kind "Empty" has no field `size`"#);
    refused("self.shape = {size = 1}", "expected a `kind` that is one of");
}

#[test]
fn attributes_rename_hide_and_protect() {
    let node = after("self.type = true self.gold = self.gold + 5 assert(self.home.x == 0)");
    assert_eq!((node.class, node.gold), (true, Gold(5)));
    refused("self.class = true", "no field `class`");
    refused("self.secret = {}", "no field `secret`");
    refused("self.home = {}", "cannot set `home`: it is read-only");
    refused("self.home.x = 1", "cannot set `x`: it is read-only");
    refused("self.home:push({x = 1})", "cannot call `push` on a read-only field");
}

#[test]
fn a_part_is_locked_with_its_block() {
    let source = "create(function(self) create(function() kept = self.position end) kept.x = 1 end)\nkept.x = 2";
    let error = failure_in(&mut runtime::<Rich>(), source);
    assert!(error.kind() == ErrorKind::Locked && error.to_string().starts_with("level.lua:2:"));
}

#[test]
fn methods_take_and_give_the_same_values_as_fields() {
    let node = after(
        "self.position:push({x = 1}) self.position:push(self.position) self.target = self.position:scaled()",
    );
    assert_eq!(node.target, Some(Point { x: 4.0, y: 0.0 }));
    let tree =
        build::<Node>("create('a', function(self) assert(not self:is_alive()) self:heal(5) end)");
    assert_eq!(tree["a"].hp, 5);
}

#[test]
fn a_type_can_describe_itself_by_hand() {
    #[derive(Clone, Default)]
    struct Texture(usize);
    impl LuaNode for Texture {
        fn describe(this: &mut Description<'_, Self>) {
            this.converts(
                "string",
                |texture, lua| lua.pack("#".repeat(texture.0)),
                |value, lua| Ok(Self(lua.unpack::<String>(value)?.len())),
            );
        }
    }
    #[derive(Clone, Default)]
    struct Wall(Texture);
    impl LuaNode for Wall {
        fn describe(this: &mut Description<'_, Self>) {
            this.field("texture", |wall| &mut wall.0);
        }
    }
    let tree: Tree<Wall> =
        build("create('a', function(self) self.texture = 'oak' assert(self.texture == '###') end)");
    assert_eq!(tree["a"].0.0, 3);
}

#[test]
fn a_type_that_contains_itself_is_refused() {
    #[derive(Clone, Default)]
    struct Chain;
    impl LuaNode for Chain {
        fn describe(this: &mut Description<'_, Self>) {
            this.field("next", |chain| chain);
        }
    }
    let error = Runtime::<Chain>::with_lua(mlua::Lua::new()).unwrap_err();
    assert!(error.to_string().contains("`Chain` contains itself"), "{error}");
}

#[test]
fn the_definitions_list_fields_methods_and_prefabs() {
    let mut lua = runtime::<Node>();
    lua.register("well", || |_: &mut tree_core::Builder<Node>| Ok(())).unwrap();
    let text = lua.definitions() + &runtime::<Rich>().definitions();
    for line in [
        "---@alias tree.Block fun(self: Node): ...",
        "---@alias tree.Prefab function|\"well\"",
        "---@field hp integer Hit points.",
        "---@field heal fun(self: Node, arg1: integer): nil",
        "---@field team \"Red\"|\"blue\"",
        "---@field title string|nil",
    ] {
        assert!(text.lines().any(|written| written == line), "{line} is not in\n{text}");
    }
    assert!(!text.contains("secret"));
}
