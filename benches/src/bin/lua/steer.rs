//! 1,000 NPCs, each with a coroutine that is resumed once a frame and moves towards a target.

use tree_benches::{Samples, compare, heading, take_turns, timed};
use tree_core::Tree;
use tree_core::glam::Vec3;
use tree_core::lua::mlua::Thread;
use tree_core::lua::{LuaNode, Runtime};

const NPCS: usize = 1000;

const SCRIPT: &str = "
    local goal = vec3(1000, 0, 1000)
    function by_vectors(self)
      self.position = self.position + (goal - self.position):normalize() * 0.1
    end
    function by_parts(self)
      local at = self.position
      local x, z = at.x, at.z
      local dx, dz = goal.x - x, goal.z - z
      local scale = 0.1 / math.sqrt(dx * dx + dz * dz)
      at.x, at.z = x + dx * scale, z + dz * scale
    end
    local function speed(self) return self.speed end
    function by_with() local at = root[7] for _ = 1, 1e5 do local _ = with(at, speed) end end
    function by_reference() local it = ref(root[7]) for _ = 1, 1e5 do local _ = it.speed end end
    function born(id, step)
      create(id)
      local me = root[id]
      return coroutine.create(function() while true do with(me, _G[step]) coroutine.yield() end end)
    end";

#[derive(Clone, Default, LuaNode)]
struct Npc {
    position: Vec3,
    speed: f32,
}

pub fn run() {
    println!("\n| A step with | Time for each NPC | Bytes of garbage |\n| --- | ---: | ---: |");
    for (label, step) in [("`x` and `z`", "by_parts"), ("vector arithmetic", "by_vectors")] {
        let (mut tree, mut lua) = (Tree::<Npc>::new(), Runtime::new().unwrap());
        lua.run(&mut tree, "npc.lua", SCRIPT).unwrap();
        let npcs: Vec<Thread> =
            (0..NPCS).map(|id| lua.call(&mut tree, "born", (id, step)).unwrap()).collect();
        let state = lua.lua().clone();
        let mut frame = || {
            for npc in &npcs {
                lua.resume::<()>(&mut tree, npc, ()).unwrap();
            }
        };
        let samples: Samples = (0..200).map(|_| timed(&mut frame).0 / NPCS as f64).collect();
        state.gc_stop();
        frame();
        let before = state.used_memory();
        frame();
        println!("| {label} | {samples} | {} |", (state.used_memory() - before) / NPCS);
        assert!((tree["7"].position.length() - 20.2).abs() < 0.01);
    }
    let read = |function| {
        let (mut tree, mut lua) = (Tree::<Npc>::new(), Runtime::new().unwrap());
        lua.run(&mut tree, "npc.lua", format!("{SCRIPT} create(7)")).unwrap();
        timed(|| lua.call::<()>(&mut tree, function, ()).unwrap()).0 / 1e5
    };
    let [with, reference] = take_turns(15, [&mut || read("by_with"), &mut || read("by_reference")]);
    heading("a `with` that returns it", "a reference");
    compare("read a field", &with, &reference);
}
