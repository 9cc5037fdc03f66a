//! Checks that a real tree has the names that a shape requires.

use std::collections::{BTreeSet, HashSet};

use super::table::Table;
use super::walk::Cursor;
use crate::error::{Error, ErrorKind, Result};
use crate::hint::Hint;
use crate::message;
use crate::name::{Name, NameKey};
use crate::path::Path;
use crate::storage::{Scope, Store};

/// How many missing nodes one message lists.
const MAX_LISTED: usize = 100;

/// An entry, with the times of the mounts that lead to its table, outermost first.
#[derive(Clone)]
struct Claim {
    cursor: Cursor,
    mounted: Vec<u32>,
    /// Whether each of those mounts is made on every run.
    is_certain: bool,
}

impl Claim {
    /// Converts `time`, which is a verb's position in this entry's table, into a form that can be
    /// compared with times from other tables.
    fn time(&self, time: u32) -> Option<Vec<u32>> {
        (time > 0).then(|| [&self.mounted[..], &[time]].concat())
    }

    fn at(&self, index: usize) -> Self {
        Self { cursor: self.cursor.at(index), ..self.clone() }
    }
}

/// Fails unless `top` has every name that `table` requires. `shape` is the name of that table.
#[track_caller]
pub(super) fn check<T>(
    store: &Store<T>,
    top: Scope,
    table: &'static Table,
    shape: &str,
) -> Result<()> {
    let (mut listed, mut count) = (Vec::new(), 0);
    let claim = Claim { cursor: Cursor::top(table), mounted: Vec::new(), is_certain: true };
    // Each pending scope carries the last time at which its node may have been removed.
    let mut pending = vec![(top, vec![claim], None)];
    while let Some((scope, claims, removed)) = pending.pop() {
        let claims = with_mounts(claims);
        let cleared =
            claims.iter().map(|it| it.time(it.cursor.entry().cleared)).fold(removed, Option::max);
        let names = claims.iter().flat_map(|it| it.cursor.entry().names).map(|(_, name, _)| *name);
        let mut names: BTreeSet<_> = names.collect();
        let computed: Vec<_> =
            claims.iter().filter_map(|it| Some(it.at(it.cursor.entry().computed?))).collect();
        if computed.iter().any(|claim| claim.is_certain) {
            names.extend(store.members(scope).filter_map(|key| store.name(key)).map(Name::as_str));
        }
        let first_child = pending.len();
        for name in names {
            let inner = claims.iter().filter_map(|it| Some(it.at(it.cursor.entry().find(name)?)));
            let inner: Vec<_> = inner.chain(computed.iter().cloned()).collect();
            let removed = inner
                .iter()
                .map(|it| it.time(it.cursor.entry().removed))
                .fold(cleared.clone(), Option::max);
            let is_required =
                |it: &Claim| it.is_certain && it.time(it.cursor.entry().required) > removed;
            match NameKey::new(name).and_then(|key| store.find(scope, key)) {
                Some(key) => pending.push((Scope::of(key), inner, removed)),
                None if inner.iter().any(is_required) => {
                    count += 1;
                    listed.extend((count <= MAX_LISTED).then(|| missing(store, scope, name)));
                }
                None => {}
            }
        }
        pending[first_child..].reverse();
    }
    let more = if count > MAX_LISTED {
        format!("\n  and {} more", count - MAX_LISTED)
    } else {
        String::new()
    };
    let message = match count {
        0 => return Ok(()),
        1 => format!("the shape `{shape}` is not met: {}", listed[0]),
        _ => format!("the shape `{shape}` is not met:\n  {}{more}", listed.join("\n  ")),
    };
    Err(Error::new(ErrorKind::NotFound, message))
}

fn missing<T>(store: &Store<T>, scope: Scope, name: &str) -> String {
    let (path, root) = (Path::from_root(vec![name.to_owned()]), Some(Scope::ROOT));
    let hint = Hint::gather(store, path, (&[scope], root), false);
    format!("no node `{name}` {}{hint}", message::scope(store, scope))
}

/// Adds the top entry of each table that is mounted on one of the claims. If a table is mounted
/// twice, the later mount counts.
fn with_mounts(mut pending: Vec<Claim>) -> Vec<Claim> {
    let (mut claims, mut seen) = (Vec::new(), HashSet::new());
    while let Some(claim) = pending.pop() {
        if !seen.insert((claim.cursor.key(), claim.is_certain)) {
            continue;
        }
        pending.extend(claim.cursor.entry().mounts.iter().filter_map(|mount| {
            let (cursor, mounted) = (Cursor::top(mount.table?), claim.time(mount.time)?);
            Some(Claim { cursor, mounted, is_certain: claim.is_certain && mount.is_certain })
        }));
        claims.push(claim);
    }
    claims
}
