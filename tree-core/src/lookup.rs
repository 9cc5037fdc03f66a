//! Follows a path value to a node, and explains why it leads nowhere.
//!
//! Following and explaining are separate steps, so that a miss in `exists` builds no message.

use crate::error::{Error, ErrorKind, Result};
use crate::hint::Hint;
use crate::id::SlabKey;
use crate::message;
use crate::name::NameKey;
use crate::path::{AsPath, Route, Segments, Steps};
use crate::storage::{Place, RowHint, Store};

/// Where paths start.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) here: Place,
    /// `None` inside `anonymous`.
    pub(crate) root: Option<Place>,
}

/// How far a path has been followed.
#[derive(Clone, Copy)]
struct Reached<'a> {
    place: Place,
    /// `None` before the first name.
    row: Option<&'a RowHint>,
}

impl Origin {
    const ROOT: Self = Self { here: Place::ROOT, root: Some(Place::ROOT) };

    /// Like [`reach`](Self::reach), for a caller who is likely to read the node's value.
    #[inline(always)]
    pub(crate) fn follow<T>(self, store: &Store<T>, route: Route<'_>) -> Option<Place> {
        let Reached { place, row } = self.reach(store, route)?;
        if let Some(row) = row {
            store.fetch(place.key, row);
        }
        Some(place)
    }

    /// It is inlined, so that the compiler can specialise it for the kind of path and its constant
    /// names.
    #[inline(always)]
    fn reach<'a, T>(self, store: &'a Store<T>, route: Route<'_>) -> Option<Reached<'a>> {
        let Some(id) = route.start else { return self.follow_from(store, self.here, route) };
        let here = store.place(store.key(id).ok()?);
        let found = self.follow_from(store, here, route)?;
        (!is_beside(store, here, found.place, route)).then_some(found)
    }

    #[inline(always)]
    fn follow_from<'a, T>(
        self,
        store: &'a Store<T>,
        here: Place,
        route: Route<'_>,
    ) -> Option<Reached<'a>> {
        match route.steps {
            Steps::Borrowed { absolute, names } => {
                let mut reached = self.start(here, absolute)?;
                for name in names {
                    let from = reached.place;
                    reached = name.with_name_key(
                        #[inline(always)]
                        move |name_key| step(store, from, name_key),
                    )??;
                }
                Some(reached)
            }
            Steps::Owned { absolute, names } => {
                let next =
                    |from: Reached<'_>, name: &String| step(store, from.place, NameKey::new(name)?);
                names.iter().try_fold(self.start(here, absolute)?, next)
            }
            Steps::Text(text)
                if route.start.is_some() && keyword_or_child(store, here, text).is_some() =>
            {
                None
            }
            Steps::Text(text) => self.follow_text(store, here, text),
        }
    }

    #[inline]
    fn start(self, here: Place, absolute: bool) -> Option<Reached<'static>> {
        Some(Reached { place: if absolute { self.root? } else { here }, row: None })
    }

    fn follow_text<'a, T>(
        self,
        store: &'a Store<T>,
        here: Place,
        text: &str,
    ) -> Option<Reached<'a>> {
        let (absolute, mut names) = Segments::new(text);
        let mut reached = self.start(here, absolute)?;
        while let Some(name) = names.next_plain() {
            reached = step(store, reached.place, NameKey::new(name)?)?;
        }
        names.try_fold(reached, |from, name| step(store, from.place, NameKey::new(&name.ok()?)?))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn resolve<T>(self, store: &Store<T>, route: Route<'_>) -> Result<Place> {
        match self.reach(store, route) {
            Some(reached) => Ok(reached.place),
            None => self.follow_and_explain(store, route),
        }
    }

    #[cold]
    #[track_caller]
    fn follow_and_explain<T>(self, store: &Store<T>, route: Route<'_>) -> Result<Place> {
        let here = match route.start.map(|id| (id, store.key(id))) {
            Some((_, Ok(key))) => store.place(key),
            Some((id, Err(absence))) => {
                route.steps.to_path()?;
                return Err(message::absent(id, absence));
            }
            None => self.here,
        };
        if let (Some(_), Steps::Text(text)) = (route.start, route.steps)
            && let Some(word) = keyword_or_child(store, here, text)
        {
            return Err(ambiguous(&message::node(store, here.key), word, text));
        }
        let path = route.steps.to_path()?;
        let Some(Reached { mut place, .. }) = self.start(here, path.is_absolute()) else {
            let message = format!("`{path}` is out of reach: `anonymous` hides `root`");
            return Err(Error::new(ErrorKind::Locked, message));
        };
        let (count, mut scopes) = (path.names().len(), Vec::new());
        for at in 0..count {
            let name = path.name(at);
            scopes.push(place.scope);
            if let Some(Reached { place: next, .. }) =
                NameKey::new(name).and_then(|name_key| step(store, place, name_key))
            {
                if at == 0 && route.start.is_some() && is_beside(store, here, next, route) {
                    let (here, next) =
                        (message::node(store, here.key), message::node(store, next.key));
                    let message = format!("no node `{name}` below {here}; {next} is not below it");
                    return Err(Error::new(ErrorKind::NotFound, message));
                }
                place = next;
                continue;
            }
            let message = format!("no node `{name}` {}", message::scope(store, place.scope));
            let root = self.root.map(|root| root.scope);
            let hint = Hint::gather(store, path, (&scopes, root), route.is_bare(at));
            return Err(Error::new(ErrorKind::NotFound, message).ending_with(hint));
        }
        Ok(place)
    }
}

/// Follows `route` from the root. Unlike [`Origin::follow`], it reads no links for a plain id.
#[inline(always)]
pub(crate) fn find<T>(store: &Store<T>, route: Route<'_>) -> Option<SlabKey> {
    match route.as_id() {
        Some(id) => store.has_live(id).then_some(id.key),
        None => Some(Origin::ROOT.follow(store, route)?.key),
    }
}

/// Like [`find`], with an error that says why there is no node.
#[inline(always)]
#[track_caller]
pub(crate) fn find_or_explain<T>(store: &Store<T>, path: &impl AsPath) -> Result<SlabKey> {
    match find(store, path.route()) {
        Some(key) => Ok(key),
        None => Ok(Origin::ROOT.follow_and_explain(store, path.route())?.key),
    }
}

#[inline(always)]
fn step<'a, T>(store: &'a Store<T>, from: Place, name_key: NameKey<'_>) -> Option<Reached<'a>> {
    let (key, row) = store.find_with_hint(from.scope, name_key)?;
    Some(Reached { place: Place::named(key), row: Some(row) })
}

/// Returns whether a path after the id of `start` has led to a node that is not below `start`. An
/// anonymous node shares its scope with its siblings, so the name index alone would find theirs.
#[inline(always)]
fn is_beside<T>(store: &Store<T>, start: Place, found: Place, route: Route<'_>) -> bool {
    start != Place::named(start.key)
        && !route.steps.is_absolute()
        && !store.is_within(found.key, start.key)
}

/// Returns the `root` or `self` that `text` starts with, if `from` also has a child of that name.
fn keyword_or_child<T>(store: &Store<T>, from: Place, text: &str) -> Option<&'static str> {
    let word = Segments::keyword(text)?;
    let child = store.find(from.scope, NameKey::new(word)?)?;
    store.is_within(child, from.key).then_some(word)
}

#[track_caller]
fn ambiguous(node: &str, word: &str, text: &str) -> Error {
    let rest = &text[word.len()..];
    let other = if word == "root" {
        format!("for the root, pass `{text}` without the id")
    } else {
        "for the node itself, pass only its id".to_owned()
    };
    let message = format!(
        "`{text}` could mean two nodes, since {node} has a child named `{word}`; \
         for that child, write `[\"{word}\"]{rest}`; {other}"
    );
    Error::new(ErrorKind::InvalidPath, message)
}
