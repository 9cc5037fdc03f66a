//! Mounts and reloads 10,000 instances of an NPC of 20 nodes.

use tree_benches::{compare, heading, heap, take_turns, timed};
use tree_core::live::{MapIds, Merge, Template};
use tree_core::lua::{LuaNode, Runtime};
use tree_core::spatial::Transform;
use tree_core::{Builder, Prefab, Result, Tree, prefab, scene};

const INSTANCES: u32 = 10_000;

#[derive(Clone, Default, LuaNode, MapIds, Merge, PartialEq)]
struct Node {
    transform: Transform,
    mesh: u32,
}

fn node(mesh: u32) -> Node {
    Node { mesh, ..Node::default() }
}

#[prefab]
fn Npc(hat: u32) -> impl Prefab<Node> {
    for limb in 0..4 {
        create(_ = node(limb), {
            for part in 0..3 {
                create(_ = node(part))
            }
        });
    }
    create(_ = node(hat), {
        create(left_hand);
        create(right_hand);
    });
}

const NPC: &str = "
    function npc(hat)
      for limb = 0, 3 do
        create(function(self)
          self.mesh = limb
          for part = 0, 2 do create(function(self) self.mesh = part end) end
        end)
      end
      create(function(self) self.mesh = hat create('left_hand') create('right_hand') end)
    end";

/// Fills `tree` with NPCs. It has held them before, so that no page fault is timed.
fn fill(tree: &mut Tree<Node>, npc: &dyn Fn(&mut Builder<Node>) -> Result<()>) -> f64 {
    scene!(tree, { clear(root) }).unwrap();
    let crowd = |b: &mut Builder<Node>| {
        (0..INSTANCES).try_for_each(|name| {
            let id = b.create_named(name, Node::default())?;
            b.with(id, npc)
        })
    };
    timed(|| tree.build(crowd).unwrap()).0
}

fn main() {
    let mut lua = Runtime::<Node>::new().unwrap();
    lua.run(&mut Tree::new(), "npc.lua", NPC).unwrap();
    let (script, template) =
        (lua.function("npc").unwrap(), |hat| Template::new("npc", Npc(hat)).unwrap());
    let (first, mut trees) = (template(0), [(); 5].map(|()| Tree::new()));
    let [of_prefab, of_script, of_template, changed, unchanged] = &mut trees;
    fill(changed, &|b| b.mount(&first));
    fill(unchanged, &|b| b.mount(&first));
    let mut hats = 1..;
    let reload = |tree: &mut Tree<Node>, hat, updates| {
        let template = template(hat);
        let (seconds, report) = timed(|| tree.reload(&template).unwrap());
        assert_eq!(report.updated().len(), updates as usize);
        seconds
    };
    let [prefab, script, mounted, changed, unchanged] = take_turns(
        21,
        [
            &mut || fill(of_prefab, &|b| b.mount(Npc(0))),
            &mut || fill(of_script, &|b| b.mount(lua.prefab_function(&script, 0))),
            &mut || fill(of_template, &|b| b.mount(&first)),
            &mut || reload(changed, hats.next().unwrap(), INSTANCES),
            &mut || reload(unchanged, 0, 0),
        ],
    );
    assert!(trees[0] == trees[1] && trees[0] == trees[2]);

    heading("mounting the template", "this");
    compare("running the `#[prefab]`", &mounted, &prefab);
    compare("running the same prefab in Lua", &mounted, &script);
    compare("a reload that changes one field", &mounted, &changed);
    compare("a reload that changes nothing", &mounted, &unchanged);

    let bytes_of = |npc: &dyn Fn(&mut Builder<Node>) -> Result<()>| {
        let (start, mut tree) = (heap::bytes(), Tree::new());
        fill(&mut tree, npc);
        heap::bytes() - start
    };
    let link = bytes_of(&|b| b.mount(&first)) - bytes_of(&|b| b.mount(Npc(0)));
    println!("\nA link takes {:.1} bytes for each node.", link / f64::from(20 * INSTANCES));
}
