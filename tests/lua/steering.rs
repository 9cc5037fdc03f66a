//! Behaviour from Lua: function values, coroutines, first values and host functions.

use tree_core::lua::mlua::{Function, Lua, Thread};
use tree_core::lua::{Caller, Resumed};
use tree_core::{Error, ErrorKind, Path, Result, Tree, path, scene};
use tree_tests::{kind, layout, message};

use crate::{Node, build, failure, failure_in, runtime};

#[test]
fn a_trigger_opens_a_gate_and_deletes_itself() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let source = "create('gate') create('plate') trigger = {}
        function trigger.on_enter(me) with(root.gate, function(gate) gate.hp = 1 end) delete(me) end";
    lua.run(&mut tree, "a.lua", source)?;
    lua.call::<()>(&mut tree, "trigger.on_enter", path!(root.plate))?;
    assert_eq!((layout(&tree).as_str(), tree["gate"].hp), ("gate", 1));
    Ok(())
}

#[test]
fn a_global_with_the_whole_name_comes_before_a_dotted_one() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let source = "a = { b = function() return 1 end, deep = { on_hit = function() return 3 end } }
        _G['a.b'] = function() return 2 end";
    lua.run(&mut tree, "a.lua", source)?;
    assert_eq!(lua.call::<i32>(&mut tree, "a.b", ())?, 2);
    assert_eq!(lua.call::<i32>(&mut tree, "a.deep.on_hit", ())?, 3);
    assert!(message(lua.call::<()>(&mut tree, "a.deep.on_hti", ())).contains("`on_hit`"));
    for name in ["", ".", "a.", "a.deep", "a.b.c"] {
        assert_eq!(kind(lua.call::<()>(&mut tree, name, ())), ErrorKind::Script);
    }
    Ok(())
}

#[test]
fn a_failing_coroutine_undoes_only_its_own_step() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let source = "local function life(name)
          for step = 1, 2 do
            create(name .. step)
            assert(name .. step ~= 'b2', 'b is ill')
            coroutine.yield(step)
          end
          return 0
        end
        function born() return coroutine.create(life) end";
    lua.run(&mut tree, "life.lua", source)?;
    let (a, b): (Thread, Thread) =
        (lua.call(&mut tree, "born", ())?, lua.call(&mut tree, "born", ())?);
    assert_eq!(lua.resume(&mut tree, &a, "a")?, Resumed::Yielded(1));
    assert_eq!(lua.resume(&mut tree, &b, "b")?, Resumed::Yielded(1));
    assert_eq!(lua.resume(&mut tree, &a, ())?, Resumed::Yielded(2));
    let error = lua.resume::<i32>(&mut tree, &b, ()).unwrap_err();
    assert_eq!(error.to_string(), "life.lua:4: b is ill");
    assert_eq!(lua.resume(&mut tree, &a, ())?, Resumed::Finished(0));
    assert_eq!(layout(&tree), "a1 b1 a2");
    for dead in [a, b] {
        assert!(message(lua.resume::<()>(&mut tree, &dead, ())).contains("finished or failed"));
    }
    Ok(())
}

#[test]
fn a_verbs_error_in_a_coroutine_keeps_its_kind_and_line() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let source = "function lost()\ncreate() delete('x') end
        function sleepy() create(function() coroutine.yield() end) end
        function born(name) return coroutine.create(_G[name]) end";
    lua.run(&mut tree, "a.lua", source)?;
    let by_host = lua.lua().create_thread(lua.function("lost")?).map_err(Error::from_lua)?;
    for thread in [by_host, lua.call(&mut tree, "born", "lost")?] {
        let error = lua.resume::<()>(&mut tree, &thread, ()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().starts_with("a.lua:2:"), "{error}");
    }
    let sleepy = lua.call(&mut tree, "born", "sleepy")?;
    assert!(message(lua.resume::<()>(&mut tree, &sleepy, ())).contains("yield"));
    assert_eq!(layout(&tree), "");
    Ok(())
}

#[test]
fn a_function_or_coroutine_of_another_state_is_refused() {
    let (mut tree, mut lua, other) = (Tree::<Node>::new(), runtime(), Lua::new());
    let function: Function = other.load("return 1").into_function().unwrap();
    let thread = other.create_thread(function.clone()).unwrap();
    assert!(message(lua.call_function::<()>(&mut tree, &function, ())).contains("another Lua"));
    assert!(message(lua.resume::<()>(&mut tree, &thread, ())).contains("another Lua"));
}

#[test]
fn create_takes_first_values() {
    let tree = build::<Node>(
        "create('a', { hp = 1 }) create({ hp = 2 }) create(here.c, { hp = 3 }, function(self) self.hp = self.hp * 10 end)
         create({ hp = 4 }, function(self) self.mesh = 'm' .. self.hp end) create(here.e) create('f', {})",
    );
    assert_eq!(layout(&tree), "a _ c _ e f");
    let values = tree_tests::values(&tree);
    assert_eq!(values.iter().map(|node| node.hp).collect::<Vec<_>>(), [1, 2, 30, 4, 0, 0]);
    assert_eq!(values[3].mesh, "m4");
    assert!(failure("create('a', { mehs = 'x' })").to_string().contains("did you mean `mesh`"));
    assert_eq!(layout(&build::<Node>("assert(not pcall(create, 'a', { hp = 'x' }))")), "");
}

fn weakest(caller: &Caller<Node>, among: Path) -> Result<Option<Path>> {
    let (tree, group) = (caller.tree(), caller.find(among)?);
    Ok(tree.children(group).min_by_key(|&id| tree[id].hp).and_then(|id| caller.path_of(id)))
}

#[test]
fn a_host_function_reads_the_tree_as_it_is_and_speaks_the_scripts_paths() -> Result<()> {
    let mut lua = runtime::<Node>();
    lua.register_function("weakest", weakest)?;
    lua.register_function("all", |caller: &Caller<Node>| -> Vec<Path> {
        let tree = caller.tree();
        tree.descendants(tree.root()).filter_map(|id| caller.path_of(id)).collect()
    })?;
    let source = "create('npc', function()
          assert(weakest(here) == nil)
          create(1, { hp = 5 })
          create(2, { hp = 9 }, function(self)
            assert(weakest(root.npc) == root.npc[1])
            self.hp = 1
            assert(weakest('root.npc') == root.npc[2])
          end)
        end)
        assert(#all() == 4 and all()[1] == root and all()[4] == root.npc[2])
        delete(weakest(root.npc))";
    let tree = scene!({
        create(outside);
        create(level, { mount(|b: &mut _| lua.run(b, "a.lua", source)) });
    })?;
    assert_eq!(layout(&tree), "outside level(npc(1))");
    assert!(lua.definitions().contains("weakest"));
    Ok(())
}

#[test]
fn a_host_function_that_fails_leaves_the_tree_whole() -> Result<()> {
    let mut lua = runtime::<Node>();
    lua.register_function("weakest", weakest)?;
    lua.register_function("boom", |_: &Caller<Node>| -> bool { panic!("on purpose") })?;
    lua.register_function("visit", |_: &Caller<Node>, f: Function| {
        f.call::<()>(()).map_err(Error::from_lua)
    })?;
    for (call, expected) in [
        ("weakest(root.nobody)", ErrorKind::NotFound),
        ("weakest(true)", ErrorKind::Script),
        ("pcall(boom)", ErrorKind::Script),
        ("visit(function() create() end)", ErrorKind::Locked),
    ] {
        let error = failure_in(&mut lua, format!("create('a', function() {call} end)"));
        assert_eq!(error.kind(), expected, "{error}");
    }
    Ok(())
}

#[test]
fn a_coroutine_whose_step_was_undone_cannot_go_on() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    lua.run(
        &mut tree,
        "a.lua",
        "function walk() create('a') coroutine.yield('text') create('b') return 1 end",
    )?;
    let thread = lua.lua().create_thread(lua.function("walk")?).map_err(Error::from_lua)?;
    assert!(lua.resume::<i32>(&mut tree, &thread, ()).is_err());
    assert!(message(lua.resume::<i32>(&mut tree, &thread, ())).contains("finished or failed"));
    assert_eq!(layout(&tree), "");
    Ok(())
}

#[test]
fn an_argument_has_the_read_only_fields_of_its_view() -> Result<()> {
    #[derive(Clone, Default, tree_core::lua::LuaNode)]
    struct Unit {
        #[lua(read_only)]
        team: u32,
    }
    let (mut tree, mut lua) = (scene!({ create(hero = Unit { team: 7 }) })?, runtime());
    lua.register_function("team_of", |_: &Caller<Unit>, unit: Unit| unit.team)?;
    lua.run(&mut tree, "a.lua", "with('hero', function(self) assert(team_of(self) == 7) end)")?;
    let copied =
        lua.run(&mut tree, "a.lua", "with('hero', function(self) team_of(self:copy()) end)");
    assert!(message(copied).contains("`team` is read-only"));
    Ok(())
}

#[test]
fn a_script_is_a_step_that_can_be_undone() -> Result<()> {
    #[derive(Clone, Debug, Default, PartialEq, tree_core::lua::LuaNode)]
    struct Gate {
        is_open: bool,
    }
    let mut tree: Tree<Gate> = crate::build("create('gate') create('guard')");
    let before = tree.clone();
    tree.start_history(1);
    tree.begin_step("Storm the gate");
    let script = "delete('guard') with('gate', function(self) self.is_open = true end)";
    crate::runtime().run(&mut tree, "storm.lua", script)?;
    assert!(tree.undo() && tree == before);
    assert!(tree.redo() && tree["gate"].is_open && !tree.contains("guard"));
    Ok(())
}
