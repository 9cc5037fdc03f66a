//! Builds 100,000 nodes from Lua, each with one `create`, one `with` and two field writes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use tree_benches::{compare, heading, take_turns, timed};
use tree_core::lua::mlua::{self, Function, Lua, UserData, UserDataFields};
use tree_core::lua::{Limits, LuaNode, Runtime};
use tree_core::{NodeId, Tree};

const NODES: usize = 100_000;

const SCRIPT: &str = "
    local i
    local function block(self) self.hp = i; self.speed = 1.5 end
    function build(count)
      for n = 1, count do i = n; create(); with(block) end
    end
    function build_from_tables(count)
      for n = 1, count do create({ hp = n, speed = 1.5 }) end
    end";

const TABLES: &str = "
    local nodes, last = {}, nil
    function create() last = {}; nodes[#nodes + 1] = last end
    function with(block) block(last) end";

#[derive(Clone, Default, PartialEq, LuaNode)]
struct Node {
    hp: i32,
    speed: f32,
}

/// The usual binding: a new `UserData` for each block, which holds the tree and an id.
struct Handle(Rc<RefCell<Tree<Node>>>, NodeId);

impl UserData for Handle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_set("hp", |_, Self(tree, id), hp| {
            tree.borrow_mut()[*id].hp = hp;
            Ok(())
        });
        fields.add_field_method_set("speed", |_, Self(tree, id), speed| {
            tree.borrow_mut()[*id].speed = speed;
            Ok(())
        });
    }
}

struct Run {
    seconds: f64,
    /// Bytes by which Lua's heap grew.
    growth: f64,
    tree: Tree<Node>,
}

/// With the collector off, the growth of the heap shows all garbage.
fn measure(lua: &Lua, collects: bool, build: impl FnOnce()) -> (f64, f64) {
    if !collects {
        lua.gc_stop();
    }
    let before = lua.used_memory() as f64;
    (timed(build).0, lua.used_memory() as f64 - before)
}

fn ours(function: &str, limits: Limits, collects: bool) -> Run {
    let (mut tree, mut runtime) = (Tree::new(), Runtime::new().unwrap());
    *runtime.limits_mut() = limits;
    runtime.run(&mut tree, "bench.lua", SCRIPT).unwrap();
    let lua = runtime.lua().clone();
    let (seconds, growth) =
        measure(&lua, collects, || runtime.call(&mut tree, function, NODES).unwrap());
    Run { seconds, growth, tree }
}

fn other(lua: &Lua, collects: bool, tree: &RefCell<Tree<Node>>) -> Run {
    lua.load(SCRIPT).exec().unwrap();
    let build: Function = lua.globals().get("build").unwrap();
    let (seconds, growth) = measure(lua, collects, || build.call(NODES).unwrap());
    Run { seconds, growth, tree: tree.take() }
}

fn user_data(collects: bool) -> Run {
    let (lua, tree) = (Lua::new(), Rc::new(RefCell::new(Tree::new())));
    let last = Rc::new(Cell::new(tree.borrow().root()));
    let (shared, created) = (Rc::clone(&tree), Rc::clone(&last));
    let create = lua.create_function(move |_, ()| {
        let id = shared.borrow_mut().build(|b| b.create(Node::default()));
        id.map(|id| created.set(id)).map_err(mlua::Error::external)
    });
    let shared = Rc::clone(&tree);
    let with = lua.create_function(move |_, block: Function| {
        block.call::<()>(Handle(Rc::clone(&shared), last.get()))
    });
    lua.globals().set("create", create.unwrap()).unwrap();
    lua.globals().set("with", with.unwrap()).unwrap();
    other(&lua, collects, &tree)
}

fn tables(collects: bool) -> Run {
    let lua = Lua::new();
    lua.load(TABLES).exec().unwrap();
    other(&lua, collects, &RefCell::default())
}

/// Does the work once, for counting instructions.
pub fn once(binding: &str) {
    match binding {
        "userdata" => user_data(true),
        function => ours(function, Limits::NONE, true),
    };
}

pub fn run() {
    let limited = |collects| ours("build", Limits::default(), collects);
    let unlimited = |collects| ours("build", Limits::NONE, collects);
    assert!(limited(true).tree == user_data(true).tree && limited(true).tree.len() == NODES + 1);
    let [usual, with_limits, without, from_tables, plain] = take_turns(
        15,
        [
            &mut || user_data(true).seconds,
            &mut || limited(true).seconds,
            &mut || unlimited(true).seconds,
            &mut || ours("build_from_tables", Limits::NONE, true).seconds,
            &mut || tables(true).seconds,
        ],
    );
    heading("a `UserData` for each block", "this");
    compare("`tree-core`, default limits", &usual, &with_limits);
    compare("`tree-core`, `Limits::NONE`", &usual, &without);
    compare("the same, as `create({ hp = n, speed = 1.5 })`", &usual, &from_tables);
    compare("plain Lua tables, and no tree", &usual, &plain);
    let [ours, usual, plain] =
        [limited(false), user_data(false), tables(false)].map(|run| run.growth);
    println!("\nLua heap growth in bytes: `tree-core` {ours}, `UserData` {usual}, tables {plain}");
}
