//! A reference says who, and follows its node.

use tree_core::live::{Live, MapIds, Merge, Template};
use tree_core::lua::{Caller, LuaNode};
use tree_core::{Builder, ErrorKind, NodeId, Path, Result, Tree, scene};
use tree_tests::{kind, layout};

use crate::{assert_refused, build, failure_in, runtime};

#[derive(Clone, Default, LuaNode, MapIds, Merge)]
#[lua(methods(hurt))]
struct Animal {
    hp: i32,
    target: Option<NodeId>,
    pack: Vec<NodeId>,
}

impl Animal {
    fn hurt(&mut self, damage: i32) {
        self.hp -= damage;
    }
}

#[test]
fn a_reference_has_its_nodes_fields_and_stands_for_it_wherever_it_is() -> Result<()> {
    let (mut tree, mut lua) = (Tree::<Animal>::new(), runtime());
    let source = "create('den') create('sheep') create('wolf', { hp = 9 }, function(self)
          wolf = ref(self)
          create('hand', function() create() end)
        end)
        seen = { [wolf] = true } collectgarbage()
        assert(seen[ref(root.wolf)] and seen[ref('wolf')] and seen[ref(wolf)] and wolf ~= ref(root.sheep))
        wolf.target = ref(root.sheep)
        wolf.hp = wolf.hp - 1
        move(wolf, ref(root.den))";
    lua.run(&mut tree, "a.lua", source)?;
    let wolf = tree.find("den.wolf")?;
    tree.edit(|editor| editor.rename(wolf, "alpha"))?;
    let source = "wolf:hurt(2)
        assert(path_of(wolf) == root.den.alpha and tostring(wolf) == 'ref(root.den.alpha)')
        with(wolf, function() clear('hand') end)
        if exists(wolf.target) then delete(wolf.target) end
        assert(not exists(wolf.target) and wolf:copy().hp == 6)";
    lua.run(&mut tree, "a.lua", source)?;
    assert_eq!((layout(&tree).as_str(), tree[wolf].hp), ("den(alpha(hand))", 6));
    Ok(())
}

#[test]
fn each_use_of_a_reference_whose_node_is_gone_is_an_error() {
    for misuse in [
        "local _ = gone.hp",
        "gone.hp = 1",
        "gone:hurt(1)",
        "delete(gone)",
        "move('new', gone)",
        "with(gone, print)",
        "ref(gone)",
        "path_of(gone)",
        "ref(root.new).target = gone",
        "pack[1] = root.new",
    ] {
        let source = format!(
            "create('a') local gone = ref(root.a) local pack = gone.pack delete(gone) create('new')
             assert(not exists(gone) and tostring(gone)) {misuse}"
        );
        assert_eq!(
            failure_in(&mut runtime::<Animal>(), source).kind(),
            ErrorKind::StaleId,
            "{misuse}"
        );
    }
}

#[test]
fn a_reference_obeys_the_locks_and_reaches_no_further_than_a_path() {
    for misuse in [
        "with(a, function() delete(a) end)",
        "create('room', function() mount(function() a.hp = 1 end) end)",
        "create('room', function() mount(function() assert(not exists(a)) delete(a) end) end)",
        "anonymous(function() local _ = a.hp end)",
    ] {
        let source = format!("create('a') local a = ref(root.a) {misuse}");
        assert_eq!(
            failure_in(&mut runtime::<Animal>(), source).kind(),
            ErrorKind::Locked,
            "{misuse}"
        );
    }
    let tree = build::<Animal>(
        "create('a') create('room', function()
           mount(function(a) create('plate', { target = a }) end, ref(root.a)) end)",
    );
    assert_eq!(tree["room.plate"].target, tree.find("a").ok());
}

#[test]
fn only_the_host_hands_out_a_reference_to_an_anonymous_node() -> Result<()> {
    assert_refused::<Animal>("create(function(self) ref(self) end)", "anonymous");
    assert_refused::<Animal>("create(function(self) self.target = self end)", "anonymous");
    assert_refused::<Animal>("create(function() mount(function() ref(root) end) end)", "anonymous");
    assert_refused::<Animal>("create('a', { target = 3 })", "a reference or a path");
    let (mut tree, mut lua) = (Tree::<Animal>::new(), runtime());
    let spark = tree.build(|b| b.create(Animal::default()))?;
    lua.run(&mut tree, "a.lua", "function touch(it) it.hp = 1 it.target = it return ref(it) end")?;
    assert_eq!(lua.call::<NodeId>(&mut tree, "touch", spark)?, spark);
    assert_eq!((tree[spark].hp, tree[spark].target), (1, Some(spark)));
    Ok(())
}

#[test]
fn an_id_crosses_as_a_reference_and_a_path_is_looked_up_at_once() -> Result<()> {
    let mut lua = runtime::<Animal>();
    lua.register_function("children", |caller: &Caller<Animal>, of: NodeId| {
        caller.tree().children(of).collect::<Vec<_>>()
    })?;
    lua.register_function("find", |caller: &Caller<Animal>, path: Path| caller.find(path))?;
    let mut tree = scene!({
        create(pack, {
            create(a);
            create();
        });
    })?;
    let source = "local all = children(root.pack)
        assert(#all == 2 and all[1] == ref(root.pack.a) and find(all[2]) == all[2])
        create('wolf', { target = root.pack.a, pack = all })
        move(root.pack.a, root)
        function first() return root.a end";
    lua.run(&mut tree, "a.lua", source)?;
    let a = tree.find("a")?;
    assert_eq!((tree["wolf"].target, tree["wolf"].pack[0]), (Some(a), a));
    assert_eq!(lua.call::<NodeId>(&mut tree, "first", ())?, a);
    assert_eq!(
        kind(lua.run(&mut tree, "a.lua", "create({ target = root.nobody })")),
        ErrorKind::NotFound
    );
    Ok(())
}

#[test]
fn a_reference_from_a_lives_build_leads_to_the_games_node() -> Result<()> {
    let (mut tree, mut lua, mut level) = (
        scene!({
            create(hud);
            create(level)
        })?,
        runtime(),
        Live::new(),
    );
    let script = "create('door') earlier, door = door, ref(root.door)
        triggers = { [door] = function() door.hp = door.hp + 1 end }
        function enter(it) triggers[it]() return earlier == nil or earlier == door end";
    for reloads in 1..=2 {
        level
            .apply(&mut tree, "level", |b: &mut Builder<Animal>| lua.run(b, "level.lua", script))?;
        let door = tree.find("level.door")?;
        assert_eq!(lua.lua().globals().get::<NodeId>("door").unwrap(), door);
        assert!(lua.call::<bool>(&mut tree, "enter", door)?);
        assert_eq!(tree[door].hp, reloads);
    }
    let broken = format!("{script} error('oops')");
    assert!(
        level
            .apply(&mut tree, "level", |b: &mut Builder<Animal>| lua.run(b, "a.lua", &broken))
            .is_err()
    );
    lua.run(&mut tree, "a.lua", "assert(not exists(door) and earlier.hp == 2)")
}

#[test]
fn a_reference_from_a_templates_build_is_stale_even_in_the_next_build() -> Result<()> {
    let mut lua = runtime::<Animal>();
    let script = "create('door') assert(not exists(door) and door ~= ref(root.door))
        door = ref(root.door) create('plate', { target = door })";
    let mut make =
        || Template::new("trap", |b: &mut Builder<Animal>| lua.run(b, "trap.lua", script));
    let (_, trap) = (make()?, make()?);
    let mut tree = scene!({ mount(&trap) })?;
    assert_eq!(tree["plate"].target, tree.find("door").ok());
    assert_eq!(kind(lua.run(&mut tree, "a.lua", "door.hp = 1")), ErrorKind::StaleId);
    Ok(())
}
