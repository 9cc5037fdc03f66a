//! `Limits::time` ends what the other limits do not. The benchmark `overshoot` measures how soon.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use tree_core::lua::mlua::{HookTriggers, VmState};
use tree_core::lua::{Limits, Resumed, Runtime};
use tree_core::{ErrorKind, Tree};
use tree_tests::{kind, layout};

use crate::{Node, runtime};

fn timed() -> Runtime<Node> {
    let mut lua = runtime();
    *lua.limits_mut() = Limits::NONE;
    lua.limits_mut().time = Duration::from_millis(100);
    lua
}

/// Without a time limit, each of these scripts runs for hours or for ever.
#[test]
fn each_slow_script_ends_and_is_undone() {
    for source in include_str!("slow.txt").lines() {
        let (mut tree, mut lua) = (Tree::new(), timed());
        let error = lua.run(&mut tree, "slow.lua", format!("create(); {source}")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{source}: {error}");
        assert!(error.to_string().contains("time limit of 100ms"), "{source}: {error}");
        lua.limits_mut().time = Duration::from_secs(50);
        lua.run(&mut tree, "next.lua", "create('next')").unwrap();
        assert_eq!(layout(&tree), "next");
    }
}

#[test]
fn each_resume_has_limits_of_its_own() {
    let (mut tree, mut lua) = (Tree::new(), runtime::<Node>());
    let source = "function work() for _ = 1, 5 do for _ = 1, 50000 do end coroutine.yield() end while true do end end
        function born() return coroutine.create(work) end";
    lua.run(&mut tree, "a.lua", source).unwrap();
    for is_timed in [false, true] {
        *lua.limits_mut() = Limits::NONE;
        let by_host = lua.lua().create_thread(lua.function("work").unwrap()).unwrap();
        for thread in [by_host, lua.call(&mut tree, "born", ()).unwrap()] {
            *lua.limits_mut() = Limits::NONE;
            lua.limits_mut().instructions = 100_000;
            for _ in 0..5 {
                assert_eq!(lua.resume(&mut tree, &thread, ()).unwrap(), Resumed::Yielded(()));
            }
            if is_timed {
                *lua.limits_mut() = *timed().limits();
            }
            assert_eq!(kind(lua.resume::<()>(&mut tree, &thread, ())), ErrorKind::Limit);
        }
    }
}

#[test]
fn a_hosts_hook_survives_a_run_that_needs_none() {
    let (mut lua, calls) = (runtime::<Node>(), Arc::new(AtomicU32::new(0)));
    *lua.limits_mut() = Limits::NONE;
    let counter = Arc::clone(&calls);
    let hook = lua.lua().set_hook(HookTriggers::EVERY_LINE, move |_, _| {
        counter.fetch_add(1, Relaxed);
        Ok(VmState::Continue)
    });
    hook.unwrap();
    for _ in 0..2 {
        lua.run(&mut Tree::new(), "a.lua", "local a = 1\nlocal b = 2").unwrap();
        assert_eq!(calls.swap(0, Relaxed), 2);
    }
}

#[test]
fn there_is_a_time_limit_by_default() {
    assert_eq!(runtime::<Node>().limits().time, Duration::from_secs(5));
}

#[test]
fn a_hosts_hook_takes_no_limit_from_a_coroutine() {
    let (mut tree, mut lua) = (Tree::new(), runtime::<Node>());
    lua.limits_mut().instructions = 100_000;
    let source = "function spin() coroutine.yield() for _ = 1, 5e6 do end end
        function born() return coroutine.create(spin) end
        function drive(task) for _ = 1, 2 do coroutine.resume(task) end end";
    lua.run(&mut tree, "a.lua", source).unwrap();
    let by_host = |lua: &Runtime<Node>| {
        lua.lua().set_global_hook(HookTriggers::ON_RETURNS, |_, _| Ok(VmState::Continue)).unwrap();
        lua.lua().create_thread(lua.function("spin").unwrap()).unwrap()
    };
    let task = by_host(&lua);
    assert_eq!(kind(lua.call::<()>(&mut tree, "drive", task)), ErrorKind::Limit);
    for task in [by_host(&lua), lua.call(&mut tree, "born", ()).unwrap()] {
        lua.resume::<()>(&mut tree, &task, ()).unwrap();
        task.set_hook(HookTriggers::ON_CALLS, |_, _| Ok(VmState::Continue)).unwrap();
        assert_eq!(kind(lua.resume::<()>(&mut tree, &task, ())), ErrorKind::Limit);
    }
}
