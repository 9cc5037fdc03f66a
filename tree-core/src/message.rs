//! How errors speak of nodes and scopes, and the errors that more than one layer gives.

use crate::error::{Error, ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::path::Path;
use crate::storage::{Absence, Refusal, Scope, Store};

/// Returns the absolute path of the node that owns `scope`.
pub(crate) fn path_of<T>(store: &Store<T>, scope: Scope) -> Path {
    let names = store.owners(scope).filter_map(|owner| store.name(owner));
    let mut names: Vec<_> = names.map(|name| name.as_str().to_owned()).collect();
    names.reverse();
    Path::from_root(names)
}

/// Returns text such as "under `root.hero`".
pub(crate) fn scope<T>(store: &Store<T>, scope: Scope) -> String {
    let path = path_of(store, scope);
    match scope.owner() {
        Some(_) => format!("under `{path}`"),
        None => format!("in the `anonymous` block under `{path}`"),
    }
}

/// Returns text such as "`root.hero`" or "the anonymous node #7v0 under `root.hero`".
pub(crate) fn node<T>(store: &Store<T>, key: SlabKey) -> String {
    let inner = store.place(key).scope;
    if inner == Scope::of(key) {
        format!("`{}`", path_of(store, inner))
    } else {
        format!("the anonymous node {:?} {}", store.id(key), scope(store, inner))
    }
}

/// Returns an error such as "cannot delete `root.hero`: it is open".
#[cold]
#[track_caller]
pub(crate) fn cannot<T>(
    store: &Store<T>,
    kind: ErrorKind,
    verb: &str,
    key: SlabKey,
    why: &str,
) -> Error {
    Error::new(kind, format!("cannot {verb} {}: {why}", node(store, key)))
}

#[cold]
#[track_caller]
pub(crate) fn cycle<T>(store: &Store<T>, key: SlabKey, parent: SlabKey) -> Error {
    let why = if key == parent {
        "it cannot be its own parent".to_owned()
    } else {
        format!("{} is inside it", node(store, parent))
    };
    cannot(store, ErrorKind::Cycle, "move", key, &why)
}

#[cold]
#[track_caller]
pub(crate) fn absent(id: NodeId, absence: Absence) -> Error {
    match absence {
        Absence::Stale => {
            let message = format!("the id {id:?} is stale: its node is no longer in this tree");
            Error::new(ErrorKind::StaleId, message)
        }
        Absence::Detached => Error::new(
            ErrorKind::NotFound,
            format!("the node {id:?} is detached; restore it first"),
        ),
    }
}

/// Fails if a node is in `keys` twice, since its value cannot be lent twice.
#[inline]
#[track_caller]
pub(crate) fn unless_repeated<T>(store: &Store<T>, keys: &[SlabKey], why: &str) -> Result<()> {
    match (1..keys.len()).find(|&at| keys[..at].contains(&keys[at])) {
        Some(at) => Err(cannot(store, ErrorKind::Locked, "lend the value of", keys[at], why)),
        None => Ok(()),
    }
}

/// Turns the store's refusal of a change in the scope `into` into an error.
#[inline]
#[track_caller]
pub(crate) fn unless_refused<T, R>(
    store: &Store<T>,
    into: Scope,
    answer: Result<R, Refusal>,
) -> Result<R> {
    match answer {
        Ok(result) => Ok(result),
        Err(refusal) => Err(refused(store, into, refusal)),
    }
}

#[cold]
#[track_caller]
fn refused<T>(store: &Store<T>, into: Scope, refusal: Refusal) -> Error {
    match refusal {
        Refusal::Duplicate(name) => {
            let message =
                format!("there is already a node `{}` {}", name.as_str(), scope(store, into));
            Error::new(ErrorKind::DuplicateName, message)
        }
        Refusal::Full => {
            Error::new(ErrorKind::Limit, format!("a tree holds at most {} nodes", SlabKey::LIMIT))
        }
    }
}
