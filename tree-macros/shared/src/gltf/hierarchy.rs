//! Checks that a file's nodes form trees.

use super::Node;
use crate::{Problem, ProblemKind};

/// Fills in each node's parent. Every child must be in range.
pub(super) fn link(nodes: &mut [Node]) -> Result<(), Problem> {
    for parent in 0..nodes.len() {
        for at in 0..nodes[parent].children.len() {
            let child = nodes[parent].children[at];
            let Some(first) = nodes[child].parent.replace(parent) else { continue };
            let [child, first, second] = [child, first, parent].map(|index| &nodes[index]);
            return Err(Problem::from(if first.index == second.index {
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
            return Err(Problem { kind: ProblemKind::Cycle, why });
        }
    }
    Ok(())
}
