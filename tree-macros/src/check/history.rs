//! Lists what has happened before each `mount` and `create`, so that the compiler can look for a
//! clash of names.
//!
//! The macro cannot see what a prefab makes or removes. But it knows which verbs are certain to have
//! run in a scope, and which may have run since. `tree-core`'s `shape/clash.rs` does the rest.

use std::collections::{BTreeMap, HashMap, HashSet};

use quote::ToTokens;

use super::place::ScopePath;
use super::{Checker, Mode};
use crate::syntax::{Action, Body, HoleId, callee};

/// How many notes one verb looks back at, and how many of those it hands to the compiler. These keep
/// the time of a compile linear in the length of a body.
const MAX_SCANNED: usize = 2048;
const MAX_EARLIER: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Event {
    pub(crate) deed: Deed,
    /// The names that lead to the node, or to the scope of a mount. `None` is any name.
    pub(crate) route: Vec<Option<String>>,
    /// The region that the route starts in. `None` if it may be any within reach.
    top: Option<usize>,
    /// The outermost region within reach.
    floor: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Deed {
    /// A `move_to` counts too.
    Creates(HoleId),
    Mounts(HoleId),
    MayMount(HoleId),
    MayRemove,
}

/// Whether one verb clashes with those before it. The numbers are indices into [`History::events`].
pub(crate) struct Question {
    pub(crate) this: usize,
    /// The latest comes first.
    pub(crate) earlier: Vec<usize>,
    /// "under `root.hero`"
    pub(crate) scope: String,
}

#[derive(Default)]
pub(crate) struct History {
    pub(crate) events: Vec<Event>,
    /// By verb, and by whether the question is about a loop's second pass.
    pub(crate) questions: BTreeMap<(HoleId, bool), Question>,
    indices: HashMap<Event, usize>,
    /// The number of each outcome, by its route and its prefab.
    outcomes: HashMap<(Vec<Option<String>>, Option<String>), usize>,
    /// The prefab of each `mount` that may have a shape.
    prefabs: HashMap<HoleId, String>,
}

impl History {
    pub(super) fn of(body: &Body) -> Self {
        let prefabs = body.verbs().filter_map(|(id, verb)| {
            let Action::Mount(prefab) = &verb.action else { return None };
            Some((id, callee(prefab, &body.items)?.to_token_stream().to_string()))
        });
        Self { prefabs: prefabs.collect(), ..Self::default() }
    }

    fn index(&mut self, event: Event) -> usize {
        *self.indices.entry(event).or_insert_with_key(|event| {
            self.events.push(event.clone());
            self.events.len() - 1
        })
    }
}

/// The events on the way to one point of a body, oldest first.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Log(Vec<Note>);

#[derive(Clone, Copy, PartialEq)]
struct Note {
    event: usize,
    /// `None` for an event that only may have happened.
    outcome: Option<Outcome>,
}

/// Two verbs have the same outcome if they create the same node, or mount one prefab in one scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Outcome {
    region: usize,
    number: usize,
}

impl Log {
    /// Returns a log that holds for both routes. Of what follows the fork, it has the outcomes that
    /// they share, and then all that may have happened on either.
    pub(super) fn join(&self, other: &Self) -> Self {
        let fork = self.0.iter().zip(&other.0).take_while(|(a, b)| a == b).count();
        let (shared, a, b) = (&self.0[..fork], &self.0[fork..], &other.0[fork..]);
        let in_b: HashSet<_> = b.iter().filter_map(|note| note.outcome).collect();
        let in_both = a.iter().filter(|note| note.outcome.is_some_and(|it| in_b.contains(&it)));
        let mut joined: Vec<_> = shared.iter().chain(in_both).copied().collect();
        // Leaving out the repeats lets a loop's log stop growing.
        let latest = joined.iter().rev().take_while(|note| note.outcome.is_none());
        let mut seen: HashSet<_> = latest.map(|note| note.event).collect();
        joined.extend(a.iter().chain(b).filter(|it| it.outcome.is_none() && seen.insert(it.event)));
        Self(joined)
    }

    /// Forgets the outcomes in the regions beyond this count, whose numbers will be used again.
    pub(super) fn close(&mut self, regions: usize) {
        self.0.retain(|note| note.outcome.is_none_or(|outcome| outcome.region < regions));
    }
}

impl Checker<'_> {
    /// Notes that `name` may leave the scope at `place`. `None` is any name, or any scope.
    pub(super) fn log_removal(&mut self, place: Option<&ScopePath>, name: Option<&str>) {
        let mut event = self.event(Deed::MayRemove, place);
        event.route.push(name.map(str::to_owned));
        self.log(event, None);
    }

    pub(super) fn log_arrival(&mut self, verb: HoleId, place: &ScopePath, name: &str) {
        if place.is_exact() {
            let mut event = self.event(Deed::Creates(verb), Some(place));
            event.route.push(Some(name.to_owned()));
            // A node that is moved may be the very one that has its name at the destination.
            if matches!(self.body.verb(verb).action, Action::Create { .. }) {
                self.ask(verb, &event, place);
            }
            self.log(event, Some((place, None)));
        }
    }

    pub(super) fn log_mount(&mut self, verb: HoleId) {
        let here = self.here();
        let Some(prefab) = self.history.prefabs.get(&verb).cloned() else {
            return self.log_removal(Some(&here), None);
        };
        let event = self.event(Deed::Mounts(verb), Some(&here));
        self.ask(verb, &event, &here);
        self.log(Event { deed: Deed::MayMount(verb), ..event.clone() }, None);
        self.log(event, Some((&here, Some(prefab))));
    }

    fn event(&self, deed: Deed, place: Option<&ScopePath>) -> Event {
        let flat = place.map(|place| self.regions.flatten(place));
        let hops = flat.iter().flat_map(|flat| &flat.hops);
        let route = hops.map(|hop| hop.name().map(str::to_owned)).collect();
        Event { deed, route, top: flat.map(|flat| flat.region), floor: self.regions.floor() }
    }

    /// `certain` is the scope and the prefab of an event that is certain to happen.
    fn log(&mut self, event: Event, certain: Option<(&ScopePath, Option<String>)>) {
        let history = &mut self.history;
        let Some(state) = self.state.as_mut().filter(|_| !history.prefabs.is_empty()) else {
            return;
        };
        let outcome = certain.map(|(place, prefab)| {
            let next = history.outcomes.len();
            let number = *history.outcomes.entry((event.route.clone(), prefab)).or_insert(next);
            Outcome { region: place.region, number }
        });
        state.log.0.push(Note { event: history.index(event), outcome });
    }

    /// Leaves a question for the compiler, if an earlier verb may have made a name that `this` makes.
    fn ask(&mut self, verb: HoleId, this: &Event, place: &ScopePath) {
        if self.mode == Mode::Explore || self.is_configured {
            return;
        }
        let (mut earlier, mut needed) = (Vec::new(), 0);
        let is_second_pass = self.mode == Mode::Repeat;
        let notes = self.state.iter().flat_map(|state| state.log.0.iter().rev());
        for note in notes.take(MAX_SCANNED) {
            let event = &self.history.events[note.event];
            match note.outcome {
                _ if earlier.len() == MAX_EARLIER => break,
                _ if event.floor != this.floor => {}
                // A second pass looks only for what the same verb did in the first.
                Some(_) if is_second_pass && event != this => {}
                Some(outcome) => {
                    if outcome.region == place.region && event.may_clash_with(this) {
                        earlier.push(note.event);
                        needed = earlier.len();
                    }
                }
                None if event.top != this.top => break,
                None => earlier.extend(event.may_undo(this).then_some(note.event)),
            }
        }
        if needed > 0 {
            earlier.truncate(needed);
            let (this, scope) = (self.history.index(this.clone()), self.regions.describe(place));
            let question = Question { this, earlier, scope };
            self.history.questions.insert((verb, is_second_pass), question);
        }
    }
}

impl Event {
    /// Two `create`s are the checker's own business.
    fn may_clash_with(&self, other: &Self) -> bool {
        let (a, b) = (&self.route, &other.route);
        let has_room = match (self.deed, other.deed) {
            (Deed::Mounts(_), Deed::Mounts(_)) => true,
            (Deed::Mounts(_), _) => a.len() < b.len(),
            (_, Deed::Mounts(_)) => b.len() < a.len(),
            _ => false,
        };
        has_room && a.iter().zip(b).all(|(a, b)| a == b)
    }

    /// Returns whether this may remove a node that `other` makes.
    fn may_undo(&self, other: &Self) -> bool {
        self.route.iter().zip(&other.route).all(|(a, b)| a == b || a.is_none() || b.is_none())
    }
}
