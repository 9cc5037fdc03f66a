//! Prints the tree of a `.gltf`, `.glb` or `.lua` file, with the path to write for each named node.
//!
//! With `--json`, it prints the nodes of a glTF file depth first, each with its index in the file, its
//! name in the tree and its world matrix, column by column.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::to_string as to_json;
use stage::Level;
use tree_core::glam::Mat4;
use tree_core::gltf::{Instance, Model};
use tree_core::spatial::{Spatial, Transform};
use tree_core::{NodeId, Tree, scene};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: outline [--json] FILE";

/// A path with more bytes of names is left out, or a small file could print gigabytes.
const MAX_PATH: usize = 400;

#[derive(Default)]
struct Part {
    index: usize,
    transform: Transform,
}

impl Spatial for Part {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }
}

fn main() -> ExitCode {
    stage::report(run().and_then(|text| match writeln!(std::io::stdout(), "{text}") {
        // A reader such as `head` may have seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }))
}

fn run() -> Result<String> {
    let (flags, files): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).map(PathBuf::from).partition(|argument| argument == "--json");
    match (&files[..], flags.is_empty()) {
        ([file], _) if file.to_string_lossy().starts_with("--") => Err(USAGE.into()),
        ([file], true) if stage::is_lua(file) => script(file),
        ([file], false) if stage::is_lua(file) => Err("`--json` is for glTF files".into()),
        ([file], true) => hierarchy(&Model::open(file)?),
        ([file], false) => json(&Model::open(file)?),
        _ => Err(USAGE.into()),
    }
}

fn script(file: &Path) -> Result<String> {
    let mut tree = Tree::new();
    Level::load(&mut tree, file)?;
    Ok(outline(&tree, |node| node.mesh.to_string()))
}

fn import(model: &Model) -> Result<(Tree<Part>, Instance)> {
    let mut instance = Instance::default();
    let prefab = model.prefab(|node| Part { index: node.index, transform: node.transform });
    Ok((scene!({ mount(prefab.report(&mut instance)) })?, instance))
}

fn hierarchy(model: &Model) -> Result<String> {
    let (tree, instance) = import(model)?;
    let unnamed: HashSet<_> = instance.lost_names().iter().collect();
    Ok(outline(&tree, |part| match &model.nodes()[part.index].name {
        Some(name) if unnamed.contains(&part.index) => {
            format!("(cannot keep the name \"{:.100}\")", name.escape_debug().to_string())
        }
        _ => String::new(),
    }))
}

fn outline<T>(tree: &Tree<T>, remark: impl Fn(&T) -> String) -> String {
    let mut lengths = HashMap::from([(tree.root(), 0)]);
    for id in tree.descendants(tree.root()) {
        let above = tree.parent(id).map_or(0, |parent| lengths[&parent]);
        lengths.insert(id, above + tree.name(id).map_or(0, str::len));
    }
    let label = |id: NodeId, value: &T| match lengths[&id] {
        _ if id == tree.root() => String::new(),
        len => match (len <= MAX_PATH).then(|| tree.path_of(id)).flatten() {
            Some(path) => format!("{} → {path}", remark(value)).trim_start().to_owned(),
            None => remark(value),
        },
    };
    tree.outline().labels(label).to_string()
}

fn json(model: &Model) -> Result<String> {
    let (mut tree, _) = import(model)?;
    tree.update_transforms();
    let mut lines = Vec::new();
    for id in tree.descendants(tree.root()) {
        let (index, world) = (tree[id].index, Mat4::from(tree[id].transform.world()));
        if !world.is_finite() {
            return Err(format!("the world matrix of node {index} overflows").into());
        }
        let (name, world) = (to_json(&tree.name(id))?, to_json(&world.to_cols_array())?);
        lines.push(format!(r#"{{"index":{index},"name":{name},"world":{world}}}"#));
    }
    Ok(format!("[\n{}\n]", lines.join(",\n")))
}

#[test]
fn a_model_prints_with_its_paths_and_as_json() -> Result<()> {
    let model = Model::from_slice(
        br#"{"asset": {"version": "2.0"}, "nodes": [
            {"name": "hand.r", "translation": [1, 2, 3]}, {"children": [0]}, {"name": "hand.r"}
        ]}"#,
    )?;
    let lines = [
        "root",
        "├─ _",
        r#"│  └─ ["hand.r"] → root["hand.r"]"#,
        r#"└─ _ (cannot keep the name "hand.r")"#,
    ];
    assert_eq!(hierarchy(&model)?, lines.join("\n"));
    let nodes: serde_json::Value = serde_json::from_str(&json(&model)?)?;
    assert_eq!((&nodes[1]["index"], &nodes[1]["name"]), (&0.into(), &"hand.r".into()));
    assert_eq!((&nodes[1]["world"][13], nodes[2]["name"].is_null()), (&2.0.into(), true));
    Ok(())
}
