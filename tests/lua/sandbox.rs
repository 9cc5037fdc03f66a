use std::fs;
use std::path::PathBuf;

use tree_core::lua::{Limits, Runtime};
use tree_core::{ErrorKind, Tree};
use tree_tests::layout;

use crate::{Node, build, failure, failure_in, runtime};

fn tight() -> Runtime<Node> {
    let mut lua = runtime();
    (lua.limits_mut().instructions, lua.limits_mut().memory) = (2_000_000, 4 << 20);
    lua
}

#[test]
fn a_script_has_no_way_to_the_machine() {
    build::<Node>(
        r#"assert(not (io or os or debug or package or dofile or loadfile or string.dump))
        assert(load("return 1")() == 1 and load("return x", "n", "t", {x = 2})() == 2)
        assert(select(2, load("\27Lua", "n", "b")):find("binary chunk"))
        create(function(self) assert(type(getmetatable(self)) == "string") end)"#,
    );
    assert!(
        failure("setmetatable({}, {__gc = print})").to_string().contains("`__gc` is not allowed")
    );
    assert!(failure("collectgarbage('stop')").to_string().starts_with("level.lua:1:"));
}

#[test]
fn no_endless_loop_gets_round_the_limit() {
    let mut lua = tight();
    for source in [
        "spin()",
        "while true do pcall(spin) end",
        "while true do xpcall(spin, spin) end",
        "while true do xpcall(error, spin) end",
        "while true do load(spin) end",
        "while true do coroutine.resume(coroutine.create(spin)) end",
        "while true do pcall(coroutine.wrap(spin)) end",
        "while true do pcall(create, spin) end",
        "local function f() for _ = 1, 9 do if depth < 30 then depth = depth + 1 coroutine.wrap(f)() depth = depth - 1 end end end depth = 0 f()",
        "local function f() local a <close>, b = setmetatable({}, {__close = f}) spin() end f()",
        "local function f() local a <close> = setmetatable({}, {__close = f}) spin() end coroutine.wrap(f)()",
        "local co = coroutine.create(function() local a <close> = setmetatable({}, {__close = spin}) coroutine.yield() end) coroutine.resume(co) coroutine.close(co)",
        "error(setmetatable({}, {__tostring = spin}))",
    ] {
        let error = failure_in(
            &mut lua,
            format!("function spin() while true do end end create() {source}"),
        );
        let expected = "level.lua:1: the script has passed its limit of 2000000 instructions";
        assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Limit, expected), "{source}");
    }
}

#[test]
fn a_coroutine_from_a_run_without_limits_has_them_later() {
    let mut lua = tight();
    let limits = std::mem::replace(lua.limits_mut(), Limits::NONE);
    lua.run(&mut Tree::new(), "a.lua", "go = coroutine.wrap(function() for _ = 1, 1e7 do end end)")
        .unwrap();
    *lua.limits_mut() = limits;
    assert_eq!(failure_in(&mut lua, "go()").kind(), ErrorKind::Limit);
}

#[test]
fn endless_allocation_is_a_limit() {
    let mut lua = tight();
    for source in [
        "local s = 'x' while true do s = s .. s end",
        "hoard = {} while true do hoard[#hoard + 1] = ('x'):rep(1000) end",
        "pcall(string.rep, 'x', 1e8)",
        "xpcall(string.rep, function() return 'fine' end, 'x', 1e8)",
        "pcall(create, function() local _ = ('x'):rep(1e8) end)",
        "coroutine.resume(coroutine.create(string.rep), 'x', 1e8)",
        "pcall(coroutine.wrap(string.rep), 'x', 1e8)",
    ] {
        let error = failure_in(&mut lua, format!("create() {source}"));
        let text = error.to_string();
        assert!(text.starts_with("level.lua") && text.contains("more memory"), "{source}: {text}");
        assert_eq!(error.kind(), ErrorKind::Limit);
    }
}

#[test]
fn many_runs_cannot_hoard_without_end() {
    let mut lua = tight();
    let leak = "hoard = {hoard, ('x'):rep(1e6)}";
    let runs = (0..100).take_while(|_| lua.run(&mut Tree::new(), "leak.lua", leak).is_ok()).count();
    assert!((12..17).contains(&runs), "{runs}");
    lua.run(&mut Tree::new(), "free.lua", "hoard = nil").unwrap();
    lua.run(&mut Tree::new(), "leak.lua", leak).unwrap();
}

#[test]
fn blocks_without_a_limit_still_overflow_no_stack() {
    let mut lua = runtime::<Node>();
    *lua.limits_mut() = Limits::NONE;
    let error = failure_in(&mut lua, "local function f() create(f) end f()");
    assert_eq!(error.kind(), ErrorKind::Limit);

    // With 100 KB for each level, our guard comes long before Lua's own limit of 200 calls.
    let heavy = lua.lua().create_function(|_, next: tree_core::lua::mlua::Function| {
        #[expect(clippy::large_stack_arrays, reason = "it is meant to fill the stack")]
        let ballast = [0_u8; 100_000];
        std::hint::black_box(&ballast);
        next.call::<()>(())
    });
    lua.lua().globals().set("heavy", heavy.unwrap()).unwrap();
    let error = failure_in(&mut lua, "local function f() create(function() heavy(f) end) end f()");
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("the thread's stack"),
        "{error}"
    );
}

#[test]
fn a_caught_error_is_text_and_keeps_its_kind_when_raised_again() {
    let error =
        failure("local _, why = pcall(delete, 'x')\nassert(why:find('no node'))\nerror(why)");
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::NotFound, "level.lua:1: no node `x` under `root`")
    );
    let error = failure("local _, why = pcall(delete, 'x')\nerror('quest 7: ' .. why)");
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::NotFound, "level.lua:2: quest 7: level.lua:1: no node `x` under `root`")
    );
}

#[test]
fn pcall_can_yield() {
    let source = "local go = coroutine.wrap(function() pcall(function() create(coroutine.yield()) end) end) go() go('a')";
    assert_eq!(layout(&build::<Node>(source)), "a");
}

pub(crate) fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    for (file, text) in files {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), text).unwrap();
    }
    folder
}

#[test]
fn require_loads_each_module_once_until_the_folder_is_set_again() {
    let folder =
        folder("modules", &[("props/well.lua", "\u{feff}create() return 1"), ("kit/init.lua", "")]);
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    lua.set_module_folder(&folder);
    let source = "assert(require('kit')) require('props/well') create(require('props.well'))";
    lua.run(&mut tree, "a.lua", source).unwrap();
    fs::write(folder.join("props/well.lua"), "return 2").unwrap();
    lua.set_module_folder(&folder);
    lua.run(&mut tree, "a.lua", source).unwrap();
    assert_eq!(layout(&tree), "_ 1 2");
}

#[test]
fn require_stays_in_its_folder_and_names_what_is_wrong() {
    let files = [
        ("secret.lua", ""),
        ("mods/a.lua", "require('b')"),
        ("mods/b.lua", "require('a')"),
        ("mods/bad.lua", "\nx = = 1"),
    ];
    let folder = folder("fenced", &files);
    let mut lua = runtime::<Node>();
    assert!(failure_in(&mut lua, "require('a')").to_string().contains("named no folder"));
    lua.set_module_folder(folder.join("mods"));
    let mut refused = |name: &str, words: &str| {
        let error = failure_in(&mut lua, format!("require([[{name}]])")).to_string();
        assert!(error.contains(words), "{error}");
    };
    refused("../secret", "a module's name");
    refused(&folder.join("secret").display().to_string(), "a module's name");
    refused("missing", "there is no file");
    refused("a", r#""a" requires "b" requires "a", which is a loop"#);
    refused("bad", "bad.lua:2:");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.join("secret.lua"), folder.join("mods/link.lua"))
            .unwrap();
        refused("link", "a link out of its folder");
    }
}

#[test]
fn a_module_raises_its_error_as_it_is_and_hides_a_library() {
    let files = [("bad.lua", "error(problem)"), ("table.lua", "return 'mine'")];
    let mut lua = runtime::<Node>();
    lua.set_module_folder(folder("raising", &files));
    let source = "problem = {} assert(select(2, pcall(require, 'bad')) == problem)
        assert(require('table') == 'mine' and require('math') == math)";
    lua.run(&mut Tree::new(), "a.lua", source).unwrap();
}

#[test]
fn no_metatable_of_ours_takes_a_finalizer() {
    build::<Node>(
        "create(function(self)
           for _, make in ipairs({ function() return vec3(1, 2, 3) end, function() return self:copy() end }) do
             getmetatable(make()).__gc = function() has_run = true end
             make()
           end
         end)
         collectgarbage() collectgarbage()
         assert(not has_run)
         local clone = setmetatable({ x = 1, y = 2 }, getmetatable(vec2(0, 0)))
         assert(clone * 2 == vec2(2, 4) and clone == vec2(1, 2))",
    );
}

#[test]
fn recursion_through_a_call_from_rust_is_a_limit() {
    let sources = [
        "local function expand() return (('$a'):gsub('%$%w+', expand)) end expand()",
        "local t t = setmetatable({}, { __index = function() return (('a'):gsub('a', t)) end }) t = t.a",
        "local t t = setmetatable({}, { __index = function() create(t) end }) create(t)",
        "create(function(self) local t
           t = setmetatable({}, { __index = function() self.translation = t end }) self.translation = t end)",
    ];
    for source in sources {
        let error = failure_in(&mut runtime::<tree_core::spatial::Transform>(), source);
        assert_eq!(error.kind(), ErrorKind::Limit, "{source}: {error}");
    }
}

#[test]
fn only_the_iterators_that_a_script_keeps_count() {
    // The large heap makes Lua put off its collections.
    let mut lua = runtime::<Node>();
    lua.limits_mut().time = Limits::NONE.time;
    let source = "local big = ('x'):rep(1e6):rep(100) for _ = 1, 600000 do ('a'):gmatch('a') end";
    lua.run(&mut Tree::new(), "a.lua", source).unwrap();
    let source = "local all = {} for at = 1, 600000 do all[at] = ('a'):gmatch('a') end";
    let error = failure_in(&mut lua, source);
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("`gmatch`"), "{error}");
}

#[test]
fn an_error_deep_in_a_chunk_that_has_our_name_ends_the_run() {
    let source = "load([[local function f(n) if n == 0 then delete('x') end f(n - 1) end f(90000)]], '=[tree-core]')()";
    assert_eq!(failure(source).kind(), ErrorKind::NotFound);
}

#[test]
fn a_module_that_caught_a_broken_one_runs_again_once_that_is_mended() {
    for broken in ["return (", "error('oops')"] {
        let files = [
            ("a.lua", "local ok, b = pcall(require, 'b') return ok and b or 'spare'"),
            ("b.lua", broken),
        ];
        let (mut tree, mut lua, folder) =
            (Tree::<Node>::new(), runtime(), folder("mended", &files));
        lua.set_module_folder(&folder);
        lua.run(&mut tree, "level.lua", "create(require('a'))").unwrap();
        fs::write(folder.join("b.lua"), "return 'mended'").unwrap();
        lua.run(&mut tree, "level.lua", "create(require('a'))").unwrap();
        assert_eq!(layout(&tree), "spare mended");
    }
}

#[test]
fn a_hosts_limit_on_memory_holds_during_a_run_and_after_it() {
    let mut lua = runtime::<Node>();
    lua.lua().set_memory_limit(8 << 20).unwrap();
    let too_large = "local text = ('x'):rep(32 << 20)";
    assert_eq!(failure_in(&mut lua, too_large).kind(), ErrorKind::Limit);
    lua.limits_mut().instructions = 1000;
    failure_in(&mut lua, "while true do end");
    assert!(lua.lua().load(too_large).exec().is_err());
}

#[test]
fn a_frame_that_only_makes_garbage_never_fails() {
    let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
    lua.limits_mut().memory = 256 << 10;
    let load = "maps = { maps, ('.'):rep(20000) } collectgarbage()";
    while lua.lua().used_memory() < 800 << 10 {
        lua.run(&mut tree, "load.lua", load).unwrap();
    }
    for garbage in [
        "table.concat({ line, line, at })",
        "line:upper()",
        "line:lower()",
        "line:reverse()",
        "line:rep(3)",
        "('%s %d'):format(line, at)",
        "string.pack('z', line)",
        "root.npc[at + frame * 1000]",
        "line:gmatch(at)",
    ] {
        let source = format!(
            "local line = ('x'):rep(5000) function tick(frame) for at = 1, 200 do local _ = {garbage} end end"
        );
        lua.run(&mut tree, "tick.lua", source).unwrap();
        for frame in 0..40 {
            lua.call::<()>(&mut tree, "tick", frame)
                .unwrap_or_else(|why| panic!("{garbage}: {why}"));
        }
    }
}

#[test]
fn a_panic_in_a_hosts_function_passes_every_kind_of_catch() {
    for catch in [
        "pcall(boom)",
        "xpcall(boom, function() return 'fine' end)",
        "xpcall(create, print, boom)",
        "xpcall(error, boom)",
        "coroutine.resume(coroutine.create(boom))",
        "load(boom)",
        "pcall(string.format, '%s', setmetatable({}, { __tostring = boom }))",
    ] {
        let (mut tree, mut lua) = (Tree::<Node>::new(), runtime());
        let boom = lua
            .lua()
            .create_function(|_, ()| -> tree_core::lua::mlua::Result<()> { panic!("on purpose") });
        lua.lua().globals().set("boom", boom.unwrap()).unwrap();
        let run = || lua.run(&mut tree, "a.lua", format!("create(); {catch}"));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err(), "{catch}");
        assert_eq!(tree.len(), 1);
    }
}
