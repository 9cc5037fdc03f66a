//! The steps that can be undone and redone, and the one that is open.

use std::collections::VecDeque;

use super::addresses::Addresses;
use super::mark::Part;
use super::step::{Marks, Step};
use crate::id::SlabKey;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

pub(super) struct History<T> {
    pub(super) limit: usize,
    /// These two are kept as functions, so that code without the bounds can write to the tree.
    pub(super) clone: fn(&T) -> T,
    pub(super) eq: fn(&T, &T) -> bool,
    /// The steps to undo and those to redo, each nearest first.
    steps: [VecDeque<Box<Step<T>>>; 2],
    pub(super) open: Option<Box<Step<T>>>,
    /// An empty step, whose memory the next one uses.
    pub(super) spare: Option<Box<Step<T>>>,
    open_marks: Marks,
    /// The marks of the nearest step to undo. They are set only once a change joins that step.
    latest_marks: Marks,
    has_latest_marks: bool,
}

impl<T> History<T> {
    pub(super) fn new() -> Self
    where
        T: Clone + PartialEq,
    {
        let (limit, steps, open, spare, open_marks, latest_marks, has_latest_marks) =
            Default::default();
        let (clone, eq) = (T::clone, T::eq);
        Self { limit, clone, eq, steps, open, spare, open_marks, latest_marks, has_latest_marks }
    }

    pub(super) fn steps(&self, direction: Direction) -> &VecDeque<Box<Step<T>>> {
        &self.steps[direction as usize]
    }

    /// Returns the steps of a direction, for a change that may give the history another latest step.
    pub(super) fn steps_mut(&mut self, direction: Direction) -> &mut VecDeque<Box<Step<T>>> {
        if std::mem::take(&mut self.has_latest_marks) {
            self.latest_marks.clear_for(&self.steps[Direction::Undo as usize][0]);
        }
        &mut self.steps[direction as usize]
    }

    /// Returns the deleted nodes that some step can bring back.
    pub(super) fn held_nodes(&self) -> impl Iterator<Item = SlabKey> {
        let steps = self.steps.iter().flatten().chain(&self.open);
        steps.flat_map(|step| &step.journal.deleted).copied()
    }

    /// Saves a value that is about to be lent outside any transaction, if a step is open.
    pub(super) fn save_value<'a>(&mut self, key: SlabKey, value: impl FnOnce() -> &'a T)
    where
        T: 'a,
    {
        let Some(step) = &mut self.open else { return };
        let mark = self.open_marks.of(key);
        if !mark.contains(Part::Value) {
            step.journal.values.push((key, (self.clone)(value())));
            mark.add(Part::Value);
        }
    }

    /// Returns the step that a change belongs to: the open one, or else the latest.
    #[inline]
    pub(super) fn current(&mut self, addresses: &Addresses) -> Option<(&mut Step<T>, &mut Marks)> {
        if let Some(open) = &mut self.open {
            return Some((open, &mut self.open_marks));
        }
        let latest = self.steps[Direction::Undo as usize].front_mut()?;
        if !std::mem::replace(&mut self.has_latest_marks, true) {
            // The key of a freed node may be another node's by now.
            latest.prune(addresses);
            self.latest_marks.set_for(latest);
        }
        Some((latest, &mut self.latest_marks))
    }

    pub(super) fn open_step(&mut self, label: &str) {
        self.open.insert(self.spare.take().unwrap_or_else(Step::new)).label.push_str(label);
    }

    pub(super) fn take_open(&mut self) -> Option<Box<Step<T>>> {
        self.open.take().inspect(|step| self.open_marks.clear_for(step))
    }

    /// Removes the steps to redo, and returns them if there are any.
    #[inline]
    pub(super) fn take_redo(&mut self) -> Option<VecDeque<Box<Step<T>>>> {
        let redo = &mut self.steps[Direction::Redo as usize];
        (!redo.is_empty()).then(|| std::mem::take(redo))
    }

    /// Removes a step if there are more than the limit: the oldest, or else the last one to redo.
    pub(super) fn take_excess(&mut self) -> Option<Box<Step<T>>> {
        if self.steps.iter().map(VecDeque::len).sum::<usize>() <= self.limit {
            return None;
        }
        let oldest = self.steps_mut(Direction::Undo).pop_back();
        oldest.or_else(|| self.steps_mut(Direction::Redo).pop_back())
    }

    pub(super) fn into_steps(self) -> VecDeque<Box<Step<T>>> {
        self.steps.into_iter().flatten().chain(self.open).collect()
    }
}
