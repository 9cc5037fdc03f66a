//! Reads the file of a `#[model]`, and names its nodes.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tree_shared::gltf::{Compiled, Model, Planned, assign_names, check_slot, depth_first};
use tree_shared::{MAX_NAME_LEN, is_valid_name};

use super::options::{Options, Slot};
use crate::errors::Errors;

/// Returns `None` after an error.
pub(super) fn compile(path: &Path, options: &Options, errors: &mut Errors) -> Option<Compiled> {
    let (file, before) = (&options.file, errors.len());
    let model = match Model::open(path) {
        Ok(model) => model,
        Err(problem) => {
            let error = errors.at(file.span(), format!("{}: {}", file.value(), problem.why));
            if !path.exists() {
                match near_file(path) {
                    Some(name) => error.help(format!("did you mean `{name}`?")),
                    None => error.note("the path starts in the folder of the crate's `Cargo.toml`"),
                };
            }
            return None;
        }
    };
    let scenes = model.scenes.iter().map(|scene| &scene.nodes[..]);
    let mut plan = match depth_first(
        &model.nodes,
        scenes,
        model.default_scene,
        options.scene.map(|it| it.0),
    ) {
        Ok(plan) => plan,
        Err(problem) => {
            errors.at(options.scene?.1, problem.why);
            return None;
        }
    };
    match &options.slots {
        Some(slots) => {
            let names = find_slots(&model, &plan, slots, errors);
            assign_names(&mut plan, |index| names.get(&index).copied());
        }
        None => assign_names(&mut plan, |index| model.nodes[index].name.as_deref()),
    }
    let owned = |Planned { index, depth, name, has_lost_name }: Planned<&str>| Planned {
        index,
        depth,
        name: name.map(str::to_owned),
        has_lost_name,
    };
    let plan = plan.into_iter().map(owned).collect();
    (errors.len() == before).then_some(Compiled { model, plan })
}

fn near_file(path: &Path) -> Option<String> {
    let files = path.parent()?.read_dir().ok()?.flatten();
    let mut names: Vec<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
    names.sort_unstable();
    let mut nearest = tree_shared::Nearest::to(path.file_name()?.to_str()?);
    names.iter().for_each(|name| nearest.consider(name));
    nearest.best().map(str::to_owned)
}

/// Returns the name in the tree for the index of each node that is a slot.
fn find_slots<'a>(
    model: &Model,
    plan: &[Planned<&str>],
    slots: &'a [Slot],
    errors: &mut Errors,
) -> HashMap<usize, &'a str> {
    let candidates =
        plan.iter().filter_map(|node| Some((node.index, model.nodes[node.index].name.as_deref()?)));
    let (mut names, mut taken) = (HashMap::new(), HashSet::new());
    for Slot { in_tree, in_file } in slots {
        let mut found =
            candidates.clone().filter(|(_, name)| *name == in_file.text).map(|(index, _)| index);
        let (span, why) = match (found.next(), found.next()) {
            (None, _) => {
                let problem =
                    check_slot(&in_file.text, candidates.clone().map(|(_, name)| name)).err();
                (in_file.span, problem.map(|problem| problem.why).unwrap_or_default())
            }
            (Some(first), Some(second)) => (
                in_file.span,
                format!(
                    "nodes {first} and {second} of the model are both named `{}`; rename one in the file",
                    in_file.text
                ),
            ),
            _ if !is_valid_name(&in_tree.text) => {
                (in_tree.span, format!("a name has from 1 to {MAX_NAME_LEN} bytes"))
            }
            _ if !taken.insert(&in_tree.text) => {
                (in_tree.span, format!("there is already a slot `{}`", in_tree.text))
            }
            (Some(index), None) => match names.insert(index, &*in_tree.text) {
                Some(other) => {
                    (in_file.span, format!("`{}` is the slot `{other}` already", in_file.text))
                }
                None => continue,
            },
        };
        errors.at(span, why);
    }
    names
}
