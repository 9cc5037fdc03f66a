//! Works out what a name that is certain to be missing was meant to be.

use std::collections::VecDeque;

use tree_shared::Nearest;

use super::Checker;
use super::knowledge::WhyMissing;
use super::place::{Hop, ScopePath};
use super::report::Hint;
use crate::syntax::{HoleId, Name, NameKind};

impl Checker<'_> {
    /// Returns the most likely suggestion for `names[at]`, which the scope at `place` lacks.
    pub(super) fn hint(
        &self,
        place: &ScopePath,
        (root, names): (bool, &[Name]),
        at: usize,
        why: WhyMissing,
    ) -> Hint {
        let (wanted, others) = (names[at].text().unwrap_or_default(), self.names(place));
        let mut nearest = Nearest::to(&wanted);
        if !matches!(why, WhyMissing::Removed(_)) {
            others.iter().for_each(|name| nearest.consider(name));
        }
        let near = || {
            let name = nearest.best()?;
            let (note, creator) = (nearest.note_on_accents(), self.creator(place, name));
            Some(Hint::Near { name: name.to_owned(), note, creator })
        };
        let found = (self.with_dots(place, names, at).map(Hint::Elsewhere))
            .or_else(|| near().filter(|_| nearest.is_exact()))
            .or_else(|| self.below(place.clone(), &wanted).map(Hint::Elsewhere))
            .or_else(near)
            .or_else(|| {
                self.below(ScopePath::top(self.regions.floor()), &wanted).map(Hint::Elsewhere)
            });
        found.unwrap_or_else(|| {
            let as_variable = match &names[at].kind {
                NameKind::Ident(word) if names.len() == 1 && !root => {
                    Some(format!("`&{word}` for an id or a path, or `[{word}]` for a name"))
                }
                NameKind::Ident(word) => Some(format!("`[{word}]`")),
                _ => None,
            };
            Hint::Others { names: others.clone(), as_variable }
        })
    }

    /// Returns the names that may be in the scope at `place`, apart from the misspelt ones.
    fn names(&self, place: &ScopePath) -> Vec<String> {
        let scope = self.peek(place);
        let names = scope.names.iter().filter(|(_, entry)| !entry.is_missing());
        let is_real = |name: &String| !self.misspelt.contains(&self.path_to(place, name));
        names.map(|(name, _)| name.clone()).filter(is_real).collect()
    }

    /// Returns the `create` that made `name` in the scope at `place`, or else the latest one with
    /// that name, whose node may have been moved there.
    fn creator(&self, place: &ScopePath, name: &str) -> Option<HoleId> {
        let (creators, scope) = (self.creators.get(name)?, self.regions.path(place));
        creators.get(&scope).or_else(|| creators.values().max()).copied()
    }

    fn path_to(&self, place: &ScopePath, name: &str) -> String {
        self.regions.path(&place.child(Hop::Name(name.to_owned())))
    }

    /// Tries the missing name and its neighbours as one name with dots, such as `hand.r`.
    fn with_dots(&self, place: &ScopePath, names: &[Name], at: usize) -> Option<String> {
        let places = std::iter::successors(Some(place.clone()), |place| Some(place.split()?.0));
        (0..=at).rev().zip(places).find_map(|(first, place)| {
            let parts: Vec<_> = names[first..].iter().map_while(Name::text).collect();
            let others = self.names(&place);
            let mut joined =
                ((at - first).max(1)..parts.len()).rev().map(|last| parts[..=last].join("."));
            joined.find(|name| others.contains(name)).map(|name| self.path_to(&place, &name))
        })
    }

    /// Returns the path of a node named `wanted` in or below the scope at `top`, nearest first.
    fn below(&self, top: ScopePath, wanted: &str) -> Option<String> {
        let mut queue = VecDeque::from([top]);
        while let Some(place) = queue.pop_front() {
            for name in self.names(&place) {
                if name == wanted {
                    return Some(self.path_to(&place, &name));
                }
                queue.push_back(place.child(Hop::Name(name)));
            }
        }
        None
    }
}
