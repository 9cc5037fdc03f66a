//! Follows a path value to a node, and explains why it leads nowhere.
//!
//! The two are apart so that a miss costs nothing where no message is wanted, as in `exists`.

use crate::error::{Error, ErrorKind, Result};
use crate::id::Slot;
use crate::message;
use crate::name::{Key, Nearest, slips};
use crate::path::{Route, Segments, Steps};
use crate::storage::{Place, Scope, Store};

/// How far the search for a near name goes in one scope.
const MAX_NODES_SEARCHED: usize = 1024;
const MAX_NAMES_COMPARED: usize = 128;

/// Where paths start.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) here: Place,
    /// `None` inside `anonymous`.
    pub(crate) root: Option<Place>,
}

impl Origin {
    pub(crate) const ROOT: Self = Self { here: Place::ROOT, root: Some(Place::ROOT) };

    /// Inlined, so that the kind of path and its constant names are settled at compile time.
    #[inline(always)]
    pub(crate) fn follow<T>(self, store: &Store<T>, route: Route<'_>) -> Option<Place> {
        let here = match route.start {
            Some(id) => store.place(store.slot(id).ok()?),
            None => self.here,
        };
        match route.steps {
            Steps::Borrowed { absolute, names } => {
                let mut place = self.start(here, absolute)?;
                for name in names {
                    place = name.with_key(
                        #[inline(always)]
                        |key| step(store, place, key),
                    )??;
                }
                Some(place)
            }
            Steps::Owned { absolute, names } => {
                let next = |from, name: &String| step(store, from, Key::new(name)?);
                names.iter().try_fold(self.start(here, absolute)?, next)
            }
            Steps::Text(text) => self.follow_text(store, here, text),
        }
    }

    #[inline]
    fn start(self, here: Place, absolute: bool) -> Option<Place> {
        if absolute { self.root } else { Some(here) }
    }

    fn follow_text<T>(self, store: &Store<T>, here: Place, text: &str) -> Option<Place> {
        let (absolute, mut names) = Segments::new(text);
        let mut place = self.start(here, absolute)?;
        while let Some(name) = names.next_plain() {
            place = step(store, place, Key::new(name)?)?;
        }
        names.try_fold(place, |from, name| step(store, from, Key::new(&name.ok()?)?))
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn resolve<T>(self, store: &Store<T>, route: Route<'_>) -> Result<Place> {
        match self.follow(store, route) {
            Some(place) => Ok(place),
            None => self.follow_and_explain(store, route),
        }
    }

    #[cold]
    #[track_caller]
    fn follow_and_explain<T>(self, store: &Store<T>, route: Route<'_>) -> Result<Place> {
        let path = route.steps.to_path()?;
        let here = match route.start.map(|id| (id, store.slot(id))) {
            Some((_, Ok(slot))) => store.place(slot),
            Some((id, Err(absence))) => return Err(message::absent(id, absence)),
            None => self.here,
        };
        let Some(mut place) = self.start(here, path.is_absolute()) else {
            let message = format!("`{path}` is out of reach: `anonymous` hides `root`");
            return Err(Error::new(ErrorKind::Locked, message));
        };
        for name in path.names() {
            match Key::new(name).and_then(|key| store.find(place.scope, key)) {
                Some(slot) => place = Place::named(slot),
                None => return Err(not_found(store, place.scope, name)),
            }
        }
        Ok(place)
    }
}

#[inline(always)]
fn step<T>(store: &Store<T>, from: Place, key: Key<'_>) -> Option<Place> {
    store.find(from.scope, key).map(Place::named)
}

#[track_caller]
fn not_found<T>(store: &Store<T>, scope: Scope, wanted: &str) -> Error {
    let mut nearest = Nearest::to(wanted);
    let mut members = store.members(scope);
    for name in members.by_ref().take(MAX_NODES_SEARCHED).flatten().take(MAX_NAMES_COMPARED) {
        nearest.consider(name.as_str());
    }
    if members.next().is_some() {
        slips(wanted, |guess| {
            let found: Option<Slot> = Key::new(guess).and_then(|key| store.find(scope, key));
            if let Some(name) = found.and_then(|slot| store.name(slot)) {
                nearest.consider(name.as_str());
            }
        });
    }
    let (place, hint) = (message::scope(store, scope), nearest.hint());
    Error::new(ErrorKind::NotFound, format!("no node `{wanted}` {place}{hint}"))
}
