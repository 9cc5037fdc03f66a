//! Tells the record and the spatial updates what an undo or a redo has changed.
//!
//! A step holds states and no operations, so the changes are worked out from the states before and
//! after. They come in an order in which each makes sense for the tree as the earlier ones left it.

use std::iter::successors;

use hashbrown::{HashMap, HashSet};

use super::nodes::{Node, Presence};
use super::recording::Event;
use super::step::Step;
use super::store::Store;
use crate::id::SlabKey;

impl<T> Store<T> {
    /// Exchanges `step` with the tree. `removed` has the record's value for each node that goes.
    pub(super) fn exchange_step(&mut self, step: &mut Step<T>, removed: HashMap<SlabKey, T>) {
        self.exchange(&mut step.journal);
        for &(key, before) in &step.journal.links {
            let now = &self.nodes[key];
            if (before.presence, before.parent) != (now.presence, now.parent) {
                self.dirty.note_outdated(key);
                before.parent.into_iter().for_each(|parent| self.dirty.note_lost_child(parent));
            }
        }
        for &(key, _) in &step.journal.values {
            self.dirty.note_outdated(key);
            self.dirty.note_written(key);
        }
        if self.record.is_some() {
            self.record_exchange(step);
            self.commit_record_with(removed);
        }
    }

    fn record_exchange(&mut self, step: &Step<T>) {
        let (links, mut arrivals) = (&step.journal.links, HashMap::new());
        // The old parents of the nodes that stay in the tree. Such a parent can go only after them.
        let mut holders = HashSet::new();
        for (key, before) in links.iter().filter(|(key, _)| self.is_live(*key)) {
            match before.presence {
                Presence::Live => holders.extend(before.parent),
                Presence::Detached => _ = arrivals.insert(*key, Event::Restored),
                Presence::Gone => _ = arrivals.insert(*key, Event::Created),
            }
        }
        // The others go first, so that their names are free for the nodes that come.
        let mut waiting = Vec::new();
        for (key, parent) in self.departures(links) {
            if holders.contains(&key) {
                holders.extend(parent);
                waiting.push(key);
            } else {
                self.note_departure(key);
            }
        }
        for (key, name) in &step.journal.names {
            if self.is_live(*key) && !arrivals.contains_key(key) && self.name(*key) != name.as_ref()
            {
                self.note(Event::Renamed, *key);
            }
        }
        for &key in step.moved.iter().filter(|&&key| self.is_live(key)) {
            arrivals.entry(key).or_insert(Event::Moved);
        }
        self.note_arrivals(links.iter().map(|&(key, _)| key), arrivals);
        waiting.into_iter().for_each(|key| self.note_departure(key));
    }

    /// Returns the nodes that were deleted or detached, each with its old parent, children first.
    fn departures(&self, links: &[(SlabKey, Node)]) -> Vec<(SlabKey, Option<SlabKey>)> {
        let has_left = |(key, before): &&(SlabKey, Node)| {
            let now = self.nodes[*key].presence;
            before.presence != Presence::Gone && now != Presence::Live && now != before.presence
        };
        let all = || links.iter().filter(has_left).map(|(key, before)| (*key, before.parent));
        // For each, its old parent and how many of its children are not yet listed.
        let mut left: HashMap<_, _> = all().map(|(key, parent)| (key, (parent, 0_usize))).collect();
        for parent in all().filter_map(|(_, parent)| parent) {
            left.entry(parent).and_modify(|(_, children)| *children += 1);
        }
        let mut order: Vec<_> = all().filter(|(key, _)| left[key].1 == 0).collect();
        let mut next = 0;
        while let Some(&(_, parent)) = order.get(next) {
            next += 1;
            if let Some(parent) = parent
                && let Some((grandparent, children)) = left.get_mut(&parent)
            {
                *children -= 1;
                order.extend((*children == 0).then_some((parent, *grandparent)));
            }
        }
        order
    }

    fn note_departure(&mut self, key: SlabKey) {
        let is_gone = self.nodes[key].presence == Presence::Gone;
        self.note(if is_gone { Event::Removed } else { Event::Detached }, key);
    }

    /// Notes each arrival after those of its ancestors, so that no move makes a cycle, and after
    /// that of the sibling which it follows. `keys` includes all that arrive.
    fn note_arrivals(
        &mut self,
        keys: impl Iterator<Item = SlabKey>,
        mut arrivals: HashMap<SlabKey, Event>,
    ) {
        let (mut seen, mut lineage, mut run) = (HashSet::new(), Vec::new(), Vec::new());
        for key in keys {
            let climb =
                successors(arrivals.contains_key(&key).then_some(key), |&it| self.parent(it));
            lineage.extend(climb.take_while(|&it| seen.insert(it)));
            while let Some(last) = lineage.pop() {
                let siblings = successors(Some(last), |&it| self.prev_sibling(it));
                run.extend(siblings.map_while(|it| arrivals.remove_entry(&it)));
                run.drain(..).rev().for_each(|(key, event)| self.note(event, key));
            }
        }
    }
}
