//! The sandbox's library answers as that of a stock Lua 5.4 does.

use tree_core::Tree;
use tree_core::lua::mlua::Lua;

use crate::{Node, failure, runtime};

const HELPERS: &str = "
    local function list() local t = {} for i = 1, 3000 do t[i] = i end return t end
    local function sum(t) local all = 0 for at, n in pairs(t) do all = all + at * n end return all end";

/// One call on each line, right or wrong.
const CALLS: &str = r##"
    setmetatable(nil, {})
    setmetatable()
    setmetatable({})
    setmetatable({}, 3)
    setmetatable("text", {})
    setmetatable(setmetatable({}, { __metatable = false }), {})
    getmetatable(setmetatable(setmetatable({}, {}), nil))
    setmetatable({}, { __index = { 7 } })[1]
    pcall(setmetatable, 1, {})
    (function() local other = setmetatable; other(1) end)()
    pcall()
    pcall(nil)
    pcall(pcall)
    pcall(select, 2, "a", "b", nil)
    pcall(error)
    pcall(error, 7)
    pcall(error, "text", 2)
    pcall(function() error("text", 2) end)
    pcall(function() local _ = nil + 1 end)
    pcall(error, "bag: not enough memory")
    xpcall()
    xpcall(print)
    xpcall(print, 3)
    xpcall(nil, type)
    xpcall(select, print, "#", nil, nil)
    xpcall(error, function(problem) return problem .. "!", "more" end, "text")
    load()
    load(nil)
    load({})
    load("return 1", {})
    load(12)
    load("return +")
    load("return +", "=name")
    load("return x", "name", "t", { x = 2 })()
    load("return type", "name", nil)()
    load("return type", "name", "t", nil)()
    load(function() error("reader", 0) end)
    load(function() return true end)
    coroutine.create()
    coroutine.create(3)
    coroutine.wrap(nil)
    pcall(coroutine.wrap)
    coroutine.wrap(error)("text")
    coroutine.wrap(function() error("text") end)()
    coroutine.wrap(function() error("text", 2) end)()
    coroutine.wrap(coroutine.yield)(1, nil)
    coroutine.wrap(coroutine.isyieldable)()
    (function() local go = coroutine.wrap(type); go(1); go(1) end)()
    coroutine.resume()
    coroutine.resume({})
    coroutine.resume(coroutine.running())
    coroutine.resume(coroutine.create(select), 2, "a", "b")
    coroutine.resume(coroutine.create(error), true)
    coroutine.close()
    coroutine.close(7)
    coroutine.close(coroutine.running())
    coroutine.close(coroutine.create(print))
    (function() local co = coroutine.create(error); coroutine.resume(co, 5); return coroutine.close(co) end)()
    coroutine.yield()
    collectgarbage()
    collectgarbage("isrunning")
    math.type(collectgarbage("count"))
    require("math") == math
    require("string") == string and require("table") == table and require("utf8") == utf8
    require("coroutine") == coroutine and require("_G") == _G
    string.rep()
    ("x"):bad()
    table.sort({ 1, 2 }, function() error("order") end)
    string.find()
    ("a"):find()
    ("a"):match({})
    ("a"):find("a", 1.5)
    ("a"):find("a", "x")
    ("a"):find("a", math.mininteger)
    ("a"):match("", math.maxinteger)
    ("a"):gmatch("", math.maxinteger)()
    string.find(1234, 3)
    ("a"):gsub("a")
    ("a"):gsub("a", true)
    ("a"):gsub("a", 1.5, "1")
    ("ab"):gsub(".", setmetatable({}, { __index = function(_, key) return key:upper() end }))
    select(2, pcall(string.gsub, "a", "a", function() error({ code = 7 }) end)).code
    ("a"):gsub("a", function() error("text") end)
    sum(table.move(list(), 1, 2000, 700))
    sum(table.move(list(), 700, 3000, 1))
    sum(table.move(list(), 1, 3000, 5, {}))
    table.move(list(), 1, 2)
    table.move({}, 1, math.maxinteger, 2)
    table.move({}, -1, math.maxinteger, 2)
    (function() local t = list(); table.insert(t, 3, 0); table.insert(t, #t + 1, 9); table.insert(t, 8); return sum(t) end)()
    (function() local t = list(); return table.remove(t, 3), table.remove(t), table.remove(t, #t + 1), sum(t) end)()
    table.insert({}, 3, 0)
    table.insert(nil, 1, 0)
    table.insert({}, 1, 2, 3)
    table.insert({}, "x", 2)
    table.remove({}, 0)
    table.remove({ 1 }, 5)
    table.concat(list(), ",")
    table.concat(list(), 0, 2, 1026)
    table.concat(list(), ",", 1, 3001)
    table.concat({}, {})
    table.concat({ 1 }, "", 1.5)
    sum({ table.unpack(list()) })
    select("#", table.unpack({}, -900, 900))
    table.unpack({ 1, 2, 3 }, 2)
    table.unpack({}, 1, 1e8)
    table.unpack({}, "x")
    table.unpack({}, 1, "x")
    (function() local t = { 3, 1, 2 }; table.sort(t); return sum(t) end)()
    (function() local t = { 3, 1, 2 }; table.sort(t, math.ult); return sum(t) end)()
    table.sort({ 1, "a" })
    select(2, pcall(table.sort, { {}, {} })):match("attempt.*")
    table.sort({ 1, 2 }, 3)
    ("ab"):rep(20001, "-")
    ("a"):rep(16385)
    string.rep("a", 1.5)
    load(("x = 1 "):rep(9000) .. "return x + 1")()
    load(("x = 1\n"):rep(9000) .. "return +")
    ("%d"):format("x")
    string.format("%d", 1.5)
    ("%y"):format(1)
    ("%s"):format(setmetatable({}, { __tostring = function() error("text") end }))
    string.char(-1)
    ("a"):upper():lower():reverse()
    next({ 5 })
    next({}, 1)
    next(3)
    rawget(3, 1)
    rawlen("ab")
    rawset({}, 1, 2)[1]
    select(3, ipairs({}))
    (function() for _ in pairs(nil) do end end)()
    math.random(0, 0)
    math.random(2, 1)
    tonumber("ff", 16)
    tonumber()
    utf8.len("\xff")
    utf8.offset("aé", 3)
"##;

#[test]
fn each_call_gives_what_it_gives_in_a_stock_lua() {
    let mut differences = Vec::new();
    for call in CALLS.trim().lines() {
        let source = format!(
            "{HELPERS} local results = table.pack(pcall(function() local all = table.pack({call}) return table.unpack(all, 1, all.n) end))
            for at = 1, results.n do
              results[at] = type(results[at]) == 'function' and 'a function' or tostring(results[at])
            end
            answer = table.concat(results, ', ')"
        );
        let (stock, mut sandbox) = (Lua::new(), runtime::<Node>());
        stock.load(&source).set_name("@calls.lua").exec().unwrap();
        sandbox.run(&mut Tree::new(), "calls.lua", &source).unwrap();
        let [expected, found] =
            [&stock, sandbox.lua()].map(|lua| lua.globals().get::<String>("answer").unwrap());
        if expected != found {
            differences.push(format!("{}: `{found}`, not `{expected}`", call.trim()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn no_error_blames_the_sandboxs_own_code() {
    for source in [
        "setmetatable(nil, {})",
        "return setmetatable(nil, {})",
        "error(select(2, pcall(function() error('far', 3) end)))",
        "coroutine.wrap(function() error('far', 3) end)()",
        "local function f() return 1 + #setmetatable({}, {}) + f() end error(select(2, pcall(f)))",
    ] {
        let text = failure(source).to_string();
        assert!(
            text.starts_with("level.lua") && !text.contains("tree-core") && !text.contains("raw_"),
            "{text}"
        );
    }
}
