//! Times the compiler on crates that it writes into a temporary folder.

use tree_benches::scratch::{Crate, ours};
use tree_benches::{compare, heading, take_turns};

/// Named groups of ten nodes, each with a named and eight anonymous children.
fn scene(nodes: usize) -> String {
    let group = |n| {
        format!("create(g{n} = {n}, {{ create(slot = 1); {} }});\n", "create(_ = 2);".repeat(8))
    };
    let body: String = (0..nodes / 10).map(group).collect();
    format!("use tree_core::*; pub fn f() -> Result<Tree<u32>> {{ scene!({{ {body} }}) }}")
}

fn by_hand(nodes: usize) -> String {
    let children = format!("b.create_named(\"slot\", 1)?; {}", "b.create(2)?;".repeat(8));
    let group = |n| {
        format!(
            "let id = b.create_named(\"g{n}\", {n})?; b.with(id, |b| {{ {children} Ok(()) }})?;\n"
        )
    };
    let body: String = (0..nodes / 10).map(group).collect();
    format!(
        "use tree_core::*; pub fn f() -> Result<Tree<u32>> {{
            let mut tree = Tree::new(); tree.build(|b| {{ {body} Ok(()) }})?; Ok(tree)
        }}"
    )
}

fn main() {
    let ours = Crate::new("ours", &ours(&[]));
    let check = |source: String| ours.run("check", &(source + "fn main() {}"));
    check(String::new());
    let [large, small, manual] = take_turns(
        7,
        [&mut || check(scene(2000)), &mut || check(scene(200)), &mut || check(by_hand(2000))],
    );
    heading("yardstick", "measured");
    compare("`cargo check`: 2,000 `Builder` calls by hand, and as one `scene!`", &manual, &large);
    compare("`cargo check`: a `scene!` of 200 nodes, and of 2,000", &small, &large);

    let bevy = Crate::new("bevy", "bevy_ecs = '0.20'");
    let [ours, bevy] = take_turns(3, [&mut || ours.clean_build(), &mut || bevy.clean_build()]);
    compare("clean debug build with default features: `bevy_ecs`, and `tree-core`", &bevy, &ours);
}
