//! What checking paths adds to `cargo check`, and what a `#[model]` adds to a build.
//!
//! It takes a `.glb` file with the nodes `head` and `handslot.r`, such as KayKit's `Knight.glb`.

use tree_benches::scratch::{Crate, ours};
use tree_benches::{compare, heading, take_turns, timed};
use tree_core::gltf::{self, Model};
use tree_core::spatial::Transform;
use tree_core::{Builder, Prefab, Tree, model};

/// A level of `prefabs` prefabs on one node, each of which mounts the same figure, and `paths` paths into
/// it in functions of twenty. `start` opens each `scene!`.
fn program(prefabs: usize, paths: usize, start: &str) -> String {
    let part = |n| {
        format!(
            "#[prefab] fn Part{n}() -> impl Prefab<u8> {{ create(part{n}, {{ mount(Figure()) }}); }}\n"
        )
    };
    let (parts, mounts): (String, String) =
        (0..prefabs).map(|n| (part(n), format!("mount(Part{n}());"))).unzip();
    let function = |first: usize| {
        let verbs: String = (first..first + 20)
            .map(|n| format!("with(level.part{}.arm.hand, {{}});", n % prefabs))
            .collect();
        format!(
            "pub fn f{first}(tree: &mut Tree<u8>) -> Result<()> {{ scene!({start} {verbs} }}) }}\n"
        )
    };
    let functions: String = (0..paths).step_by(20).map(function).collect();
    format!(
        "#![allow(dead_code)] use tree_core::*; fn main() {{}}
        #[prefab] fn Figure() -> impl Prefab<u8> {{ create(head); create(arm, {{ create(hand) }}); }}
        #[prefab] fn Level() -> impl Prefab<u8> {{ {mounts} }}
        #[prefab] fn World() -> impl Prefab<u8> {{ create(level, {{ mount(Level()) }}); }}
        {parts} {functions}"
    )
}

const UNCHECKED: &str = "tree, {";
const ASKED_FOR: &str = "tree as World, {";
const BELOW_A_MOUNT: &str = "tree, { create(level, { mount(Level()) });";

#[model("../examples/assets/figure.gltf")]
fn Figure(node: &gltf::Node) -> Transform {
    node.transform
}

fn mount_often<P: Prefab<Transform>>(prefab: impl Fn() -> P) -> f64 {
    let mount =
        |b: &mut Builder<Transform>| (0..2000).try_for_each(|_| b.anonymous(|b| b.mount(prefab())));
    let mut tree = Tree::new();
    timed(|| tree.build(mount).unwrap()).0
}

fn main() {
    let file =
        std::fs::canonicalize(std::env::args().nth(1).expect("usage: shapes FILE.glb")).unwrap();
    let user = Crate::new("user", &ours(&["gltf"]));
    let check = |source: &str| user.run("check", source);
    check("fn main() {}");
    heading("first", "second");
    for (work, first, second) in [
        ("2,000 paths: unchecked, and under `as`", (20, 2000, UNCHECKED), (20, 2000, ASKED_FOR)),
        (
            "2,000 paths: unchecked, and below a mount",
            (20, 2000, UNCHECKED),
            (20, 2000, BELOW_A_MOUNT),
        ),
        ("200 checked paths, and 2,000", (20, 200, ASKED_FOR), (20, 2000, ASKED_FOR)),
        (
            "200 checked paths into 20 prefabs on one node, and into 200",
            (20, 200, ASKED_FOR),
            (200, 200, ASKED_FOR),
        ),
    ] {
        let [first, second] =
            [first, second].map(|(prefabs, paths, start)| program(prefabs, paths, start));
        let [first, second] = take_turns(5, [&mut || check(&first), &mut || check(&second)]);
        compare(&format!("`cargo check` of {work}"), &first, &second);
    }

    let with = |items: &str, prefab: &str| {
        format!(
            "use tree_core::*; {items} fn main() {{ let tree: Tree<usize> = scene!({{ mount({prefab}) }}).unwrap(); println!(\"{{}}\", tree.len()); }}"
        )
    };
    let plain = with("#[prefab] fn Knight() -> impl Prefab<usize> { create(head); }", "Knight()");
    let modelled = with(
        &format!("#[model({file:?})] fn Knight(node: &gltf::Node) -> usize {{ node.index }}"),
        "Knight()",
    );
    let [first, second] = take_turns(7, [&mut || check(&plain), &mut || check(&modelled)]);
    compare(
        "`cargo check` with a `#[prefab]` of one node, and with the file as a `#[model]`",
        &first,
        &second,
    );

    let opened =
        Model::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/assets/figure.gltf"))
            .unwrap();
    let [first, second] = take_turns(
        21,
        [&mut || mount_often(|| opened.prefab(|node| node.transform)), &mut || mount_often(Figure)],
    );
    compare(
        "2,000 mounts of the example's figure: `Model::prefab`, and `#[model]`",
        &first,
        &second,
    );

    let [plain, modelled] =
        [plain, modelled].map(|source| user.binary_size("user", &source) / 1000);
    println!("\nA stripped release build has {plain} KB, and {modelled} KB with the `#[model]`.");
}
