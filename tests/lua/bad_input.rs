use tree_core::ErrorKind::{self, InvalidName, InvalidPath, Limit, Locked, NotFound, Script};
use tree_core::Tree;

use crate::{Node, build, failure, failure_in, runtime};

/// `mistake` stands on line 3, after some changes that must be undone.
#[track_caller]
fn refused(mistake: &str, kind: ErrorKind, words: &str) {
    let error = failure(format!("create('new') clear('old')\n\n{mistake}"));
    let text = error.to_string();
    assert!(text.starts_with("level.lua:3: ") && text.contains(words), "{mistake}: {text}");
    assert!(!text.contains('\n'), "{text}");
    assert_eq!(error.kind(), kind, "{text}");
}

#[test]
fn errors_of_lua_itself_have_their_line() {
    refused("create(,)", Script, "");
    refused("local x = nil + 1", Script, "arithmetic");
    refused("error('stop')", Script, "stop");
    refused("error('stop', 0)", Script, "stop");
    refused("error({})", Script, "table");
}

#[test]
fn a_wrong_argument_is_named() {
    refused("create(nil)", Script, "`create` expected a name or a block, got nil");
    refused("create(nil, function() end)", Script, "got nil");
    refused("create('a', 'b')", Script, "expected a function as its block, got \"b\"");
    refused("create(1.5)", InvalidName, "1.5 cannot be a name");
    refused("create(0/0)", InvalidName, "cannot be a name");
    refused("create('\\255')", InvalidName, "not UTF-8");
    refused("with('old')", Script, "got nil");
    refused("with(nil, function() end)", Script, "expected a path, got nil");
    refused("delete({})", Script, "expected a path, got a table");
    refused("delete('old', 'new')", Script, "no further argument");
    refused("move('old')", Script, "expected a path, got nil");
    refused("create(function(self) clear(self) end)", Script, "`here`");
    refused("clear('a..b')", InvalidPath, "is not a path");
    refused("mount(3)", Script, "a function or the name of a prefab");
    refused("root.old.hp = 3", Script, "is a path, not a node");
    refused("clear(string.rep('a.', 2^20))", Limit, "at most");
}

#[test]
fn nil_in_a_path_is_an_error() {
    refused("delete(root.old[id])", Script, "expected a name after `root.old`, got nil");
}

#[test]
fn a_verb_keeps_its_kind_and_its_hint() {
    refused("delete('odl')", NotFound, "no node `odl` under `root`; did you mean `old`?");
    refused("with('old', function() delete('root.old') end)", Locked, "it is open");
}

#[test]
fn a_wrong_field_or_value_is_named() {
    let write =
        |code: &str, words| refused(&format!("create(function(self) {code} end)"), Script, words);
    write("self.mseh = 'x'", "`Node` has no field `mseh`; did you mean `mesh`?");
    write("local _ = self.sped", "did you mean `speed`?");
    write("self[1] = 2", "has no field `1`");
    write("self.level = 256", "cannot set `level`: expected a whole number from 0 to 255, got 256");
    write("self.level = -1", "got -1");
    write("self.hp = 1.5", "got 1.5");
    write("self.hp = '3'", "got \"3\"");
    write("self.speed = 1e300", "expected a number within");
    write("self.mesh = nil", "expected text, got nil");
    write("self.heal = 1", "it is a method");
    write("self.heal(3)", "with a colon");
    write("self:heal('x')", "argument 1 of `heal`");
    write("self:heal(1, 2)", "too many arguments");
    refused("create(function(self) self:parse() end)", ErrorKind::Other, "cannot parse integer");
}

#[test]
fn a_kept_self_is_locked() {
    let keep = "create('a', function(self) kept = self end) delete('a')";
    refused(&format!("{keep} kept.hp = 1"), Locked, "its block has ended");
    refused(&format!("{keep} create('b', function() local _ = kept.hp end)"), Locked, "locked");
    refused(
        "local up create(function(self) up = self end) with(function() up:heal(1) end)",
        Locked,
        "locked",
    );
    refused(
        "local go create(function(self) go = coroutine.wrap(function() coroutine.yield() self.hp = 1 end) go() end) go()",
        Locked,
        "locked",
    );
    let mut lua = runtime::<Node>();
    lua.run(&mut Tree::new(), "earlier.lua", keep).unwrap();
    assert_eq!(failure_in(&mut lua, "create(function() kept.hp = 1 end)").kind(), Locked);
}

#[test]
fn a_block_cannot_yield() {
    let source = "coroutine.wrap(function() create(function() coroutine.yield() end) end)()";
    refused(source, Script, "cannot yield inside a block");
}

#[test]
fn a_panic_in_a_method_is_an_error_that_pcall_cannot_hide() {
    refused(
        "create(function(self) self:explode() end)",
        Script,
        "`explode` panicked in Rust: boom at 0",
    );
    refused("create(function(self) pcall(self.explode, self) end)", Script, "panicked");
}

#[test]
fn a_method_that_calls_back_cannot_reach_the_tree() {
    let error = failure("create(function(self) self:visit(function() create() end) end)");
    assert!(error.to_string().contains("locked while a Rust method"), "{error}");
}

#[test]
fn endless_recursion_is_a_limit() {
    let overflow = failure("local function f() return 1 + f() end f()");
    // LuaJIT does not always say where its stack ran out.
    let place = if cfg!(feature = "sandbox") { "level.lua:1: " } else { "level.lua:" };
    let text = overflow.to_string();
    assert!(text.starts_with(place) && text.contains("stack overflow"), "{text}");
    assert_eq!(overflow.kind(), Limit);
    refused("local function f() create(f) end f()", Limit, "limit of 64 blocks");
    refused("local function f() mount(f) end f()", Limit, "limit of 64 blocks");
}

#[test]
fn what_a_script_makes_in_the_tree_is_limited_also_under_pcall() {
    let mut lua = runtime::<Node>();
    lua.register("pair", || |b: &mut tree_core::Builder<Node>| b.create(Node::default()).map(drop))
        .unwrap();
    let limits = lua.limits_mut();
    (limits.nodes, limits.name_bytes, limits.text_bytes) = (100, 1000, 1000);
    lua.run(&mut Tree::new(), "full.lua", "for _ = 1, 100 do create() end").unwrap();
    for (source, words) in [
        ("while true do create() end", "100 nodes"),
        ("for _ = 1, 101 do pcall(create) end", "100 nodes"),
        ("while true do mount('pair') end", "100 nodes"),
        ("for i = 1, 50 do create(('x'):rep(99) .. i) end", "1000 bytes of names"),
        ("create(function(self) self.mesh = ('x'):rep(1001) end)", "1000 bytes of text"),
    ] {
        let error = failure_in(&mut lua, source);
        assert_eq!(
            error.to_string(),
            format!("level.lua:1: the script has passed its limit of {words}")
        );
        assert_eq!(error.kind(), Limit);
    }
}

#[test]
fn files_run_however_an_editor_saved_them() {
    let clean = "create('a', function(self)\n  self.mesh = [[x\ny]]\nend)\n";
    for start in ["", "\u{feff}", "#!/usr/bin/env lua\n", "\u{feff}#!lua\n"] {
        let source = format!("{start}{clean}");
        assert_eq!(build::<Node>(&source), build(clean));
        assert_eq!(build::<Node>(&source.replace('\n', "\r\n")), build(clean));
    }
    assert!(failure("#!lua\r\n\r\nerror('x')").to_string().starts_with("level.lua:3:"));
}

#[test]
fn other_encodings_are_named() {
    for start in ["", "\u{feff}"] {
        let text = format!("{start}create()");
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for source in [little, big] {
            let expected = "level.lua:1: the text is encoded as UTF-16; save it as UTF-8";
            assert_eq!(failure(source).to_string(), expected);
        }
    }
    assert!(failure(b"\x1bLuaT").to_string().contains("compiled Lua"));
}
