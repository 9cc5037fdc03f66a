//! Whole values on their way into Rust: copies, tables and a prefab's arguments.

use tree_core::lua::LuaNode;
use tree_core::{Builder, ErrorKind, Tree};

use crate::{build, failure, failure_in, runtime};

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Gear {
    weapon: Option<String>,
    arrows: u8,
    gold: u8,
    charm: Option<Charm>,
}

/// It has no `Default`, so a script cannot make one.
#[derive(Clone, Debug, PartialEq, LuaNode)]
struct Charm {
    luck: u8,
}

#[derive(Clone, Default, LuaNode)]
struct Hero {
    gear: Gear,
}

#[derive(Clone, Default, LuaNode)]
struct Newtype(Hero);

#[test]
fn a_copy_takes_along_what_is_absent() {
    let tree = build::<Hero>(
        "create(function(a) create('b', function(b) b.gear = {weapon = 'axe'} b.gear = a.gear end) end)",
    );
    assert_eq!(tree["b"].gear, Gear::default());
}

#[test]
fn a_table_with_a_part_that_cannot_be_made_changes_nothing() {
    // Lua's order of a table's keys differs from one state to the next.
    for _ in 0..20 {
        let write = "self.gear = {weapon = 'axe', arrows = 1, gold = 1, charm = {luck = 1}}";
        let source =
            format!("create('a', function(self) assert(not pcall(function() {write} end)) end)");
        assert_eq!(build::<Hero>(&source)["a"].gear, Gear::default());
    }
}

#[test]
fn a_node_type_may_be_a_newtype() {
    let tree = build::<Newtype>("create('a', function(self) self.gear.gold = 3 end)");
    assert_eq!(tree["a"].0.gear.gold, 3);
}

#[test]
fn the_arguments_of_a_prefab_are_checked_like_fields() {
    let mut lua = runtime::<Hero>();
    let archer = |name: String, gear: Gear, is_awake: bool| {
        move |b: &mut Builder<Hero>| {
            b.create_named(format!("{name} {is_awake}"), Hero { gear }).map(drop)
        }
    };
    lua.register("archer", archer).unwrap();
    let mut tree = Tree::new();
    let source =
        "create(function(self) self.gear.arrows = 9 mount('archer', 'Ida', self.gear, true) end)";
    tree.edit(|editor| lua.run(editor, "a.lua", source)).unwrap();
    assert_eq!(tree["Ida true"].gear.arrows, 9);

    lua.limits_mut().text_bytes = 10;
    for (arguments, expected) in [
        ("7, {}, true", "argument 1 of the prefab \"archer\": expected text, got 7"),
        ("'Ida', {}", "argument 3 of the prefab \"archer\": expected true or false, got nil"),
        ("'Ida', {}, true, 4", "takes 3, and got 4"),
        ("'Ida the Unready', {}, true", "limit of 10 bytes of text"),
    ] {
        let error = failure_in(&mut lua, format!("mount('archer', {arguments})")).to_string();
        assert!(error.starts_with("level.lua:1:") && error.ends_with(expected), "{error}");
    }
}

#[test]
fn a_script_may_speak_of_limits_in_its_own_errors() {
    assert_eq!(failure("error('card stack overflow')").kind(), ErrorKind::Script);
    let source = "pcall(error, 'robot has not enough memory') create('after')";
    assert!(build::<Hero>(source).contains("after"));
}

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
struct Numbers {
    unsigned: u64,
    signed: i64,
    optional: Option<u64>,
}

#[derive(Clone, Default, LuaNode)]
struct Counter {
    from: Numbers,
    to: Numbers,
    whole: Numbers,
    text: String,
}

#[test]
fn every_integer_is_copied_exactly() {
    let mut lua = runtime::<Counter>();
    let edges = [0, 1 << 31, 1 << 53, 1 << 63, 0x9E37_79B9_7F4A_7C15_u64];
    for unsigned in edges.into_iter().flat_map(|n| [n.wrapping_sub(1), n, n + 1, n.wrapping_neg()])
    {
        let from = Numbers { unsigned, signed: unsigned.cast_signed(), optional: Some(unsigned) };
        let mut tree = Tree::with_root(Counter { from: from.clone(), ..Counter::default() });
        let source = "with(root, function(s)
            s.to.unsigned, s.to.signed, s.to.optional = s.from.unsigned, s.from.signed, s.from.optional
            s.whole = s.from
            assert(s.to.unsigned == s.from.unsigned and s.to.signed <= s.from.signed)
        end)";
        lua.run(&mut tree, "a.lua", source).unwrap();
        assert_eq!((&tree["root"].to, &tree["root"].whole), (&from, &from));
    }
}

#[test]
fn an_integer_that_lua_cannot_hold_is_a_name_and_text_but_takes_no_arithmetic() {
    let from = Numbers { unsigned: 0xFF << 56, ..Numbers::default() };
    let (mut tree, mut lua) = (Tree::with_root(Counter { from, ..Counter::default() }), runtime());
    let source =
        "with(root, function(s) big = s.from.unsigned s.text = 'n' .. big create(here[big])
        assert(({ [big] = true })[s.from.unsigned] and exists(big)) end)";
    lua.run(&mut tree, "a.lua", source).unwrap();
    assert!(tree["root"].text == "n18374686479671623680" && tree.contains("18374686479671623680"));
    let error = failure_in(&mut lua, "local _ = big + 1").to_string();
    assert!(
        error.starts_with("level.lua:1: 18374686479671623680 is too large for arithmetic"),
        "{error}"
    );
    let error = failure_in(&mut lua, "create(function(s) s.to.signed = big end)").to_string();
    assert!(error.ends_with("got 18374686479671623680"), "{error}");
    if cfg!(feature = "sandbox") {
        lua.run(&mut tree, "a.lua", "assert(big > 0 and 1.5 < big and big < math.huge)").unwrap();
    }
}

#[test]
fn a_table_gives_the_fields_that_it_inherits() {
    let tree = build::<Hero>(
        "local archer = setmetatable({ arrows = 9, gold = 1 }, { __index = { weapon = 'bow' } })
        create('a', function(self) self.gear = setmetatable({ gold = 2 }, { __index = archer }) end)
        local class = { gold = function() end, unrelated = true }
        create('b', function(self) self.gear = setmetatable({ arrows = 3 }, { __index = class }) end)",
    );
    assert_eq!(
        tree["a"].gear,
        Gear { weapon: Some("bow".into()), arrows: 9, gold: 2, charm: None }
    );
    assert_eq!(tree["b"].gear, Gear { arrows: 3, ..Gear::default() });
    let strict = "create({ gear = setmetatable({}, { __index = function(_, key) error('no ' .. key) end }) })";
    assert_eq!(failure_in(&mut runtime::<Hero>(), strict).to_string(), "level.lua:1: no weapon");
    let tree = build::<Hero>(
        "create('a', function(a)
          a.gear = { weapon = 'axe', gold = 4 }
          create('b', function(b) b.gear = setmetatable({ gold = 2 }, { __index = a.gear }) end)
          create('c', function(c) c.gear = setmetatable({}, { __index = function() return a.gear.gold end }) end)
        end)",
    );
    assert_eq!(tree["a.b"].gear, Gear { weapon: Some("axe".into()), gold: 2, ..Gear::default() });
    assert_eq!(tree["a.c"].gear, Gear { arrows: 4, gold: 4, ..Gear::default() });
}

#[derive(Clone, Default, LuaNode)]
struct Belt {
    slots: [i32; 3],
    longer: [i32; 4],
    gear: Gear,
}

#[test]
fn an_array_has_a_length_and_can_be_iterated() {
    build::<Belt>(
        "create(function(self)
          self.slots = { 6, 4, 5 }
          assert(#self.slots == 3 and #self.longer == 4 and self.slots[4] == nil and self.longer[5] == nil)
          assert(not pcall(function() self.slots[4] = 1 end) and not pcall(function() self.longer[5] = 1 end))
          assert(not pcall(function() return self.slots[0] end) and not pcall(function() return #self.gear end))
          if _VERSION ~= 'Lua 5.4' then return end
          for _, iterate in ipairs({ ipairs, pairs }) do
            local sum = 0
            for at, item in iterate(self.slots) do sum = sum + at * item end
            assert(sum == 29)
          end
          table.sort(self.slots)
          assert(table.concat(self.slots, ' ') == '4 5 6')
        end)",
    );
}

#[test]
fn any_name_is_one_string_in_the_definitions() {
    #[derive(Clone, Default, LuaNode)]
    enum Size {
        #[default]
        #[lua(rename = "12\"")]
        Large,
    }
    #[derive(Clone, Default, LuaNode)]
    struct Pizza {
        #[lua(rename = "a\"b\\\n")]
        size: Size,
    }
    let mut lua = runtime::<Pizza>();
    lua.register("say \"hi\"", || |_: &mut Builder<Pizza>| Ok(())).unwrap();
    let text = lua.definitions();
    assert!(text.contains(r#"---@field ["a\"b\\\010"] "12\"""#), "{text}");
    assert!(text.contains(r#"function|"say \"hi\"""#), "{text}");
    lua.lua().load(text).into_function().unwrap();
}
