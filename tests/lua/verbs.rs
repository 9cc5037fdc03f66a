use tree_core::{ErrorKind, Tree};
use tree_tests::layout;

use crate::{Node, build, failure, runtime};

#[track_caller]
fn shape(source: &str) -> String {
    layout(&build::<Node>(source))
}

#[test]
fn the_four_basic_forms_run_as_written() {
    let source = r#"
        create()
        with(function(self) end)
        create("name")
        with("name", function(self) end)"#;
    assert_eq!(shape(source), "_ name");
}

#[test]
fn every_verb_does_what_it_does_in_rust() {
    let source = r#"
        create("hero", function() create(function() create("hand", function() create() end) end) end)
        create("cellar")
        create("npc", function() for id = 1, 3 do create(id) end end)
        clear("hero.hand")
        delete(root.npc[2])
        move("hero", "root.cellar")
        for _ = 1, 2 do anonymous(function() create("flame") end) end
        assert(exists("cellar.hero.hand") and not exists(root.npc[2]) and exists(here))"#;
    assert_eq!(shape(source), "cellar(hero(_(hand))) npc(1 3) _ _");
}

#[test]
fn a_number_and_its_spelling_are_one_name() {
    let source = r#"create(17) assert(exists(17.0) and exists("17") and exists(here["17"]))
        assert(not exists("017")) create(-0.0) create(2^40)"#;
    assert_eq!(shape(source), "17 0 1099511627776");
    assert_eq!(failure("create(17) create(17.0)").kind(), ErrorKind::DuplicateName);
}

#[test]
fn the_keys_of_a_path_value_are_never_parsed() {
    let source = r#"create(here["a.b"]) create(here.root) assert(exists(root["a.b"]))
        assert(not exists("a.b")) assert(tostring(root["a.b"][3].c) == 'root["a.b"][3].c')"#;
    assert_eq!(shape(source), "a.b root");
}

#[test]
fn create_refuses_text_that_would_not_read_back() {
    for name in ["a.b", "root", "self", "a[1]", "[1]", ""] {
        assert_eq!(failure(format!("create('{name}')")).kind(), ErrorKind::InvalidName, "{name}");
    }
    assert!(failure("create('a.b')").to_string().contains(r#"`create(here["a.b"])`"#));
    assert_eq!(failure("create(root.a)").kind(), ErrorKind::InvalidName);
}

#[test]
fn with_gives_what_its_block_returns() {
    let source = "create('a', function(self) self.hp = 7 end)
        local hp, more = with('a', function(self) return self.hp, 8 end) create(hp + more)";
    assert_eq!(shape(source), "a 15");
}

#[test]
fn a_mounted_function_has_its_own_root_and_is_all_or_nothing() {
    let source = r#"
        local function house(doors) with(root, function() create(doors) end) end
        create("lot", function() mount(house, 2) end)
        assert(not pcall(mount, function() create("half") delete("missing") end))"#;
    assert_eq!(shape(source), "lot(2)");
}

#[test]
fn a_caught_error_closes_its_block_and_keeps_what_was_made() {
    let source = r#"
        create("a", function(outer)
          assert(not pcall(create, "b", function() create("c") error("no") end))
          outer.hp = 1
          create("d")
        end)
        create("e")"#;
    assert_eq!(shape(source), "a(b(c) d) e");
}

#[test]
fn an_outer_self_works_inside_an_inner_block() {
    let tree = build::<Node>(
        "create('a', function(a) create('b', function(b) a.hp = 1 b.hp = a.hp + 1 end) a.level = 3 end)",
    );
    assert_eq!((tree["a"].hp, tree["a"].level, tree["a.b"].hp), (1, 3, 2));
}

#[test]
fn a_coroutine_can_build_across_calls() {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let source =
        "step = coroutine.wrap(function() for id = 1, 3 do create(id) coroutine.yield() end end)";
    lua.run(&mut tree, "waves.lua", source).unwrap();
    for _ in 0..2 {
        lua.call::<()>(&mut tree, "step", ()).unwrap();
    }
    assert_eq!(layout(&tree), "1 2");
}

#[test]
fn a_hoisted_block_makes_no_garbage() {
    let source = r#"
        local function block(self) self.hp = 1 self.speed = 2.5 end
        local function nodes(count) for _ = 1, count do create() with(block) end end
        nodes(1000)
        local before, grown = collectgarbage("count"), 0
        for _ = 1, 200 do
          nodes(100)
          grown = math.max(grown, collectgarbage("count") - before)
        end
        assert(grown < 16, grown .. " KiB")"#;
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    lua.lua().gc_stop();
    lua.run(&mut tree, "level.lua", source).unwrap();
    assert_eq!(tree.len(), 21_001);
}
