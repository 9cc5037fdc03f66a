//! An error keeps its value on its way through the verbs, and its kind does not depend on its words.

use tree_core::ErrorKind::{Limit, Script};
use tree_tests::layout;

use crate::{Node, build, failure};

#[test]
fn an_error_value_comes_out_of_every_block_as_it_went_in() {
    let tree = build::<Node>(
        r#"create("a")
        local never = setmetatable({}, { __tostring = function() error("it was printed") end })
        local values = { { code = 3 }, never, "plain", "\255\0x", "a\nstack traceback:\nb", true, false, print }
        local blocks = {
          function(f) create(f) end,
          function(f) with("a", f) end,
          function(f) anonymous(f) end,
          function(f) mount(f) end,
          function(f) mount(function() create("undone", function() anonymous(f) end) end) end,
        }
        for _, block in ipairs(blocks) do
          for _, value in ipairs(values) do
            local function fail() block(function() error(value, 0) end) end
            local ok, caught = pcall(fail)
            assert(not ok and rawequal(caught, value))
            assert(select(2, xpcall(fail, function(seen) return rawequal(seen, value) end)) == true)
            assert(rawequal(select(2, coroutine.resume(coroutine.create(fail))), value))
          end
          assert(select(2, pcall(block, function() error() end)) == nil)
          assert(select(2, pcall(block, function() error("x") end)) == "level.lua:20: x")
        end
        clear(root)
        assert(select('#', with(here, function() return nil, nil end)) == 2)
        assert(select('#', anonymous(function() end)) == 0)
        create("last")"#,
    );
    assert_eq!(layout(&tree), "last");
}

#[test]
fn an_error_value_that_nothing_catches_is_printed() {
    let raise = "error(setmetatable({}, { __tostring = function() return 'no gold' end }))";
    for start in ["", "pcall(error)"] {
        let error = failure(format!("{start}\ncreate(function() {raise} end)"));
        assert_eq!((error.kind(), &*error.to_string()), (Script, "level.lua:2: no gold"));
    }
}

#[test]
fn a_scripts_words_do_not_make_its_error_a_limit() {
    for words in
        ["not enough memory", "stack overflow", "C stack overflow", "error in error handling"]
    {
        for raise in [format!("error('{words}')"), format!("assert(false, 'a:1: {words}')")] {
            build::<Node>(&format!("assert(not pcall(create, function() {raise} end))"));
            let mut sources = vec![raise.clone(), format!("create(function() {raise} end)")];
            if cfg!(feature = "sandbox") {
                let wrap = |code: &str| format!("coroutine.wrap(function() {code} end)()");
                sources.extend([wrap(&raise), wrap(&wrap(&raise)), wrap(&sources[1])]);
            }
            for source in sources {
                let error = failure(&source);
                assert!(
                    error.kind() == Script && error.to_string().ends_with(words),
                    "{source}: {error:?}"
                );
            }
        }
    }
}

#[test]
fn a_real_overflow_is_a_limit_wherever_it_happens() {
    for source in [
        "coroutine.wrap(f)()",
        "coroutine.wrap(function() coroutine.wrap(f)() end)()",
        "create(f)",
        "pcall(error) create(f)",
        "coroutine.wrap(function() create(f) end)()",
    ] {
        let error = failure(format!("local function f() return 1 + f() end {source}"));
        assert_eq!(error.kind(), Limit, "{source}: {error}");
    }
}

#[test]
fn a_failed_run_or_mount_puts_back_the_values_that_it_wrote() {
    #[derive(Clone, Default, tree_core::lua::LuaNode)]
    struct Purse {
        gold: u32,
    }
    let mut tree = tree_core::scene!({ create(hero = Purse { gold: 100 }) }).unwrap();
    let script = "
        local function pay() with('hero', function(self) self.gold = self.gold - 30 end) end
        pay()
        pcall(mount, function() pay() error('sold out') end)
        error(with('hero', function(self) return self.gold end) .. ' left')";
    let error = crate::runtime().run(&mut tree, "shop.lua", script).unwrap_err();
    assert!(error.to_string().ends_with("70 left"), "{error}");
    assert_eq!(tree["hero"].gold, 100);
}

#[test]
fn the_long_form_of_an_error_lists_the_calls_that_led_to_it() {
    let mut runs = vec!["outer()", "create(function()\nouter() end)", "pcall(error) mount(outer)"];
    if cfg!(feature = "sandbox") {
        runs.push("coroutine.wrap(outer)()");
    }
    for mistake in [
        "local _ = nil + 1",
        "delete('nobody')",
        "error('no')",
        "create(function(s) s.hp = {} end)",
    ] {
        for run in &runs {
            let error = failure(format!(
                "local function inner()\n{mistake} end\nfunction outer()\ninner() return 1 end\n{run}"
            ));
            let (short, long) = (error.to_string(), format!("{error:#}"));
            assert!(!short.contains('\n') && long.starts_with(&short), "{long}");
            let calls: Vec<_> =
                long.lines().skip(1).map(|it| it.split(':').nth(1).unwrap()).collect();
            let lines = &["2", "4", "5"][..if run.contains("wrap") { 2 } else { 3 }];
            let is_in_order = calls.is_sorted_by_key(|&line| line.min("5"));
            assert!(is_in_order && lines.iter().all(|it| calls.contains(it)), "{long}");
        }
    }
}
