//! The same script gives the same source, in any runtime.

use tree_core::live::{Live, Template};
use tree_core::lua::Runtime;
use tree_core::{Builder, Result, Tree, scene};
use tree_tests::layout;

use crate::runtime;
use crate::sandbox::folder;

fn built(lua: &mut Runtime<u32>, source: &str) -> Result<String> {
    let template = Template::new("a", |b: &mut Builder<u32>| lua.run(b, "a.lua", source))?;
    Ok(layout(&scene!({ mount(template) })?))
}

#[test]
fn pairs_is_sorted_in_a_build_even_if_a_script_has_kept_it() -> Result<()> {
    let mut lua = runtime();
    lua.run(&mut Tree::new(), "a.lua", "kept = pairs")?;
    let source = "local all = { f = 1, b = 1, e = 1, a = 1, d = 1, c = 1, [10] = 1, [-2] = 1, [root.z] = 1, [root.y] = 1 }
        for key in kept(all) do all.d = nil create(here[tostring(key)]) end
        for key in pairs(setmetatable({}, { __pairs = function() return ipairs({ 1 }) end })) do create(key) end";
    assert_eq!(built(&mut lua, source)?, "-2 10 a b c e f root.y root.z 1");
    Ok(())
}

#[test]
fn the_function_that_pairs_returns_in_a_build_works_on_another_table() -> Result<()> {
    let source = "local next = pairs({ a = 1 }) for key in next, { b = 1 } do create(key) end";
    assert_eq!(built(&mut runtime(), source)?, "b");
    Ok(())
}

#[test]
fn each_build_draws_the_same_numbers_and_the_game_goes_on_with_its_own() -> Result<()> {
    let (mut tree, mut lua) = (Tree::new(), runtime());
    let source = "math.randomseed(7) first, second = math.random(1e9), math.random(1e9)
        math.randomseed(7) random = math.random assert(random(1e9) == first)
        function rock() create(random(1e9)) end";
    lua.run(&mut tree, "a.lua", source)?;
    let rocks = built(&mut lua, "rock() rock()")?;
    assert_eq!(built(&mut lua, "rock() rock() math.randomseed(3)")?, rocks);
    assert_eq!(built(&mut runtime(), "for _ = 1, 2 do create(math.random(1e9)) end")?, rocks);
    let two_runs = |b: &mut Builder<u32>| (0..2).try_for_each(|_| b.mount(lua.prefab("rock", ())));
    assert_eq!(layout(&scene!({ mount(Template::new("a", two_runs)?) })?), rocks);
    lua.run(&mut tree, "a.lua", "assert(random(1e9) == second)")
}

#[test]
fn a_module_with_effects_runs_again_at_each_reload_and_no_other_does() -> Result<()> {
    let files = [
        ("village.lua", "create('well') require('state')"),
        ("region.lua", "require('village')"),
        ("dice.lua", "return math.random(1e9)"),
        ("state.lua", "loads = (loads or 0) + 1"),
    ];
    let (mut tree, mut lua, mut level) = (Tree::<u32>::new(), runtime(), Live::new());
    lua.set_module_folder(folder("effects", &files));
    let source = "function level() require('village') require('region') create(require('dice')) create(math.random(1e9)) end
        function other() require('region') end";
    lua.run(&mut tree, "a.lua", source)?;
    level.apply(&mut tree, "root", lua.prefab("level", ()))?;
    let report = level.apply(&mut tree, "root", lua.prefab("level", ()))?;
    assert!(report.is_empty() && tree.len() == 4, "{report}");
    lua.call::<()>(&mut tree, "other", ())?;
    let mut plain = Tree::new();
    lua.run(&mut plain, "a.lua", "other() assert(loads == 1)")?;
    assert_eq!(layout(&plain), "well");
    Ok(())
}

#[test]
fn a_long_sort_keeps_the_order_of_ties_in_a_build() -> Result<()> {
    let source = "local list = {} for at = 1, 400 do list[at] = at end
        table.sort(list, function(a, b) return math.abs(a - 200) < math.abs(b - 200) end)
        for at = 2, 398, 2 do assert(list[at] == 200 - at // 2 and list[at + 1] == 200 + at // 2) end";
    let mut lua = runtime::<u32>();
    let level = |b: &mut Builder<u32>| lua.run(b, "level.lua", source);
    Live::new().apply(&mut Tree::new(), "root", level).map(drop)
}
