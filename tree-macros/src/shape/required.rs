//! Finds the names that a prefab creates on every run and leaves in place, and likewise its mounts.

use std::collections::{BTreeSet, HashMap};

use super::body::{Effect, Outlined};
use super::graph::{NodeIndex, ShapeGraph};
use crate::syntax::{Label, Step};

/// Nodes, and mounts on nodes.
type Made = BTreeSet<(NodeIndex, Option<usize>)>;

/// What is certain at one point of a body. `None` where no run gets that far.
type Certain = Option<Made>;

pub(super) fn mark(analysed: &mut Outlined, steps: &[Step]) {
    let mut analysis = Analysis { analysed, jumps: HashMap::new() };
    let certain = analysis.steps(steps, Some(BTreeSet::new())).unwrap_or_default();
    let Outlined { graph, effects } = analysed;
    for Effect { creates, time, .. } in effects.values() {
        if let Some(node) = creates.filter(|&node| certain.contains(&(node, None))) {
            graph.nodes[node].required = graph.nodes[node].required.max(*time);
        }
    }
    for (node, mount) in certain {
        if let Some(mount) = mount {
            graph.nodes[node].mounts[mount].is_certain = true;
        }
    }
}

fn both(a: Certain, b: Certain) -> Certain {
    match (a, b) {
        (Some(a), Some(b)) => Some(&a & &b),
        (a, b) => a.or(b),
    }
}

struct Analysis<'a> {
    analysed: &'a Outlined,
    /// What is certain at each jump to a label.
    jumps: HashMap<Label, Certain>,
}

impl Analysis<'_> {
    fn steps(&mut self, steps: &[Step], before: Certain) -> Certain {
        steps.iter().fold(before, |mut certain, step| match step {
            Step::Verb(verb, block) => {
                apply(&self.analysed.graph, &self.analysed.effects[verb], certain.as_mut()?);
                self.steps(block, certain)
            }
            Step::Either(branches) => branches
                .iter()
                .fold(None, |after, branch| both(after, self.steps(branch, certain.clone()))),
            Step::Configured(steps) => both(self.steps(steps, certain.clone()), certain),
            Step::Loop { label, body, .. } => {
                let before = certain.clone();
                // A later pass starts without what an earlier one may have removed.
                self.forget_removed(body, certain.as_mut()?);
                let after = both(self.steps(body, certain.clone()), before);
                both(after, self.jumps.remove(label).flatten())
            }
            Step::Labelled(label, body) => {
                both(self.steps(body, certain), self.jumps.remove(label).flatten())
            }
            Step::Break(label) | Step::Continue(label) => {
                let jumps = self.jumps.entry(*label).or_default();
                *jumps = both(jumps.take(), certain);
                None
            }
            // The mount fails, and leaves nothing to check.
            Step::Return => None,
            Step::Use(_) | Step::Unreadable => certain,
        })
    }

    fn forget_removed(&self, steps: &[Step], certain: &mut Made) {
        for step in steps {
            match step {
                Step::Verb(verb, block) => {
                    remove(&self.analysed.graph, &self.analysed.effects[verb], certain);
                    self.forget_removed(block, certain);
                }
                Step::Either(all) => all.iter().for_each(|it| self.forget_removed(it, certain)),
                Step::Configured(body) | Step::Loop { body, .. } | Step::Labelled(_, body) => {
                    self.forget_removed(body, certain);
                }
                _ => {}
            }
        }
    }
}

fn remove(graph: &ShapeGraph, effect: &Effect, certain: &mut Made) {
    if let Some(top) = effect.removes.or(effect.clears) {
        let stays = |&(node, mount): &(_, Option<_>)| {
            node == top && mount.is_none() && effect.removes.is_none()
        };
        certain.retain(|item| stays(item) || (item.0 != top && !graph.is_below(item.0, top)));
    }
}

fn apply(graph: &ShapeGraph, effect: &Effect, certain: &mut Made) {
    remove(graph, effect, certain);
    // A computed name is never required.
    let is_constant =
        |node| graph.lineage(node).all(|it| !matches!(graph.nodes[it].place, Some((_, None))));
    let created = effect.creates.map(|node| (node, None));
    let mounted = effect.mounts.map(|(node, mount)| (node, Some(mount)));
    certain.extend(created.into_iter().chain(mounted).filter(|&(node, _)| is_constant(node)));
}
