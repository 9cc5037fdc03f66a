use std::error::Error as _;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tree_core::lua::Runtime;
use tree_core::lua::mlua::{self, Function, LightUserData, Lua};
use tree_core::{ErrorKind, Prefab, Tree, prefab, scene};
use tree_tests::{kind, layout};

use crate::{Node, failure_in, runtime};

#[prefab]
fn Character(hp: String) -> impl Prefab<Node> {
    create(body = Node { hp: hp.parse()?, ..Node::default() });
}

#[test]
fn a_rust_prefab_mounts_from_lua() {
    let (mut tree, mut lua) = (Tree::new(), runtime());
    lua.register("character", Character).unwrap();
    lua.run(&mut tree, "a.lua", "create('hero', function() mount('character', '9') end)").unwrap();
    assert_eq!(tree["hero.body"].hp, 9);

    let error = failure_in(&mut lua, "mount('character', 'many')");
    assert!(error.source().unwrap().is::<std::num::ParseIntError>());
    assert!(error.to_string().starts_with("level.lua:1: in the prefab \"character\": "), "{error}");
    let error = failure_in(&mut lua, "mount('charcter')").to_string();
    assert!(error.ends_with("no prefab named \"charcter\"; did you mean `character`?"), "{error}");
    assert!(
        failure_in(&mut lua, "mount('character', {})")
            .to_string()
            .contains("argument 1 of the prefab")
    );
}

#[test]
fn a_lua_function_mounts_from_rust() {
    let mut lua = runtime::<Node>();
    lua.run(&mut Tree::new(), "props.lua", "function fence(n) for i = 1, n do create(i) end end")
        .unwrap();
    let tree = scene!({
        create(garden, { mount(lua.prefab("fence", 2)) });
        create(field, { mount(lua.prefab("fence", 1)) });
    });
    assert_eq!(layout(&tree.unwrap()), "garden(1 2) field(1)");
}

#[test]
fn call_passes_arguments_and_results() {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    lua.run(&mut tree, "a.lua", "function on_tick(a, b) create(a) return a + b end").unwrap();
    assert_eq!(lua.call::<u32>(&mut tree, "on_tick", (1, 2)).unwrap(), 3);
    assert_eq!(kind(lua.call::<Function>(&mut tree, "on_tick", (5, 5))), ErrorKind::Script);
    assert_eq!(layout(&tree), "1");
    let error = lua.call::<()>(&mut tree, "on_tik", ()).unwrap_err();
    assert!(error.to_string().ends_with("`on_tik`; did you mean `on_tick`?"), "{error}");
}

#[test]
fn a_broken_reload_leaves_the_old_level_and_a_script_sees_only_its_node() {
    let mut tree = scene!({
        create(hud);
        create(level, { create(old) });
    })
    .unwrap();
    let mut lua = runtime::<Node>();
    let mut reload = |tree: &mut Tree<Node>, source: &str| {
        tree.build(|b| {
            b.clear("level")?;
            b.with("level", |b| lua.run(b, "level.lua", source))
        })
    };
    assert_eq!(kind(reload(&mut tree, "create('new') delete('root.hud')")), ErrorKind::NotFound);
    assert_eq!(layout(&tree), "hud level(old)");
    reload(&mut tree, "create('new') assert(exists(root.new))").unwrap();
    assert_eq!(layout(&tree), "hud level(new)");
}

#[test]
fn a_missing_file_is_named() {
    let error = runtime::<Node>().run_file(&mut Tree::new(), "no/such.lua").unwrap_err();
    assert!(error.to_string().starts_with("no/such.lua: cannot read the file"), "{error}");
    assert!(error.source().unwrap().is::<std::io::Error>());
}

#[test]
fn a_host_function_can_call_back_into_lua() {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let twice =
        lua.lua().create_function(|_, f: Function| f.call::<()>(1).and_then(|()| f.call::<()>(2)));
    lua.lua().globals().set("twice", twice.unwrap()).unwrap();
    let source = "create('a', function(self) twice(function(n) create(n) self.hp = n end) end)";
    lua.run(&mut tree, "a.lua", source).unwrap();
    assert_eq!((layout(&tree), tree["a"].hp), ("a(1 2)".to_owned(), 2));

    let error = failure_in(&mut lua, "twice(function()\ncreate('same') end)");
    assert!(
        error.kind() == ErrorKind::DuplicateName && error.to_string().starts_with("level.lua:2:")
    );
}

#[test]
fn a_host_function_that_fails_or_panics_undoes_the_run() {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    let fail = lua.lua().create_function(|_, panics: bool| {
        assert!(!panics, "on purpose");
        Err::<(), _>(mlua::Error::runtime("no such sound"))
    });
    lua.lua().globals().set("fail", fail.unwrap()).unwrap();
    assert_eq!(
        failure_in(&mut lua, "create()\nfail(false)").to_string(),
        "level.lua:2: no such sound"
    );

    let run = || lua.run(&mut tree, "a.lua", "create('a', function() fail(true) end)");
    assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
    lua.run(&mut tree, "b.lua", "create('b')").unwrap();
    assert_eq!(layout(&tree), "b");
}

#[test]
fn a_verb_outside_a_run_is_an_error() {
    let error = runtime::<Node>().lua().load("create()").exec().unwrap_err();
    assert!(error.to_string().contains("no script is running"), "{error}");
}

#[test]
fn a_hosts_own_light_userdata_keeps_working() {
    let host = Lua::new();
    let meta = "return {
        __index = function(_, key) return 'host ' .. key end,
        __newindex = function(_, key, value) written = key .. value end,
        __len = function() return 7 end }";
    host.set_type_metatable::<LightUserData>(Some(host.load(meta).eval().unwrap()));
    host.globals().set("theirs", LightUserData(std::ptr::without_provenance_mut(64))).unwrap();

    let (mut tree, mut lua) = (Tree::<Node>::new(), Runtime::with_lua(host).unwrap());
    let source = "create('a', function(self) self.hp = 2 theirs.hp = 3
        assert(theirs.hp == 'host hp' and theirs.other == 'host other' and written == 'hp3' and #theirs == 7) end)";
    lua.run(&mut tree, "a.lua", source).unwrap();
    assert_eq!(tree["a"].hp, 2);
}
