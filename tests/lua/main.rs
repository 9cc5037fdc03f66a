//! The Lua binding. `tests/hosts` runs the same tests, the sandbox's aside, on other backends.

mod arithmetic;
mod bad_input;
#[cfg(feature = "sandbox")]
mod builds;
mod collections;
mod data;
mod errors;
mod fields;
mod host;
#[cfg(feature = "sandbox")]
mod libraries;
#[cfg(feature = "sandbox")]
mod library;
mod parity;
mod paths;
#[cfg(feature = "sandbox")]
mod patterns;
mod references;
#[cfg(feature = "sandbox")]
mod sandbox;
mod steering;
#[cfg(feature = "sandbox")]
mod time;
mod values;
mod vectors;
mod verbs;

use tree_core::lua::mlua::MaybeSend;
use tree_core::lua::{LuaNode, Runtime};
use tree_core::{Error, Tree};

#[derive(Clone, Debug, Default, PartialEq, LuaNode)]
#[lua(methods(heal, is_alive, explode, parse, visit))]
struct Node {
    mesh: String,
    /// Hit points.
    hp: i32,
    level: u8,
    speed: f32,
}

impl Node {
    fn heal(&mut self, amount: i32) {
        self.hp += amount;
    }

    fn is_alive(&self) -> bool {
        self.hp > 0
    }

    fn explode(&self) {
        panic!("boom at {}", self.hp);
    }

    fn parse(&self) -> Result<u32, std::num::ParseIntError> {
        self.mesh.parse()
    }

    #[expect(clippy::needless_pass_by_value, reason = "Lua hands its arguments over")]
    fn visit(&self, visitor: tree_core::lua::mlua::Function) -> Result<(), String> {
        visitor.call(self.hp).map_err(|error| error.to_string())
    }
}

fn runtime<T: LuaNode + Clone + Default + MaybeSend>() -> Runtime<T> {
    #[cfg(feature = "sandbox")]
    return Runtime::new().unwrap();
    #[cfg(not(feature = "sandbox"))]
    return Runtime::with_lua(tree_core::lua::mlua::Lua::new()).unwrap();
}

#[track_caller]
fn build<T: LuaNode + Clone + Default + MaybeSend>(source: &str) -> Tree<T> {
    let mut tree = Tree::new();
    runtime().run(&mut tree, "level.lua", source).unwrap();
    tree
}

/// The error of a script that must fail, leave the structure as it was, and leave `lua` usable.
#[track_caller]
fn failure_in<T: LuaNode + Clone + Default + MaybeSend>(
    lua: &mut Runtime<T>,
    source: impl AsRef<[u8]>,
) -> Error {
    let mut tree = Tree::new();
    lua.run(&mut tree, "setup.lua", "create('old', function() create() end)").unwrap();
    let error = lua.run(&mut tree, "level.lua", source).expect_err("this should fail");
    assert_eq!(tree_tests::layout(&tree), "old(_)", "after {error}");
    lua.run(&mut tree, "next.lua", "with('old', function() create('new') end)").unwrap();
    assert_eq!(tree_tests::layout(&tree), "old(_ new)");
    error
}

#[track_caller]
fn failure(source: impl AsRef<[u8]>) -> Error {
    failure_in(&mut runtime::<Node>(), source)
}

/// Asserts that the script fails at one of its lines, with these words.
#[track_caller]
fn assert_refused<T: LuaNode + Clone + Default + MaybeSend>(source: &str, words: &str) {
    let error = failure_in(&mut runtime::<T>(), source).to_string();
    assert!(error.starts_with("level.lua:") && error.contains(words), "{source}: {error}");
}

/// Whether `pairs`, `ipairs` and the library `table` respect metamethods, as they do from Lua 5.3 on.
fn has_full_tables() -> bool {
    runtime::<()>().lua().globals().get::<String>("_VERSION").unwrap() == "Lua 5.4"
}
