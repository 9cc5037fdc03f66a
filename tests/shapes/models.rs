//! `#[model]`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tree_core::gltf::{self, Instance, Model};
use tree_core::{Prefab, Result, Tree, model, path, prefab, scene};
use tree_tests::{kind, layout};

const FIGURE: &str = "../examples/assets/figure.gltf";

#[model("../examples/assets/figure.gltf")]
fn Figure(node: &gltf::Node) -> Option<gltf::Node> {
    Some(node.clone())
}

#[model("../examples/assets/figure.gltf", slots(head, "hand.l", right_hand = "hand.r"), scene = 0)]
fn Slotted<T: Default>(node: &gltf::Node, prefix: &str, seen: &mut Vec<String>) -> T {
    seen.extend(node.name.as_ref().map(|name| format!("{prefix}{name}")));
    T::default()
}

#[model("../examples/assets/figure.gltf", slots())]
fn Names(node: &gltf::Node) -> &str {
    node.name.as_deref().unwrap_or_default()
}

#[test]
fn a_model_builds_what_its_file_builds_at_run_time() -> Result<()> {
    let (opened, mut expected, mut found) =
        (Model::open(FIGURE)?, Instance::default(), Instance::default());
    let from_file =
        scene!({ mount(opened.prefab(|node| Some(node.clone())).report(&mut expected)) })?;
    let compiled = scene!({
        mount(Figure().report(&mut found));
        with(Armature, {});
    })?;
    assert!(compiled == from_file && found == expected);
    assert_eq!(
        (Figure::model().nodes(), Figure::model().skins()),
        (opened.nodes(), opened.skins())
    );
    compiled.check_shape::<Figure>("root")?;
    assert!(compiled.contains(path!(Figure, Armature["mixamorig:Hips"].spine.head)));
    Ok(())
}

#[test]
fn slots_name_and_rename_nodes_and_further_parameters_are_the_prefabs() -> Result<()> {
    #[prefab]
    fn Armed(seen: &mut Vec<String>) -> impl Prefab<u8> {
        mount(Slotted("bone ", seen));
        with(right_hand, { create(sword) });
    }
    let mut seen = Vec::new();
    let mut tree = scene!({ mount(Armed(&mut seen)) })?;
    assert_eq!(layout(&tree), "_(_(_(head _(hand.l) _(right_hand(sword))) _(_) _(_))) _");
    assert_eq!((seen.len(), &*seen[1]), (13, "bone mixamorig:Hips"));
    scene!(tree as Armed, { delete(head) })?;
    assert_eq!(kind(tree.check_shape::<Slotted>("root")), tree_core::ErrorKind::NotFound);

    let names: Tree<&str> = scene!({ mount(Names()) })?;
    assert_eq!(tree_tests::values(&names)[0], "Armature");
    Ok(())
}

#[test]
fn saving_the_file_checks_the_crate_again() {
    let (scratch, figure) =
        (crate::scratch("changed-model"), std::fs::read_to_string(FIGURE).unwrap());
    scratch.write("figure.gltf", &figure);
    let source = "#[tree_core::model(\"figure.gltf\", slots(hand = \"hand.r\"))] fn Figure(_: &tree_core::gltf::Node) {}";
    scratch.write("src/main.rs", format!("{source} fn main() {{ let _ = Figure(); }}"));
    assert_eq!(scratch.check(), []);
    scratch.write("figure.gltf", figure.replace("hand.r", "hand_r"));
    let messages: Vec<_> = scratch.check().into_iter().map(|it| it.message).collect();
    assert_eq!(messages, ["the model's scene has no node `hand.r`; did you mean `hand_r`?"]);
}

#[test]
fn a_library_holds_no_copy_of_the_file() {
    let (scratch, figure) = (crate::scratch("library"), std::fs::read_to_string(FIGURE).unwrap());
    let padding = 1 << 22;
    scratch.write("figure.gltf", figure + &" ".repeat(padding));
    let source = "#[tree_core::model(\"figure.gltf\")] pub fn Figure(_: &tree_core::gltf::Node) {}";
    let size = scratch.build_library(source).metadata().unwrap().len();
    assert!(size < padding as u64 / 4, "{size}");
}

fn samples() -> PathBuf {
    Path::new(&std::env::var_os("GLTF_SAMPLES").expect("`GLTF_SAMPLES` is set"))
        .canonicalize()
        .unwrap()
}

#[test]
#[ignore = "needs GLTF_SAMPLES"]
fn every_real_model_builds_what_it_builds_at_run_time() {
    let folders =
        samples().read_dir().unwrap().flatten().filter_map(|folder| folder.path().read_dir().ok());
    let models = folders
        .flatten()
        .flatten()
        .filter_map(|file| Some((file.path(), Model::open(file.path()).ok()?)));
    let (mut source, mut checks) = (String::from("use tree_core::*;"), String::new());
    for (number, (file, model)) in models.enumerate() {
        for scene in [None].into_iter().chain((1..model.scenes().len()).map(Some)) {
            let (name, file) =
                (format!("Model{number}x{}", scene.unwrap_or(0)), file.to_str().unwrap());
            let [option, call] = scene.map_or_else(Default::default, |n| {
                [format!(", scene = {n}"), format!(".scene({n})")]
            });
            writeln!(source, "#[model({file:?}{option})] fn {name}(node: &gltf::Node) -> Option<gltf::Node> {{ Some(node.clone()) }}").unwrap();
            writeln!(
                checks,
                "let (model, tree) = (gltf::Model::open({file:?})?, scene!({{ mount({name}()) }})?);
                assert!(tree == scene!({{ mount(model.prefab(|node| Some(node.clone())){call}) }})?, {file:?});
                tree.check_shape::<{name}>(\"root\")?;"
            )
            .unwrap();
        }
    }
    assert!(source.lines().count() >= 19);
    crate::scratch("real-models")
        .run(&format!("{source} fn main() -> Result<()> {{ {checks} Ok(()) }}"));
}
