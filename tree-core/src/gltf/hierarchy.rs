//! Checks that a file's nodes form trees, and picks the tops of those that are imported.

use super::{Fault, Model, Node};
use crate::error::ErrorKind;

/// Fills in each node's parent. Every child must be in range.
pub(super) fn link(nodes: &mut [Node]) -> Result<(), Fault> {
    for parent in 0..nodes.len() {
        for at in 0..nodes[parent].children.len() {
            let child = nodes[parent].children[at];
            let Some(first) = nodes[child].parent.replace(parent) else { continue };
            let [child, first, second] = [child, first, parent].map(|index| &nodes[index]);
            return Err(Fault::from(if first.index == second.index {
                format!("{} lists {} as a child twice", first.label(), child.label())
            } else {
                format!(
                    "{} has two parents, {} and {}",
                    child.label(),
                    first.label(),
                    second.label()
                )
            }));
        }
    }
    // Each climb marks its nodes with where it began. One that meets its own mark is in a loop.
    let mut marks = vec![None; nodes.len()];
    for start in 0..nodes.len() {
        let mut at = Some(start);
        while let Some(index) = at.filter(|&index| marks[index].is_none()) {
            marks[index] = Some(start);
            at = nodes[index].parent;
        }
        if let Some(index) = at.filter(|&index| marks[index] == Some(start)) {
            let why =
                format!("{} is its own ancestor: the nodes form a cycle", nodes[index].label());
            return Err(Fault { kind: ErrorKind::Cycle, why });
        }
    }
    Ok(())
}

impl Model {
    /// The nodes that go directly under the mount. `scene` must be in range.
    ///
    /// A scene may list a node twice, or along with its ancestor. It is still imported once.
    pub(super) fn tops(&self, scene: Option<usize>) -> Vec<usize> {
        let Some(scene) = self.scenes.get(scene.or(self.default_scene).unwrap_or(0)) else {
            return self.nodes.iter().filter(|it| it.parent.is_none()).map(|it| it.index).collect();
        };
        let mut is_covered = vec![false; self.nodes.len()];
        if scene.nodes.iter().any(|&top| self.nodes[top].parent.is_some()) {
            let mut pending = scene.nodes.clone();
            pending.sort_unstable();
            pending.dedup();
            while let Some(index) = pending.pop() {
                let children = self.nodes[index].children.iter();
                pending.extend(children.filter(|&&child| cover(&mut is_covered[child])));
            }
        }
        scene.nodes.iter().copied().filter(|&top| cover(&mut is_covered[top])).collect()
    }
}

/// Whether it was not covered until now.
fn cover(is_covered: &mut bool) -> bool {
    !std::mem::replace(is_covered, true)
}
