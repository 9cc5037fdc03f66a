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

#[derive(Default, LuaNode)]
struct Hero {
    gear: Gear,
}

#[derive(Default, LuaNode)]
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
