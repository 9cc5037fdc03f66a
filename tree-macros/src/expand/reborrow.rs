//! Finds where a block's parameter has to be borrowed again.
//!
//! A block's parameter, or *binder*, borrows from the tree, and so does every verb. A verb
//! therefore ends the borrow of every binder. Those that are used before the next verb must be
//! assigned again. Assigning all of them would be simpler, but the borrow checker's time grows
//! faster than the number of borrows.
//!
//! This is liveness analysis: a backward walk that is repeated until the result stops changing.

use std::collections::{BTreeSet, HashMap};

use crate::syntax::{BinderId, HoleId, Label, Step};

/// The binders that may be used before the next verb.
type Live = BTreeSet<BinderId>;

#[derive(Default)]
pub(super) struct Reborrows {
    inside: HashMap<HoleId, Live>,
    after: HashMap<HoleId, Live>,
    at_start_of: HashMap<Label, Live>,
    at_end_of: HashMap<Label, Live>,
    has_changed: bool,
}

impl Reborrows {
    pub(super) fn find(steps: &[Step]) -> Self {
        let mut found = Self { has_changed: true, ..Self::default() };
        while std::mem::take(&mut found.has_changed) {
            found.before(steps, Live::new());
        }
        found
    }

    /// Returns what is live at the start of a verb's block.
    pub(super) fn inside(&self, verb: HoleId) -> Option<&Live> {
        self.inside.get(&verb)
    }

    /// Returns what is live once a verb and its block are done.
    pub(super) fn after(&self, verb: HoleId) -> Option<&Live> {
        self.after.get(&verb)
    }

    /// Returns what is live before `steps`, if `live` is live after them.
    fn before(&mut self, steps: &[Step], live: Live) -> Live {
        steps.iter().rev().fold(live, |mut live, step| match step {
            Step::Use(binder) => {
                live.insert(*binder);
                live
            }
            Step::Verb(verb, block) => {
                let inside = self.before(block, Live::new());
                self.inside.extend((!inside.is_empty()).then_some((*verb, inside)));
                self.after.extend((!live.is_empty()).then_some((*verb, live)));
                Live::new()
            }
            Step::Either(branches) => {
                branches.iter().flat_map(|branch| self.before(branch, live.clone())).collect()
            }
            Step::Configured(steps) => &self.before(steps, live.clone()) | &live,
            Step::Loop { label, body, .. } => {
                self.at_end_of.insert(*label, live);
                let assumed = self.at_start_of.get(label).cloned().unwrap_or_default();
                let found = self.before(body, assumed.clone());
                self.has_changed |= found != assumed;
                self.at_start_of.insert(*label, found.clone());
                found
            }
            Step::Labelled(label, body) => {
                self.at_end_of.insert(*label, live.clone());
                self.before(body, live)
            }
            Step::Break(label) => self.at_end_of.get(label).cloned().unwrap_or_default(),
            Step::Continue(label) => self.at_start_of.get(label).cloned().unwrap_or_default(),
            Step::Return => Live::new(),
            Step::Unreadable => live,
        })
    }
}
