//! The limits on names, mounts, scripts and glTF files at their real values. What reaches a limit
//! passes, and one step more is refused.
//!
//! The limits on nodes and generations are too large for that, so unit tests use smaller ones. Those
//! on time, on the stack and on buffers are tested in `lua/` and `gltf/`.
//!
//! They run one at a time under a cap on memory. They are slow unoptimised, so they are ignored and
//! `.ci/run` runs them with `--release`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Debug;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tree_core::gltf::Model;
use tree_core::lua::{LuaNode, Runtime};
use tree_core::{Builder, ErrorKind, Result, Tree};

const MIB: usize = 1 << 20;
const CAP: usize = 1536 * MIB;

static USED: AtomicUsize = AtomicUsize::new(0);

struct Capped;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call that is not refused goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if USED.fetch_add(layout.size(), Relaxed) + layout.size() > CAP {
            std::process::abort();
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[track_caller]
fn refused<R: Debug>(result: Result<R>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(words), "{error:?}");
}

#[track_caller]
fn ends_at(limit: usize, words: &str, attempt: impl Fn(usize) -> Result<()>) {
    let _turn = alone();
    attempt(limit).unwrap();
    refused(attempt(limit + 1), words);
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

#[derive(Clone, Default, LuaNode)]
struct Node {
    text: Box<str>,
}

fn lua(n: usize, source: &str) -> Result<()> {
    let mut lua = Runtime::<Node>::new()?;
    // Whether the clock runs out first would depend on the machine.
    lua.limits_mut().time = tree_core::lua::Limits::NONE.time;
    lua.run(&mut Tree::new(), "big.lua", format!("local n = {n} {source}"))
}

#[test]
#[ignore = "slow unoptimised"]
fn names_and_mounts_end_where_they_should() {
    fn nest(b: &mut Builder<()>, depth: usize) -> Result<()> {
        if depth == 0 { Ok(()) } else { b.mount(|b: &mut Builder<()>| nest(b, depth - 1)) }
    }
    ends_at(256, "more than 256 deep", |depth| Tree::new().build(|b| nest(b, depth)));
    let named = |len| Tree::new().build(|b| b.create_named("x".repeat(len), ()));
    assert!(named(65_535).is_ok());
    assert!(named(65_536).unwrap_err().to_string().ends_with("the limit is 65535"));
}

#[test]
#[ignore = "slow unoptimised"]
fn the_default_limits_of_a_script_end_where_they_should() {
    ends_at(4_000_000, "4000000 nodes", |n| lua(n, "for _ = 1, n do create() end"));
    ends_at(64, "64 blocks", |n| {
        lua(n, "local function f() n = n - 1 if n >= 0 then create(f) end end f()")
    });
    let chunks = "for left = n, 1, -32768 do local text = ('x'):rep(math.min(left, 32768))";
    ends_at(128 * MIB, "bytes of names", |n| {
        lua(n, &format!("{chunks} create(text) delete(text) end"))
    });
    ends_at(256 * MIB, "bytes of text", |n| {
        lua(n, &format!("{chunks} create(function(self) self.text = text end) end"))
    });

    // These two are not counted exactly, so the step is one percent.
    let percent = |limit: usize, share: usize| limit / 100 * if share == 0 { 99 } else { 101 };
    ends_at(0, "500000000 instructions", |share| {
        lua(percent(500_000_000, share), "for _ = 1, n do end")
    });
    let hoard = "local all = {} for i = 1, n // 65536 do all[i] = ('x'):rep(65536) end";
    ends_at(0, "more memory", |share| lua(percent(256 * MIB, share), hoard));
}

#[test]
#[ignore = "slow unoptimised"]
fn the_fixed_limits_of_a_script_end_where_they_should() {
    ends_at(MIB, "at most 1048576 bytes", |n| lua(n, "exists(('a'):rep(n))"));
    ends_at(64 * MIB, "64 MiB", |len| {
        fs::write(scratch("big.lua"), " ".repeat(len)).unwrap();
        let result = Runtime::<Node>::new()?.run_file(&mut Tree::new(), scratch("big.lua"));
        fs::remove_file(scratch("big.lua")).unwrap();
        result
    });
    ends_at(32, "32 modules", |count| {
        for at in 1..=count {
            let next =
                if at < count { format!("require('nested{}')", at + 1) } else { String::new() };
            fs::write(scratch(&format!("nested{at}.lua")), next).unwrap();
        }
        let mut lua = Runtime::<Node>::new()?;
        lua.set_module_folder(scratch(""));
        lua.run(&mut Tree::new(), "main.lua", "require('nested1')")
    });
}

#[test]
#[ignore = "slow unoptimised"]
fn the_limits_of_a_model_end_where_they_should() {
    const START: &str = r#"{"asset":{"version":"2.0"}"#;
    ends_at(256 * MIB, "256 MiB", |len| {
        Model::from_slice([START, &" ".repeat(len - START.len() - 1), "}"].concat().as_bytes())
            .map(drop)
    });
    ends_at(2_000_000, "more nodes than the limit of 2000000", |count| {
        let json = format!(r#"{START},"nodes":[{}{{}}]}}"#, "{},".repeat(count - 1));
        Model::from_slice(json.as_bytes()).map(drop)
    });
    ends_at(1024 * MIB, "1024 MiB", |len| {
        let json = format!("{START}}}");
        let [total, json_len] = [len, json.len()].map(|n| u32::try_from(n).unwrap().to_le_bytes());
        let header = [b"glTF\x02\0\0\0", &total[..], &json_len, b"JSON", json.as_bytes()];
        let path = scratch("big.glb");
        fs::write(&path, header.concat()).unwrap();
        File::options().write(true).open(&path).unwrap().set_len(len as u64).unwrap();
        let result = Model::open(&path).map(drop);
        fs::remove_file(path).unwrap();
        result
    });
}

#[test]
#[ignore = "slow unoptimised"]
fn a_million_named_nodes_fit_the_default_limits() -> Result<()> {
    let _turn = alone();
    lua(1_000_000, "for id = 1, n do create(id, function(self) self.text = 'npc' end) end")
}
