//! Works out what a path that leads nowhere was meant to be.

use std::collections::VecDeque;

use tree_shared::{Nearest, for_each_typo};

use crate::message;
use crate::name::NameKey;
use crate::path::Path;
use crate::storage::{Scope, Store};

/// How many nodes one search looks at.
const MAX_NODES_SEARCHED: usize = 1024;
const MAX_NAMES_COMPARED: usize = 128;
const MAX_DOTS: usize = 4;

/// A path that has been followed as far as it leads.
pub(crate) struct Miss<'a, T> {
    pub(crate) store: &'a Store<T>,
    pub(crate) names: &'a [&'a str],
    /// The scope in which each name was looked up. The lookup in the last scope failed.
    pub(crate) scopes: &'a [Scope],
}

impl<'a, T> Miss<'a, T> {
    /// Returns the end of a message, with the most likely suggestion.
    pub(crate) fn hint(&self) -> Option<String> {
        let at = self.scopes.len() - 1;
        let (scope, wanted) = (self.scopes[at], self.names[at]);
        let nearest = self.nearest(scope, wanted);
        let near =
            || nearest.best().map(|_| nearest.hint_spelt(|name| spell(Path::default(), [name])));
        let suggest = |path: String| format!("; did you mean `{path}`?");
        (self.with_dots(at, |scope, name| self.find(scope, name)).map(suggest))
            .or_else(|| near().filter(|_| nearest.is_exact()))
            .or_else(|| self.further_down(scope, wanted).map(suggest))
            .or_else(|| {
                self.with_dots(at, |scope, name| self.near_with_dots(scope, name)).map(suggest)
            })
            .or_else(near)
    }

    fn find(&self, scope: Scope, name: &str) -> Option<&'a str> {
        Some(self.store.name(self.store.find(scope, NameKey::new(name)?)?)?.as_str())
    }

    fn nearest<'b>(&self, scope: Scope, wanted: &'b str) -> Nearest<'b>
    where
        'a: 'b,
    {
        let mut nearest = Nearest::to(wanted);
        let mut members = self.store.members(scope);
        for name in members.by_ref().take(MAX_NODES_SEARCHED).flatten().take(MAX_NAMES_COMPARED) {
            nearest.consider(name.as_str());
        }
        if members.next().is_some() {
            for_each_typo(wanted, |guess| {
                self.find(scope, guess).into_iter().for_each(|name| nearest.consider(name));
            });
        }
        nearest
    }

    fn near_with_dots(&self, scope: Scope, wanted: &str) -> Option<&'a str> {
        let dots = |name: &str| name.matches('.').count();
        self.find(
            scope,
            self.nearest(scope, wanted).best().filter(|name| dots(name) == dots(wanted))?,
        )
    }

    /// Tries the missing name and its neighbours as one name with dots, such as `hand.r`.
    fn with_dots(
        &self,
        at: usize,
        find: impl Fn(Scope, &str) -> Option<&'a str>,
    ) -> Option<String> {
        (at.saturating_sub(MAX_DOTS)..=at).rev().find_map(|first| {
            let scope = self.scopes[first];
            (at.max(first + 1)..self.names.len().min(first + MAX_DOTS + 1)).rev().find_map(|last| {
                let name = find(scope, &self.names[first..=last].join("."))?;
                let names = [name].into_iter().chain(self.names[last + 1..].iter().copied());
                Some(spell(self.start(scope), names))
            })
        })
    }

    /// Looks for `wanted` in the scopes below `top`, nearest first.
    fn further_down(&self, top: Scope, wanted: &str) -> Option<String> {
        if wanted.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (mut queue, mut left) = (VecDeque::from([(top, Vec::new())]), MAX_NODES_SEARCHED);
        while let Some((scope, way)) = queue.pop_front() {
            for name in self.store.members(scope).take(left) {
                left -= 1;
                let Some(name) = name else { continue };
                let node = self.store.find(scope, name.key())?;
                if self.store.children(node).next().is_none() {
                    continue;
                }
                let inner = Scope::of(node);
                let way = [&way[..], &[name.as_str()]].concat();
                if self.find(inner, wanted).is_some() {
                    return Some(spell(self.start(top), way.into_iter().chain([wanted])));
                }
                queue.push_back((inner, way));
            }
        }
        None
    }

    /// Returns the path of `scope`. Inside `anonymous`, a path can only start at the block.
    fn start(&self, scope: Scope) -> Path {
        scope.owner().map(|_| message::path_of(self.store, scope)).unwrap_or_default()
    }
}

fn spell<'a>(start: Path, names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().try_fold(start, Path::join).map(|path| path.to_string()).unwrap_or_default()
}

/// Returns the end of a message about a bare word in `scene!`, which may be meant as a variable.
pub(crate) fn for_bare_word(word: &str, is_whole_path: bool) -> String {
    let forms = if is_whole_path {
        format!("`&{word}` for an id or a path, or `[{word}]` for a name")
    } else {
        format!("`[{word}]`")
    };
    format!("; if `{word}` is a variable, write {forms}")
}
