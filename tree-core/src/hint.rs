//! Works out what a path that leads nowhere was meant to be.
//!
//! Games probe with `find`, and drop most of its errors unread. So a miss only copies a bounded number of
//! names out of the tree. They are compared when the error is printed.

use std::fmt;

use tree_shared::{MAX_SIMILAR_LEN, Nearest, for_each_typo};

use crate::id::SlabKey;
use crate::name::{Name, NameKey};
use crate::path::Path;
use crate::storage::{Scope, Store};

/// How many nodes are looked at in the scope that lacks the name, and how many of their names.
const NODES_HERE: usize = 96;
const NAMES_HERE: usize = 32;
/// How many nodes are looked at in the scopes below it, together, and in each scope above it.
const NODES_ELSEWHERE: usize = 16;
const MAX_DOTS: usize = 4;

/// The end of a message about a missing name, with the most likely suggestion.
pub(crate) struct Hint {
    path: Path,
    /// Which of the path's names is missing.
    at: usize,
    /// Whether that name is a bare word in `scene!`, which may be meant as a variable.
    is_bare: bool,
    /// The path with some of its names joined into one with dots, such as `hand.r`, if that leads on.
    with_dots: Option<String>,
    near: Names,
    further_down: Option<Path>,
    /// For some of the path's names, the scope that it was looked up in, with its names that have dots.
    dotted: Vec<(usize, Path, Names)>,
}

impl Hint {
    /// `scopes` has the scope in which each name of `path` was looked up. The last lookup failed.
    /// `root` is the scope that `root` means to the caller, if it is in reach.
    pub(crate) fn gather<T>(
        store: &Store<T>,
        path: Path,
        (scopes, root): (&[Scope], Option<Scope>),
        is_bare: bool,
    ) -> Self {
        let at = scopes.len() - 1;
        // Spells the way to the scope of the name `first`, as the caller can follow it.
        let start = |first: usize| match root {
            Some(root) => Path::from_root(names_between(store, root, scopes[first])),
            None => {
                path.names().take(first).try_fold(Path::default(), Path::join).unwrap_or_default()
            }
        };
        let (scope, wanted) = (scopes[at], path.name(at));
        let mut members = store.members(scope);
        let here = members.by_ref().take(NODES_HERE).filter(|&key| store.is_named(key));
        let mut near = Names::of(store, here.take(NAMES_HERE), |_| true);
        if members.next().is_some() {
            for_each_typo(wanted, |guess| {
                if !store.is_free(scope, guess) {
                    near.add(guess.as_bytes());
                }
            });
        }

        let firsts = || {
            (at.saturating_sub(MAX_DOTS)..=at).rev().filter(|first| first + 1 < path.names().len())
        };
        let with_dots = firsts().find_map(|first| {
            let (name, last) =
                joined(&path, first, at).find(|(name, _)| !store.is_free(scopes[first], name))?;
            Some(spell(start(first), &name, &path, last))
        });
        let dotted = firsts().filter_map(|first| {
            let members = store.members(scopes[first]).take(NODES_ELSEWHERE);
            let names = Names::of(store, members, |name| name.contains(&b'.'));
            (!names.0.is_empty()).then(|| (first, start(first), names))
        });
        let further_down = further_down(store, scope, wanted).and_then(|found| {
            let way = names_between(store, scope, Scope::of(found));
            way.into_iter().try_fold(start(at), Path::join).ok()
        });
        let dotted = dotted.collect();
        Self { path, at, is_bare, with_dots, near, further_down, dotted }
    }

    fn near_with_dots(&self) -> Option<String> {
        let dots = |name: &str| name.matches('.').count();
        self.dotted.iter().find_map(|(first, start, names)| {
            joined(&self.path, *first, self.at).find_map(|(wanted, last)| {
                let name =
                    names.nearest(&wanted).best().filter(|name| dots(name) == dots(&wanted))?;
                Some(spell(start.clone(), name, &self.path, last))
            })
        })
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wanted = self.path.name(self.at);
        let nearest = self.near.nearest(wanted);
        let other_path = self.with_dots.clone().or_else(|| {
            let further_down = || self.further_down.as_ref().map(Path::to_string);
            (!nearest.is_exact()).then(|| further_down().or_else(|| self.near_with_dots()))?
        });
        if let Some(path) = other_path {
            write!(f, "; did you mean `{path}`?")
        } else if nearest.best().is_some() {
            f.write_str(
                &nearest.hint_spelt(|name| spell(Path::default(), name, &Path::default(), 0)),
            )
        } else if !self.is_bare {
            Ok(())
        } else if self.path.names().len() == 1 && !self.path.is_absolute() {
            write!(
                f,
                "; if `{wanted}` is a variable, write `&{wanted}` for an id or a path, or `[{wanted}]` for a name"
            )
        } else {
            write!(f, "; if `{wanted}` is a variable, write `[{wanted}]`")
        }
    }
}

/// Copies of names in one allocation, each followed by [`Self::END`].
struct Names(Vec<u8>);

impl Names {
    /// No UTF-8 has this byte.
    const END: u8 = 0xFF;

    fn of<T>(
        store: &Store<T>,
        nodes: impl Iterator<Item = SlabKey>,
        keep: impl Fn(&[u8]) -> bool,
    ) -> Self {
        let mut names = Self(Vec::with_capacity(1000));
        for name in nodes.filter_map(|key| store.name(key)).map(Name::as_bytes) {
            if name.len() <= MAX_SIMILAR_LEN && keep(name) {
                names.add(name);
            }
        }
        names
    }

    fn add(&mut self, name: &[u8]) {
        self.0.extend_from_slice(name);
        self.0.push(Self::END);
    }

    fn nearest<'a>(&'a self, wanted: &'a str) -> Nearest<'a> {
        let mut nearest = Nearest::to(wanted);
        let names = self.0.split(|&byte| byte == Self::END).filter(|name| !name.is_empty());
        names.flat_map(str::from_utf8).for_each(|name| nearest.consider(name));
        nearest
    }
}

/// Joins the names of `path` from `first` on with dots, up to `at` at least. Returns the longest result
/// first, each with the index of its last name.
fn joined(path: &Path, first: usize, at: usize) -> impl Iterator<Item = (String, usize)> {
    let lasts = at.max(first + 1)..path.names().len().min(first + MAX_DOTS + 1);
    lasts.rev().map(move |last| {
        ((first..=last).map(|at| path.name(at)).collect::<Vec<_>>().join("."), last)
    })
}

/// Looks for `wanted` in the scopes below `top`, nearest first.
fn further_down<T>(store: &Store<T>, top: Scope, wanted: &str) -> Option<SlabKey> {
    let is_number = wanted.bytes().all(|byte| byte.is_ascii_digit());
    let name_key =
        NameKey::new(wanted).filter(|_| !is_number && wanted.len() <= MAX_SIMILAR_LEN)?;
    let (mut scopes, mut left, mut next) = (vec![top], NODES_ELSEWHERE, 0);
    while let Some(&scope) = scopes.get(next) {
        for key in store.members(scope).take(left) {
            left -= 1;
            if store.is_named(key) && store.first_child(key).is_some() {
                if let Some(found) = store.find(Scope::of(key), name_key) {
                    return Some(found);
                }
                scopes.push(Scope::of(key));
            }
        }
        next += 1;
    }
    None
}

/// Returns the names that lead from the scope `top` down to the scope `inner`.
fn names_between<T>(store: &Store<T>, top: Scope, inner: Scope) -> Vec<String> {
    let owner = |scope: Scope| scope.owner().filter(|_| scope != top && scope != Scope::ROOT);
    let owners = std::iter::successors(owner(inner), |&key| owner(store.scope(key)));
    let mut names: Vec<_> =
        owners.filter_map(|key| Some(store.name(key)?.as_str().to_owned())).collect();
    names.reverse();
    names
}

/// Spells `start`, `name`, and the names of `path` after the one at `last`.
fn spell(start: Path, name: &str, path: &Path, last: usize) -> String {
    let mut names = [name].into_iter().chain(path.names().skip(last + 1));
    names.try_fold(start, Path::join).map(|path| path.to_string()).unwrap_or_default()
}
