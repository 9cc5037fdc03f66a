//! Gives a loaded source back what its save has lost, wherever a new source has it unchanged.
//!
//! Without this, a number that JSON has rounded or a field that `serde` has skipped would look like
//! a change of the source, and would overwrite the game's state.

use hashbrown::HashMap;

use super::merge::{Merge, walk};
use super::parts::Task;
use crate::storage::{PerNode, Source};

/// Repairs `value` from `new`. `prints` are those that `value` had before it was saved.
pub(super) fn repair<T: Merge>(value: &mut T, prints: &[u32], new: &T) {
    walk(Task::Repair(prints), value, new);
}

/// Returns the print of a whole value, unless it leaves something out.
fn whole_print<T: Merge>(value: &T) -> Option<u32> {
    super::parts::whole_print(|printer| value.__print(printer))
}

/// Repairs each value of `old` that `new` has unchanged, on whatever node. Anonymous nodes match by
/// their values, so this comes before matching.
pub(super) fn repair_whole_values<T: Merge>(
    old: &mut Source<T>,
    prints: &PerNode<Vec<u32>>,
    new: &Source<T>,
) {
    let by_print: HashMap<u32, &T> = new
        .content
        .values
        .0
        .iter()
        .filter_map(|value| Some((whole_print(value)?, value)))
        .collect();
    for at in 0..old.len() {
        if let Some(new) = prints[at].iter().find_map(|print| by_print.get(print)) {
            repair(&mut old.content.values[at], &prints[at], new);
        }
    }
}
