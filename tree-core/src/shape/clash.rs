//! Finds a name that a `mount` and another verb must both make, while the compiler runs.
//!
//! The macro knows the order of a body's verbs, and the tables know what each prefab does. So the
//! macro lists the [`Event`]s that come before a verb, and this looks back through them for each
//! name that the verb creates.

use super::certain::{Budget, MAX_DEPTH, leaves, may_remove};
use super::table::Table;
use super::text::Text;

/// The hashes of the names that lead to a node, with 0 for a computed one.
type Route = &'static [u64];

/// An entry of the body's own table, and an index into its mounts.
type MountAt = (usize, usize);

/// Something that a verb does. `verb` is how a message refers to that verb.
#[allow(missing_docs, missing_debug_implementations, reason = "only expansions use it")]
pub enum Event {
    Creates { node: Route, name: &'static str, verb: &'static str },
    Mounts { scope: Route, mount: MountAt, verb: &'static str },
    MayMount { scope: Route, mount: MountAt },
    MayRemove { node: Route },
}

/// Checks the verb of `events[this]`, which runs in the scope that `scope` describes.
///
/// `earlier` is the indices of the events before it, latest first. It has `this` if that verb has
/// run in the previous pass of a loop.
///
/// # Panics
///
/// If the verb is certain to find a name taken. That is how the compile error is raised.
#[track_caller]
pub const fn refuse_clash(
    own: &'static Table,
    events: &[Event],
    this: usize,
    earlier: &[usize],
    scope: &str,
) {
    let mut search = Search {
        own,
        events,
        earlier,
        route: [0; MAX_DEPTH],
        names: [""; MAX_DEPTH],
        start: 0,
        budget: Budget::FULL,
    };
    let clash = match events[this] {
        Event::Creates { node: [route @ .., hash], name, .. } if search.start_at(route) => {
            (search.route[route.len()], search.names[route.len()]) = (*hash, name);
            search.clash(route.len() + 1, "")
        }
        Event::Mounts { scope, mount, .. } if search.start_at(scope) => match search.table(mount) {
            Some(prefab) => search.among_names(prefab, (prefab, 0), scope.len(), 0),
            None => None,
        },
        _ => None,
    };
    if let Some(clash) = clash {
        panic!("{}", search.explain(&clash, this, scope).as_str());
    }
}

struct Search<'a> {
    own: &'static Table,
    events: &'a [Event],
    earlier: &'a [usize],
    /// The route to the node that is being looked for, and its names from `start` on.
    route: [u64; MAX_DEPTH],
    names: [&'static str; MAX_DEPTH],
    /// The length of the route to the verb's own scope.
    start: usize,
    budget: Budget,
}

struct Clash {
    /// The length of the node's route.
    len: usize,
    /// The event that made the first node, and its verb.
    first: (usize, &'static str),
    /// Where the prefab that makes the second node has its name.
    origin: &'static str,
}

impl Search<'_> {
    /// Returns `false` if the route leaves no room for a name.
    const fn start_at(&mut self, scope: &[u64]) -> bool {
        if scope.len() >= MAX_DEPTH {
            return false;
        }
        self.start = scope.len();
        self.route.split_at_mut(self.start).0.copy_from_slice(scope);
        true
    }

    const fn table(&self, (entry, mount): MountAt) -> Option<&'static Table> {
        self.own.entries[entry].mounts[mount].table
    }

    /// Tries each node that `prefab` is certain to create in or below one entry's scope. The route
    /// to that scope has `len` names.
    const fn among_names(
        &mut self,
        prefab: &Table,
        (table, index): (&'static Table, usize),
        len: usize,
        depth: usize,
    ) -> Option<Clash> {
        // A `#[shape]` is also met by names that were there before.
        if table.is_declared() || len == MAX_DEPTH || depth == MAX_DEPTH {
            return None;
        }
        let (mut names, mut mounts) = (table.entries[index].names, table.entries[index].mounts);
        while let [(hash, name, child), later @ ..] = names
            && self.budget.pay()
        {
            (self.route[len], self.names[len], names) = (*hash, name, later);
            let entry = &table.entries[*child];
            if entry.required == 0 {
                if let Some(clash) = self.among_names(prefab, (table, *child), len + 1, depth + 1) {
                    return Some(clash);
                }
            } else if let Some(clash) = self.clash(len + 1, entry.origin) {
                let below = self.route.split_at(len + 1).0.split_at(self.start).1;
                if !may_remove(prefab, below, &mut self.budget) {
                    return Some(clash);
                }
            }
        }
        while let [mount, later @ ..] = mounts
            && self.budget.pay()
        {
            if mount.is_certain
                && let Some(table) = mount.table
                && let Some(clash) = self.among_names(prefab, (table, 0), len, depth + 1)
            {
                return Some(clash);
            }
            mounts = later;
        }
        None
    }

    /// Looks for an earlier event that has left a node at the first `len` names of the route.
    const fn clash(&mut self, len: usize, origin: &'static str) -> Option<Clash> {
        let (route, mut at) = (self.route.split_at(len).0, 0);
        while at < self.earlier.len() && self.budget.pay() {
            let made_by = match self.events[self.earlier[at]] {
                Event::Creates { node, verb, .. } => match below(route, node, false) {
                    Some([]) => Some(verb),
                    _ => None,
                },
                Event::Mounts { scope, mount, verb } => {
                    match (below(route, scope, false), self.table(mount)) {
                        (Some(rest), Some(table)) if leaves(table, rest, &mut self.budget) => {
                            Some(verb)
                        }
                        _ => None,
                    }
                }
                Event::MayMount { .. } | Event::MayRemove { .. } => None,
            };
            // Few names match, so the removals are looked at only then.
            if let Some(verb) = made_by {
                let clash = Clash { len, first: (self.earlier[at], verb), origin };
                return if self.may_be_gone(len, at) { None } else { Some(clash) };
            }
            at += 1;
        }
        None
    }

    /// Returns whether one of the latest `count` events may have removed the node.
    const fn may_be_gone(&mut self, len: usize, count: usize) -> bool {
        let (route, mut since) = (self.route.split_at(len).0, self.earlier.split_at(count).0);
        while let [event, older @ ..] = since {
            let is_removal = match self.events[*event] {
                Event::MayRemove { node } => below(route, node, true).is_some(),
                Event::MayMount { scope, mount } => {
                    match (below(route, scope, true), self.table(mount)) {
                        (None | Some([]), _) => false,
                        (Some(rest), Some(table)) => may_remove(table, rest, &mut self.budget),
                        (Some(_), None) => true,
                    }
                }
                Event::Creates { .. } | Event::Mounts { .. } => false,
            };
            if is_removal {
                return true;
            }
            since = older;
        }
        false
    }

    const fn explain(&self, clash: &Clash, this: usize, scope: &str) -> Text {
        let (mut text, mut at) = (Text::EMPTY, self.start);
        let (is_loop, verb) = (clash.first.0 == this, clash.first.1);
        text.push(&[if is_loop {
            "every pass of this loop creates `"
        } else {
            "there is already a node `"
        }]);
        while at < clash.len {
            text.push_name(self.names[at], at == self.start);
            at += 1;
        }
        text.push(&["` ", scope]);
        if !is_loop {
            text.push(&["\nnote: ", verb, " put the first one there"]);
        }
        if !clash.origin.is_empty() {
            text.push(&["\nnote: this mount creates it at ", clash.origin]);
        }
        text.push(&[match self.events[this] {
            Event::Creates { .. } => {
                "\nhelp: choose another name, open the first with `with`, or delete it before this"
            }
            _ if is_loop => "\nhelp: give each its own node with `create([id], { mount(…) })`",
            _ => "\nhelp: give it a node of its own with `create(name, { mount(…) })`",
        }]);
        if matches!(self.events[this], Event::Mounts { .. }) {
            text.push(&[", or drop its names with `anonymous({ mount(…) })`"]);
        }
        text
    }
}

/// Returns the rest of `route`, if it starts with `start`. With `is_loose`, a computed name may
/// equal any name.
const fn below<'a>(mut route: &'a [u64], mut start: &[u64], is_loose: bool) -> Option<&'a [u64]> {
    while let [a, later @ ..] = start {
        match route {
            [b, rest @ ..] if *a == *b || (is_loose && (*a == 0 || *b == 0)) => route = rest,
            _ => return None,
        }
        start = later;
    }
    Some(route)
}
