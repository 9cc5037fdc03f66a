//! What is known about the names in a scope at one point of a body, on every route to that point.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::syntax::HoleId;

#[derive(Clone, PartialEq)]
pub(super) enum Presence {
    There(Proof),
    Missing(WhyMissing),
    Unknown,
}

/// How a name is known to be there.
#[derive(Clone, PartialEq)]
pub(super) struct Proof {
    /// A verb that created the node, moved it here or reached it.
    pub(super) witness: HoleId,
    /// If every route to this point created the node, the `create`s that may have done so.
    /// Otherwise it is empty.
    pub(super) creators: Vec<HoleId>,
}

/// Why a name is missing. The least certain reason comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WhyMissing {
    NeverCreated,
    Removed(HoleId),
    /// A prefab is checked as if its node started empty.
    Assumed,
}

#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    pub(super) presence: Presence,
    /// What is known about the node's own scope, if the node is there.
    pub(super) inside: Rc<KnownScope>,
}

/// Branches copy the whole state, so scopes are shared until they are written to.
#[derive(Clone, PartialEq)]
pub(super) struct KnownScope {
    pub(super) names: BTreeMap<String, Entry>,
    /// Why every other name is missing. `None` if nothing is known about them.
    pub(super) others: Option<WhyMissing>,
}

/// What a verb may have done to a scope, for when the checker cannot tell whether the verb ran in
/// that scope. A name of `None` is any name.
#[derive(Clone, Copy)]
pub(super) enum Effect<'a> {
    Arrival(Option<&'a str>),
    Departure(Option<&'a str>),
    /// A mount, which may do anything to this scope and to those below it.
    Anything,
}

impl Entry {
    pub(super) fn new(presence: Presence) -> Self {
        Self { presence, inside: KnownScope::unknown() }
    }

    pub(super) fn is_there(&self) -> bool {
        matches!(self.presence, Presence::There(_))
    }

    pub(super) fn is_missing(&self) -> bool {
        matches!(self.presence, Presence::Missing(_))
    }

    fn join(&self, other: &Self) -> Self {
        let inside = match (self.is_missing(), other.is_missing()) {
            (true, _) => other.inside.clone(),
            (_, true) => self.inside.clone(),
            _ => KnownScope::join(&self.inside, &other.inside),
        };
        let presence = match (&self.presence, &other.presence) {
            (Presence::Missing(a), Presence::Missing(b)) => Presence::Missing(*a.max(b)),
            (Presence::There(a), Presence::There(b)) => {
                let is_created = !a.creators.is_empty() && !b.creators.is_empty();
                let mut creators =
                    if is_created { [&a.creators[..], &b.creators].concat() } else { Vec::new() };
                creators.sort_unstable();
                creators.dedup();
                Presence::There(Proof { witness: a.witness.min(b.witness), creators })
            }
            _ => Presence::Unknown,
        };
        Self { presence, inside }
    }
}

impl KnownScope {
    pub(super) fn unknown() -> Rc<Self> {
        Rc::new(Self { names: BTreeMap::new(), others: None })
    }

    pub(super) fn empty(why: WhyMissing) -> Rc<Self> {
        Rc::new(Self { names: BTreeMap::new(), others: Some(why) })
    }

    pub(super) fn get(&self, name: &str) -> Entry {
        let unlisted = || Entry::new(self.others.map_or(Presence::Unknown, Presence::Missing));
        self.names.get(name).cloned().unwrap_or_else(unlisted)
    }

    pub(super) fn entry(&mut self, name: &str) -> &mut Entry {
        let unlisted = self.others.map_or(Presence::Unknown, Presence::Missing);
        self.names.entry(name.to_owned()).or_insert_with(|| Entry::new(unlisted))
    }

    /// Returns what is true in both cases.
    pub(super) fn join(a: &Rc<Self>, b: &Rc<Self>) -> Rc<Self> {
        if Rc::ptr_eq(a, b) {
            return a.clone();
        }
        let mut joined = Self::clone(a);
        for (name, entry) in &mut joined.names {
            *entry = entry.join(&b.get(name));
        }
        for (name, entry) in b.names.iter().filter(|(name, _)| !a.names.contains_key(*name)) {
            joined.names.insert(name.clone(), a.get(name).join(entry));
        }
        joined.others = a.others.zip(b.others).map(|(a, b)| a.max(b));
        Rc::new(joined)
    }

    pub(super) fn clear(&mut self, verb: HoleId) {
        for entry in self.names.values_mut() {
            if !matches!(
                entry.presence,
                Presence::Missing(WhyMissing::NeverCreated | WhyMissing::Removed(_))
            ) {
                *entry = Entry::new(Presence::Missing(WhyMissing::Removed(verb)));
            }
        }
        if matches!(self.others, None | Some(WhyMissing::Assumed)) {
            self.others = Some(WhyMissing::Removed(verb));
        }
    }

    /// Keeps only what is true both with and without `effect`.
    pub(super) fn allow_for(&mut self, effect: Effect<'_>) {
        // If the name was there already, the verb would have failed, so nothing changes.
        let arrive = |entry: &mut Entry| {
            if !entry.is_there() {
                *entry = Entry::new(Presence::Unknown);
            }
        };
        let depart = |entry: &mut Entry| {
            if entry.is_there() {
                entry.presence = Presence::Unknown;
            }
        };
        match effect {
            Effect::Arrival(Some(name)) => arrive(self.entry(name)),
            Effect::Arrival(None) => {
                self.names.values_mut().for_each(arrive);
                self.others = None;
            }
            Effect::Departure(Some(name)) => self.names.get_mut(name).into_iter().for_each(depart),
            Effect::Departure(None) => self.names.values_mut().for_each(depart),
            Effect::Anything => *self = Self { names: BTreeMap::new(), others: None },
        }
    }

    /// Like `allow_for`, for an effect in this scope or in any below it.
    pub(super) fn allow_anywhere(&mut self, effect: Effect<'_>) {
        for entry in self.names.values_mut() {
            Rc::make_mut(&mut entry.inside).allow_anywhere(effect);
        }
        self.allow_for(effect);
    }
}
