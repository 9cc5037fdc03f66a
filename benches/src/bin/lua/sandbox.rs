//! What the limits and the sandbox's own pattern matcher cost.

use tree_benches::{Samples, compare, heading, take_turns, timed};
use tree_core::Tree;
use tree_core::lua::mlua::Lua;
use tree_core::lua::{Limits, Runtime};

const SETUP: &str = "
    local line = '  name = Ann of the Hill, hp = 120, place = 17.5 4.25  '
    local page = line:rep(200, '\\n')
    local list = {} for i = 1, 1000 do list[i] = i * 7919 % 1000 end";

const ARITHMETIC: &str = "local sum = 0 for i = 1, 5e6 do sum = sum + i * 0.5 - 7 end";

const LISTS: &str = "for _ = 1, 50 do
    local copy = {} for i = 1, #list do table.insert(copy, list[i]) end
    table.sort(copy) table.concat(copy, ',') while #copy > 0 do table.remove(copy) end end";

const PAIRS: &str = "local few = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8 }
    for _ = 1, 1e5 do for _ in pairs(few) do end end";

const FORMAT: &str = "for i = 1, 1e5 do local _ = ('%d hp'):format(i) end";

const PATTERNS: [(&str, &str); 7] = [
    ("trim a line", "for _ = 1, 2e4 do line:match('^%s*(.-)%s*$') end"),
    ("`match` a key and a number", "for _ = 1, 2e4 do line:match('(%w+) = (%d+)') end"),
    ("`find` a word in a line", "for _ = 1, 1e5 do line:find('hp', 1, true) end"),
    ("`find` nothing in a page", "for _ = 1, 200 do page:find('%d%a') end"),
    ("`gmatch` the words of a page", "for _ = 1, 100 do for _ in page:gmatch('%a+') do end end"),
    ("`gsub` with text", "for _ = 1, 100 do page:gsub('%s+', ' ') end"),
    (
        "`gsub` with a function",
        "for _ = 1, 50 do page:gsub('%a+', function(word) return word end) end",
    ),
];

fn stock(code: &str) -> f64 {
    let lua = Lua::new();
    timed(|| lua.load(format!("{SETUP} {code}")).exec().unwrap()).0
}

fn ours(limits: Limits, code: &str) -> f64 {
    let mut lua = Runtime::<()>::new().unwrap();
    *lua.limits_mut() = limits;
    timed(|| lua.run(&mut Tree::new(), "bench.lua", format!("{SETUP} {code}")).unwrap()).0
}

fn pair(mut first: impl FnMut() -> f64, mut second: impl FnMut() -> f64) -> [Samples; 2] {
    take_turns(15, [&mut first, &mut second])
}

pub fn run() {
    heading("a stock Lua", "the sandbox");
    for (work, code, limits) in [
        ("arithmetic", ARITHMETIC, Limits::default()),
        ("arithmetic, under `Limits::NONE`", ARITHMETIC, Limits::NONE),
        ("insert, sort, join and remove", LISTS, Limits::default()),
        ("`pairs` on 8 entries, under `Limits::NONE`", PAIRS, Limits::NONE),
        ("`format` a number, under `Limits::NONE`", FORMAT, Limits::NONE),
    ] {
        let [theirs, own] = pair(|| stock(code), || ours(limits, code));
        compare(work, &theirs, &own);
    }
    heading("Lua's matcher", "the sandbox's");
    for (work, code) in PATTERNS {
        let [theirs, own] = pair(|| stock(code), || ours(Limits::NONE, code));
        compare(work, &theirs, &own);
    }
}
