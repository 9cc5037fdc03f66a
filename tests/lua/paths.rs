//! Paths as values: arguments, results and fields.

use tree_core::live::{Live, MapIds, Merge, Template};
use tree_core::lua::LuaNode;
use tree_core::{Builder, ErrorKind, Path, Tree, path, scene};

use crate::{assert_refused, build, failure_in, runtime};

#[derive(Clone, Default, LuaNode, MapIds, Merge)]
struct Npc {
    target: Option<Path>,
    home: Path,
}

fn parsed(text: &str) -> Path {
    text.parse().unwrap()
}

#[test]
fn a_path_crosses_in_both_directions_unchanged() {
    let (mut tree, mut lua) = (Tree::<Npc>::new(), runtime());
    let source =
        "function same(path) return path end function hand(path) return path['hand.r'] end";
    lua.run(&mut tree, "a.lua", source).unwrap();
    for text in ["root", "root.npc[17]", "hero.left_hand", "root[\"a.b\"]", "[\"root\"].x"] {
        assert_eq!(lua.call::<Path>(&mut tree, "same", parsed(text)).unwrap(), parsed(text));
    }
    let hand: Path = lua.call(&mut tree, "hand", path!(root.npc[3])).unwrap();
    assert_eq!(hand, parsed("root.npc[3][\"hand.r\"]"));
    let error = lua.call::<Path>(&mut tree, "same", true).unwrap_err();
    assert!(error.to_string().contains("expected a path"), "{error}");
}

#[test]
fn a_node_remembers_a_target() {
    let tree = build::<Npc>(
        "create('npc', function() create(7) end)
         create('wolf', function(self) assert(self.target == nil) self.target = root.npc[7] end)
         with('wolf', function(self)
           assert(self.target == root.npc['7'] and self.target ~= root.npc)
           self.home = self.target
           delete(self.target)
           self.target = nil
         end)",
    );
    assert_eq!((&tree["wolf"].target, &tree["wolf"].home), (&None, &parsed("root.npc[7]")));
    assert!(!tree.contains("npc[7]"));
}

#[test]
fn a_here_path_cannot_be_stored() {
    for write in ["self.target = here.a", "self.home = here", "self.home = 'a.b'"] {
        let source = format!("create(function(self) {write} end)");
        let error = failure_in(&mut runtime::<Npc>(), source);
        assert_eq!(error.kind(), ErrorKind::Script);
        assert!(error.to_string().contains("`root`"), "{error}");
    }
    failure_in(&mut runtime::<Npc>(), "create({ target = here.a })");
}

#[test]
fn paths_compare_by_their_start_and_names() {
    build::<Npc>(
        "assert(root.a[17] == root.a['17'] and root.a[17.0] == root.a[17] and here.a == here.a)
         assert(root.a ~= here.a and root.a ~= root.b and root.a ~= root.a.b and root ~= {})
         assert(root['a.b'] ~= root.a.b and root.a ~= 'root.a')",
    );
}

#[test]
fn path_of_starts_at_the_scripts_root() {
    let source = "create('a', function() create(function(self)
           assert(path_of(self) == nil)
           create(here['b.c'], function(self) assert(path_of(self) == root.a['b.c']) end)
         end) end)
         with(root, function(self) assert(path_of(self) == root) end)";
    build::<Npc>(source);
    let mut lua = runtime::<Npc>();
    let tree = scene!({ create(level, { mount(|b: &mut _| lua.run(b, "a.lua", source)) }) });
    assert!(tree.unwrap().contains("level.a[\"b.c\"]"));
    assert!(failure_in(&mut lua, "path_of('a')").to_string().contains("`self`"));
}

#[test]
fn a_copy_keeps_its_own_relative_path_and_takes_no_other() {
    let mut tree =
        scene!({ create(a = Npc { target: Some(parsed("x.y")), ..Npc::default() }) }).unwrap();
    let source = "create('b', with('a', function(self) return self:copy() end))";
    runtime().run(&mut tree, "a.lua", source).unwrap();
    assert_eq!(tree["b"].target, Some(parsed("x.y")));
    for path in ["here", "here.x", "'x'"] {
        let source = format!(
            "create(function(self) local copy = self:copy() copy.target = {path} create(copy) end)"
        );
        assert!(failure_in(&mut runtime::<Npc>(), source).to_string().contains("starts at `here`"));
    }
}

#[test]
fn equal_paths_are_one_value_and_no_table() {
    let (mut tree, mut lua) = (Tree::<Npc>::new(), runtime());
    let source = "seen = { [root.npc[1]] = true } collectgarbage()
        function is_seen(path) return seen[path] or false end
        create('npc', function() create(1, { target = root.npc['1'] }, function(self)
          assert(seen[path_of(self)] and seen[self.target] and seen[self:copy().target])
        end) end)
        assert(seen[root('npc')(1.0)] and not seen[here.npc[1]] and type(root) ~= 'table')";
    lua.run(&mut tree, "a.lua", source).unwrap();
    assert!(lua.call::<bool>(&mut tree, "is_seen", path!(root.npc[1])).unwrap());
}

#[test]
fn a_path_is_no_list() {
    assert_refused::<Npc>("local _ = #root.npc", "keep a list");
    for iterate in ["pairs", "ipairs"] {
        let words = if crate::has_full_tables() { "keep a list" } else { "table expected" };
        assert_refused::<Npc>(&format!("for _ in {iterate}(root.npc) do end"), words);
    }
}

#[test]
fn a_key_that_reads_like_a_field_is_an_error_unless_a_node_has_that_name() {
    assert_refused::<Npc>("create('a') if root.a.home then end", "`ref(root.a).home`");
    assert_refused::<Npc>("if here.a.b.target then end", r#"`a.b("target")`"#);
    assert_refused::<crate::Node>("root.a:heal(1)", "`ref(root.a).heal`");
    assert_refused::<Npc>("root.a.home = 1", "`ref(root.a).home = …`");
    build::<Npc>(
        "assert(not exists(root.home) and not exists(root.a('home')))
         create('a', function() create('home') end)
         assert(root.a.home == root.a('home'))",
    );
}

#[test]
fn a_path_that_was_never_set_is_nil() {
    let tree = build::<Npc>(
        "create('a', function(self)
           assert(self.home == nil and self:copy().home == nil and not exists(self.home))
           self.home = root.a
           self.home = nil
         end)",
    );
    assert_eq!(tree["a"].home, Path::default());
    assert_refused::<Npc>("create(function(self) clear(self.home) end)", "got nil");
}

const TRAP: &str = "function trap() create('gate') create('plate', { target = root.gate }) end";

/// Returns the node that the target of `plate` leads to, which is the same from Rust and from Lua.
#[track_caller]
fn target_of(tree: &mut Tree<Npc>, plate: &str) -> Path {
    let (mut lua, plate) = (runtime::<Npc>(), tree.find(plate).unwrap());
    lua.run(tree, "a.lua", "function aim(plate) return ref(plate.target) end").unwrap();
    let id = tree.find(tree[plate].target.as_ref().unwrap()).unwrap();
    assert_eq!(lua.call::<tree_core::NodeId>(tree, "aim", plate).unwrap(), id);
    tree.path_of(id).unwrap()
}

#[test]
fn a_stored_path_leads_to_the_same_place_for_everyone() -> tree_core::Result<()> {
    let mut tree = build::<Npc>(&format!(
        "{TRAP} trap() create('room', function() mount(trap) end)
         assert(ref(root.room.plate).target == root.room.gate and ref(root.room.plate):copy().target == root.room.gate)
         create('copied', ref(root.room.plate):copy())
         create('hall', function() create(function() mount(trap) end) end)
         create('yard', function() create('gate') create(function()
           mount(function() create('plate', {{ target = root.gate }}) end) end) end)"
    ));
    let room = tree.find("room")?;
    tree.edit(|editor| editor.duplicate(room))?;
    for (plate, gate) in [
        ("plate", "root.gate"),
        ("room.plate", "root.room.gate"),
        ("copied", "root.room.gate"),
        ("hall.plate", "root.hall.gate"),
        ("yard.plate", "root.yard.gate"),
        ("room_2.plate", "root.room_2.gate"),
    ] {
        assert_eq!(target_of(&mut tree, plate), parsed(gate));
    }
    let stored = tree["room.plate"].target.clone().unwrap();
    assert_eq!(parsed(&stored.to_string()), stored);

    let mut outer = scene!({
        create(gate);
        create(level, { mount(&tree) })
    })?;
    assert_eq!(target_of(&mut outer, "level.plate"), parsed("root.level.gate"));
    Ok(())
}

#[test]
fn a_path_that_was_stored_further_out_is_not_taken_for_a_prefabs_own() {
    let source = "create('gate') create('room', { target = root.gate, home = root.room.gate }, function(room)
          mount(function()
            create('gate')
            assert(room.home == root.gate and room.target ~= root.gate)
            delete(room.target)
          end)
        end)";
    assert_eq!(failure_in(&mut runtime::<Npc>(), source).kind(), ErrorKind::Locked);
}

#[test]
fn a_prefab_whose_names_are_dropped_stores_its_own_node() {
    let tree =
        build::<Npc>(&format!("{TRAP} create('gate') anonymous(function() mount(trap) end)"));
    let nodes: Vec<_> = tree.children(tree.root()).collect();
    assert_eq!(tree.find(tree[nodes[2]].target.as_ref().unwrap()).unwrap(), nodes[1]);
    let early = "anonymous(function() mount(function() create({ target = root.gate }) end) end)";
    assert_refused::<Npc>(early, "only to a node that exists");
}

#[test]
fn a_stored_path_survives_a_reload_and_follows_each_instance() -> tree_core::Result<()> {
    let (mut lua, mut level) = (runtime::<Npc>(), Live::new());
    lua.run(&mut Tree::new(), "trap.lua", TRAP)?;
    let trap = Template::new("trap", lua.prefab("trap", ()))?;
    let mut tree = scene!({
        create(gate);
        create(level);
        create(a, { mount(&trap) })
    })?;
    let source = |b: &mut Builder<Npc>| b.mount(lua.prefab("trap", ()));
    level.apply(&mut tree, "level", source)?;
    assert!(level.apply(&mut tree, "level", source)?.is_empty() && tree.overrides("a")?.is_empty());
    assert_eq!(target_of(&mut tree, "level.plate"), parsed("root.level.gate"));
    assert_eq!(target_of(&mut tree, "a.plate"), parsed("root.a.gate"));
    Ok(())
}
