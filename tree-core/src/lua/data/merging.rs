//! How a [`Data`] follows a reload and a copy.

use std::hash::{Hash, Hasher};
use std::slice;

use super::value::{Atom, Content, Data, Oversize};
use crate::id::NodeId;
use crate::live::merge::{Merge, field, replace_whole};
use crate::live::parts::Parts;
use crate::live::printer::Printer;
use crate::map_ids::MapIds;

impl Data {
    fn merge_by_key(&mut self, old: &Self, new: &Self) -> bool {
        if !(self.is_table() && new.is_table()) || old == new {
            return replace_whole(self, old, new, Self::eq);
        }
        let dropped = old.entries().filter(|(key, _)| new.entry(key).is_none());
        let (mut is_conflict, before) = (false, self.clone());
        for (key, _) in new.entries().chain(dropped) {
            let nil = Self::NIL;
            let [old, new] = [old, new].map(|table| table.entry(key).unwrap_or(&nil));
            if old != new {
                let mut own = self.entry(key).cloned().unwrap_or(Self::NIL);
                is_conflict |= own.merge_by_key(old, new);
                self.put(slice::from_ref(key), own);
            }
        }
        // One side has shortened a list that the other has lengthened, which would leave a hole.
        if !self.is_list() && [&before, old, new].into_iter().all(Self::is_list) {
            *self = before;
            return replace_whole(self, old, new, Self::eq);
        }
        is_conflict
    }

    fn is_list(&self) -> bool {
        self.entries().zip(1..).all(|((key, _), at)| *key == Atom::Integer(at))
    }

    fn has_ids(&self) -> bool {
        let is_id = |atom: &Atom| matches!(atom, Atom::Reference(_) | Atom::Path(_));
        matches!(&self.0, Content::Atom(atom) if is_id(atom))
            || self.entries().any(|(key, value)| is_id(key) || value.has_ids())
    }
}

/// Tables merge key by key. A key that only the game has stays.
impl Merge for Data {
    fn is_same(&self, other: &Self) -> bool {
        self == other
    }

    fn merge(&mut self, old: &Self, new: &Self) -> bool {
        let mut merged = self.clone();
        let is_conflict = merged.merge_by_key(old, new);
        // Two that fit may not fit together, and a save could then not be loaded.
        if Oversize::check(merged.size(), 0).is_err() {
            return replace_whole(self, old, new, Self::eq);
        }
        *self = merged;
        is_conflict
    }

    fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
        self.hash(hasher);
    }

    fn __print(&self, printer: &mut Printer<'_>) {
        self.hash(printer);
    }

    fn __fields(&mut self, other: &Self, parts: &mut Parts<'_>) -> bool {
        for (key, theirs) in other.entries() {
            let Some(mut own) = self.entry(key).cloned() else { continue };
            field(parts, &format!("{key:?}"), &mut own, theirs);
            if self.entry(key) != Some(&own) {
                self.put(slice::from_ref(key), own);
            }
        }
        self.is_table() && other.is_table()
    }
}

impl MapIds for Atom {
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        match self {
            Self::Reference(id) => id.map_ids(map),
            Self::Path(path) => path.map_ids(map),
            _ => {}
        }
    }
}

impl MapIds for Data {
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        if let Content::Atom(atom) = &mut self.0 {
            atom.map_ids(map);
        } else if self.has_ids() {
            let mut mapped = Self::default();
            for (key, value) in self.entries() {
                let mut entry = (key.clone(), value.clone());
                entry.map_ids(map);
                mapped.put(&[entry.0], entry.1);
            }
            *self = mapped;
        }
    }
}
