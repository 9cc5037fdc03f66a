//! Follows a path through what is known.

use std::rc::Rc;

use super::knowledge::{Entry, KnownScope, Presence, Proof, WhyMissing};
use super::place::{Hop, Region, ScopePath};
use super::report::{Hint, Problem};
use super::{Checker, Start};
use crate::syntax::{HoleId, Name, NameKind, Path, spell};

/// The node that a path leads to.
pub(super) struct Node {
    /// The scope that its children go into. `None` if it could be any node.
    pub(super) place: Option<ScopePath>,
    /// Whether it is certain to have no scope of its own, so that `place` is the enclosing one.
    pub(super) is_anonymous: bool,
    /// Whether the path is just `self` or `root`, and so leads to an open node.
    pub(super) is_keyword: bool,
}

impl Node {
    pub(super) const ANY: Self = Self { place: None, is_anonymous: false, is_keyword: false };
}

pub(super) fn hop(name: &Name) -> Hop {
    name.text()
        .map_or_else(|| Hop::Any { code: spell(false, [name]), except: Rc::default() }, Hop::Name)
}

impl Checker<'_> {
    pub(super) fn here(&self) -> ScopePath {
        self.frames.last().map_or(ScopePath::top(0), |frame| frame.place.clone())
    }

    /// Returns what is known about the scope at `place`, if `place` is one exact scope.
    pub(super) fn scope(&mut self, place: &ScopePath) -> Option<&mut KnownScope> {
        let top = Rc::make_mut(
            self.state.as_mut().filter(|_| place.is_exact())?.scopes.get_mut(place.region)?,
        );
        place
            .hops
            .iter()
            .try_fold(top, |scope, hop| Some(Rc::make_mut(&mut scope.entry(hop.name()?).inside)))
    }

    /// Returns what is known about `name` in the scope at `place`.
    pub(super) fn entry(&self, place: &ScopePath, name: &str) -> Entry {
        self.peek(place).get(name)
    }

    pub(super) fn peek(&self, place: &ScopePath) -> Rc<KnownScope> {
        let top = self.state.as_ref().and_then(|state| state.scopes.get(place.region).cloned());
        let scope = top.and_then(|top| {
            place.hops.iter().try_fold(top, |scope, hop| Some(scope.get(hop.name()?).inside))
        });
        scope.unwrap_or_else(KnownScope::unknown)
    }

    fn is_in_anonymous(&self) -> bool {
        matches!(self.regions.0[self.regions.floor()], Region::Anonymous)
    }

    /// Returns `None` if the verb is certain to fail at this path.
    pub(super) fn follow(&mut self, verb: HoleId, path: &Path) -> Option<Node> {
        let Path::Names { root, names, start } = path else { return Some(Node::ANY) };
        if *root && self.is_in_anonymous() {
            self.fail(verb, |_| Problem::RootInAnonymous(*start))?;
            return Some(Node::ANY);
        }
        let mut place = if *root { ScopePath::top(0) } else { self.here() };
        for (at, name) in names.iter().enumerate() {
            let hop = match hop(name) {
                Hop::Name(text) => Hop::Name(self.reach(verb, &place, (*root, names), at, text)?),
                any @ Hop::Any { .. } => any,
            };
            place.hops.push(hop);
        }
        let is_self = !root && names.is_empty();
        let is_anonymous = is_self && self.frames.last().is_some_and(|frame| frame.is_anonymous);
        Some(Node { place: Some(place), is_anonymous, is_keyword: names.is_empty() })
    }

    /// Checks one step of a path. Returns the name to go on with: `text`, or the name that it was
    /// meant to be.
    fn reach(
        &mut self,
        verb: HoleId,
        place: &ScopePath,
        (root, names): (bool, &[Name]),
        at: usize,
        mut text: String,
    ) -> Option<String> {
        let name = &names[at];
        let mut entry = self.entry(place, &text);
        let is_escape = self.start == Start::Prefab
            && matches!(name.kind, NameKind::Literal { in_brackets: true, .. });
        match entry.presence {
            Presence::There(_) => return Some(text),
            Presence::Missing(WhyMissing::Assumed) | Presence::Unknown if is_escape => {
                entry.inside = KnownScope::unknown();
            }
            Presence::Unknown => {}
            Presence::Missing(why) => {
                let path = self.regions.path(&place.child(Hop::Name(text.clone())));
                let hint = self.hint(place, (root, names), at, why);
                let near =
                    if let Hint::Near { name, .. } = &hint { Some(name.clone()) } else { None };
                if !self.misspelt.contains(&path) {
                    let outcome = self.fail(verb, |checker| Problem::Missing {
                        span: name.span,
                        name: text.clone(),
                        scope: checker.regions.describe(place),
                        why,
                        hint,
                    });
                    if self.problems.contains_key(&verb) && !matches!(why, WhyMissing::Removed(_)) {
                        self.misspelt.insert(path);
                    }
                    outcome?;
                }
                if let Some(near) = near.filter(|_| !self.is_configured) {
                    text = near;
                }
                entry = self.entry(place, &text);
            }
        }
        // The verb goes on only if the node is there.
        if let Some(scope) = self.scope(place).filter(|_| !entry.is_there()) {
            entry.presence = Presence::There(Proof { witness: verb, creators: Vec::new() });
            *scope.entry(&text) = entry;
        }
        Some(text)
    }

    /// Marks every name on `path` as unknown, because this `exists` may guard any later use of it.
    pub(super) fn doubt(&mut self, path: &Path) {
        let Path::Names { root, names, .. } = path else { return self.log_removal(None, None) };
        if *root && self.is_in_anonymous() {
            return;
        }
        let mut place = if *root { ScopePath::top(0) } else { self.here() };
        // One name of a prefab may be tested to learn whether all of it is there.
        self.log_removal(Some(&place), None);
        let is_prefab = self.start == Start::Prefab;
        for text in names.iter().map_while(Name::text) {
            if let Some(entry) = self.scope(&place).map(|scope| scope.entry(&text)) {
                if entry.is_missing() || (is_prefab && !entry.is_there()) {
                    entry.inside = KnownScope::unknown();
                }
                entry.presence = Presence::Unknown;
            }
            place.hops.push(Hop::Name(text));
        }
    }
}
