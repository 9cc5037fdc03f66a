//! Reordering children with the fewest moves.

use std::cmp::Ordering;

use super::{Editor, Position};
use crate::error::Result;
use crate::id::NodeId;

impl<T> Editor<'_, T> {
    /// Sorts the children of `id` by their values. Children that compare equal keep their order.
    ///
    /// It moves as few children as possible, so the record of changes stays short.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({
    ///     for depth in [3, 1, 2] { create(_ = depth); }
    /// })?;
    /// tree.edit(|editor| editor.sort_children_by(editor.root(), |a, b| a.cmp(b)))?;
    /// assert!(tree.children(tree.root()).map(|id| tree[id]).eq([1, 2, 3]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`StaleId`](crate::ErrorKind::StaleId) if the node has been deleted, and
    /// [`NotFound`](crate::ErrorKind::NotFound) if it is detached.
    ///
    /// # Panics
    ///
    /// May panic if `compare` is not a total order, as [`slice::sort_by`] may. No child has moved then.
    #[track_caller]
    pub fn sort_children_by(
        &mut self,
        id: NodeId,
        mut compare: impl FnMut(&T, &T) -> Ordering,
    ) -> Result<()> {
        self.key(id)?;
        let mut children: Vec<_> = self.children(id).enumerate().collect();
        children.sort_by(|&(_, a), &(_, b)| compare(&self[a], &self[b]));
        let stays = longest_rising(&children.iter().map(|&(old, _)| old).collect::<Vec<_>>());
        let mut position = Position::FirstIn(id);
        for ((_, child), stays) in children.into_iter().zip(stays) {
            if !stays {
                self.move_to(child, position)?;
            }
            position = Position::After(child);
        }
        Ok(())
    }
}

/// Returns, for each of `numbers`, whether it is part of one longest rising subsequence.
pub(crate) fn longest_rising<N: Ord>(numbers: &[N]) -> Vec<bool> {
    // For each length, the index of the smallest number that ends a subsequence of that length.
    let mut ends = Vec::<usize>::new();
    let mut previous = Vec::with_capacity(numbers.len());
    for (at, number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < *number);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let mut is_part = vec![false; numbers.len()];
    std::iter::successors(ends.last().copied(), |&at| previous[at])
        .for_each(|at| is_part[at] = true);
    is_part
}
