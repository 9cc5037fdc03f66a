//! Paths as values: arguments, results and fields.

use tree_core::lua::LuaNode;
use tree_core::{ErrorKind, Path, Tree, path, scene};

use crate::{build, failure_in, runtime};

#[derive(Clone, Default, LuaNode)]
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
    for path in ["here", "here.x", "copy.home.x", "'x'"] {
        let source = format!(
            "create(function(self) local copy = self:copy() copy.target = {path} create(copy) end)"
        );
        assert!(failure_in(&mut runtime::<Npc>(), source).to_string().contains("starts at `here`"));
    }
}
