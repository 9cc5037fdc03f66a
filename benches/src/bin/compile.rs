//! Times the compiler on crates that it writes into a temporary folder.

use std::path::{Path, PathBuf};
use std::process::Command;

use tree_benches::{compare, heading, take_turns, timed};

const OURS: &str =
    concat!("tree-core = { path = '", env!("CARGO_MANIFEST_DIR"), "/../tree-core' }");

struct Crate(PathBuf);

impl Crate {
    fn new(name: &str, dependency: &str) -> Self {
        let folder =
            std::env::temp_dir().join(format!("tree-benches-{}-{name}", std::process::id()));
        std::fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}"
        );
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        let created = Self(folder);
        created.run("fetch", "");
        created
    }

    fn run(&self, command: &str, source: &str) -> f64 {
        std::fs::write(self.0.join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new(Path::new(env!("CARGO")));
        cargo.args([command, "--quiet"]).current_dir(&self.0);
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", self.0.join("target"));
        let (seconds, status) = timed(|| cargo.status().unwrap());
        assert!(status.success());
        seconds
    }

    fn clean_build(&self) -> f64 {
        self.run("clean", "");
        self.run("build", "")
    }
}

impl Drop for Crate {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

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
    let ours = Crate::new("ours", OURS);
    ours.run("check", "");
    let check = |source: String| ours.run("check", &source);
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
