//! Which of a file's nodes a mount brings in, and which of them keep their names.

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Nearest, Problem, ProblemKind, is_valid_name};

/// A node of a file, in this crate's form or in the library's.
pub trait Linked {
    fn name(&self) -> Option<&str>;
    fn parent(&self) -> Option<usize>;
    fn children(&self) -> &[usize];
}

impl Linked for super::Node {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn children(&self) -> &[usize] {
        &self.children
    }
}

/// One node of a mount. A plan lists them depth first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Planned<Name> {
    pub index: usize,
    /// 0 for a node that goes directly under the mount.
    pub depth: usize,
    pub name: Option<Name>,
    /// Whether it should have had a name, but that was taken or too long.
    pub has_lost_name: bool,
}

/// Returns a plan without names, for the scene `chosen`, or else the default one, or else the first.
/// With no scenes, it has every node.
///
/// # Errors
///
/// If the file has no scene `chosen`.
pub fn depth_first<'a, Name>(
    nodes: &[impl Linked],
    mut scenes: impl ExactSizeIterator<Item = &'a [usize]>,
    default: Option<usize>,
    chosen: Option<usize>,
) -> Result<Vec<Planned<Name>>, Problem> {
    let count = scenes.len();
    if let Some(scene) = chosen.filter(|&scene| scene >= count) {
        let why = format!("the model has no scene {scene}: it has {count}, counted from 0");
        return Err(Problem { kind: ProblemKind::NotFound, why });
    }
    let tops = match scenes.nth(chosen.or(default).unwrap_or(0)) {
        Some(scene) => tops(nodes, scene),
        None => (0..nodes.len()).filter(|&index| nodes[index].parent().is_none()).collect(),
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|top| (0, top)).collect();
    let mut plan = Vec::new();
    while let Some((depth, index)) = pending.pop() {
        pending.extend(nodes[index].children().iter().rev().map(|&child| (depth + 1, child)));
        plan.push(Planned { index, depth, name: None, has_lost_name: false });
    }
    Ok(plan)
}

/// A scene may list a node twice, or along with its ancestor. It still comes in once.
fn tops(nodes: &[impl Linked], scene: &[usize]) -> Vec<usize> {
    let mut is_covered = vec![false; nodes.len()];
    let mut cover = |index: usize| !std::mem::replace(&mut is_covered[index], true);
    if scene.iter().any(|&top| nodes[top].parent().is_some()) {
        let mut pending = scene.to_vec();
        pending.sort_unstable();
        pending.dedup();
        while let Some(index) = pending.pop() {
            pending.extend(nodes[index].children().iter().filter(|&&child| cover(child)));
        }
    }
    scene.iter().copied().filter(|&top| cover(top)).collect()
}

/// Gives each node the name that `wanted` has for its index, unless an earlier node in its scope has it.
pub fn assign_names<'a>(plan: &mut [Planned<&'a str>], wanted: impl Fn(usize) -> Option<&'a str>) {
    // For each ancestor, the named node whose scope its children are in.
    let (mut owners, mut taken) = (Vec::new(), HashSet::new());
    for node in plan {
        owners.truncate(node.depth);
        let owner = owners.last().copied().flatten();
        let wanted = wanted(node.index).filter(|name| !name.is_empty());
        node.name = wanted.filter(|&name| is_valid_name(name) && taken.insert((owner, name)));
        node.has_lost_name = wanted.is_some() && node.name.is_none();
        owners.push(node.name.map_or(owner, |_| Some(node.index)));
    }
}

/// Fails unless `slot` is among the `names` of a plan's nodes.
///
/// # Errors
///
/// With a near name, if there is one.
pub fn check_slot<'a>(
    slot: &'a str,
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Problem> {
    let all = names.clone();
    if names.any(|name| name == slot) {
        return Ok(());
    }
    let mut nearest = Nearest::to(slot);
    all.for_each(|name| nearest.consider(name));
    let why = format!("the model's scene has no node `{slot}`{}", nearest.hint());
    Err(Problem { kind: ProblemKind::NotFound, why })
}
