//! Converts between the paths of a script, whose `root` is the node that it runs on, and the paths
//! that nodes store, which mean the same to everyone.

use std::iter::successors;

use super::frames::{Builder, Kind};
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::name::NameKey;
use crate::path::{Path, Start};
use crate::storage::Place;

impl<T> Builder<T> {
    /// Returns the node that `root` refers to, unless `anonymous` hides it.
    pub(crate) fn root_id(&self) -> Option<NodeId> {
        Some(self.store.id(self.origin().root?.key))
    }

    /// Returns the path from `root` to the node `key`, if there is one.
    pub(crate) fn path_to(&self, key: SlabKey) -> Option<Path> {
        let (root, mut names) = (self.origin().root?, Vec::new());
        let mut next = (key != root.key).then_some(key);
        while let Some(at) = next {
            names.push(self.store.name(at)?.as_str().to_owned());
            let scope = self.store.scope(at);
            next = if scope == root.scope { None } else { Some(scope.owner()?) };
        }
        names.reverse();
        Some(Path::from_root(names))
    }

    /// Makes a path that starts at `root` remember which node that is.
    pub(crate) fn path_to_store(&self, path: Path) -> Result<Path> {
        if path.start() != Start::Root {
            return Ok(path);
        }
        let at =
            self.frames.iter().rposition(|it| matches!(it.kind, Kind::Transaction | Kind::Edit));
        let (outer, root) = self.frames.split_at(at.unwrap_or_default());
        if outer.iter().any(|frame| frame.kind == Kind::Anonymous) {
            // Its names are about to be dropped, and could then lead to another node.
            let advice = "a prefab inside `anonymous` can store a path only to a node that exists";
            let id = self.find(&path).map_err(|error| error.with_advice(advice))?;
            return Ok(Path::default().starting_at(Start::Node(id)));
        }
        // An anonymous root shares its scope, but a path from its id leads only to nodes below it.
        let root = root[0].place;
        let first = path.names().next().and_then(|name| self.child(root, name));
        let is_beside = first.is_some_and(|first| !self.store.is_within(first.key, root.key));
        let key = root.scope.owner().filter(|_| is_beside).unwrap_or(root.key);
        Ok(path.starting_at(Start::Node(self.store.id(key))))
    }

    /// Returns the path from `root` that leads where the stored `path` does, if there is one.
    pub(crate) fn path_as_seen(&self, path: &Path) -> Option<Path> {
        let (Start::Node(start), mut names) = (path.start(), path.names()) else { return None };
        let (root, start) = (self.origin().root?, self.store.key(start).ok()?);
        let top = self.path_to(start).or_else(|| {
            let mut place = self.store.place(start);
            while place != root {
                place = self.child(place, names.next()?)?;
            }
            Some(Path::root())
        })?;
        names.try_fold(top, Path::join).ok()
    }

    /// Returns the stored `path` as it would have been stored from each named node on its way from the
    /// top of the tree. They all lead to the same place.
    pub(crate) fn spellings<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = Path> + 'a {
        let start = if let Start::Node(id) = path.start() { self.store.key(id).ok() } else { None };
        let first = start.map(|key| (key, path.names().collect::<Vec<_>>()));
        let up = successors(first.clone(), |(key, names)| {
            let name = self.store.name(*key)?.as_str();
            Some((self.store.scope(*key).owner()?, [&[name], &names[..]].concat()))
        });
        let down = successors(first, |(key, names)| {
            let (name, rest) = names.split_first()?;
            Some((self.child(self.store.place(*key), name)?.key, rest.to_vec()))
        });
        up.chain(down.skip(1)).map(|(key, names)| {
            let path = Path::from_root(names.into_iter().map(str::to_owned).collect());
            path.starting_at(Start::Node(self.store.id(key)))
        })
    }

    /// Like [`path_as_seen`](Self::path_as_seen), if `path` is among the spellings of the result. One
    /// that starts at an anonymous node may not be, and a table would not find its key again.
    pub(crate) fn key_as_seen(&self, path: &Path) -> Option<Path> {
        let seen = self.path_as_seen(path)?;
        let stored = self.path_to_store(seen.clone()).ok()?;
        self.spellings(&stored).any(|it| it == *path).then_some(seen)
    }

    fn child(&self, place: Place, name: &str) -> Option<Place> {
        self.store.find(place.scope, NameKey::new(name)?).map(Place::named)
    }
}
