//! Saving and loading through `serde`. The manual's page on saving describes the format.
//!
//! A saved tree must open in every later release, so nothing here changes without a new version.

mod load;
mod node;
mod parts;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeSeq};

use self::node::SavedNode;
use crate::id::{NodeId, SlabKey};
use crate::name::Name;
use crate::storage::{Preorder, Store};
use crate::tree::Tree;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
struct Saved<Nodes> {
    /// First, so that a newer file is refused before its layout is read.
    #[serde(deserialize_with = "known_tree_version")]
    version: u32,
    nodes: Nodes,
    vacant: Vec<NodeId>,
    retired: Vec<u32>,
}

fn known_tree_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    known_version(deserializer, "tree", VERSION)
}

/// Reads the format version of a saved `what`, and refuses one that is after `latest`.
pub(crate) fn known_version<'de, D: Deserializer<'de>>(
    deserializer: D,
    what: &str,
    latest: u32,
) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        0 => Err(de::Error::custom(format_args!(
            "this is not a saved {what}: there is no format version 0"
        ))),
        newer if newer > latest => Err(de::Error::custom(format_args!(
            "the {what} was saved in format version {newer}, and this release reads up to version \
             {latest}; update `tree-core`"
        ))),
        version => Ok(version),
    }
}

/// The nodes of a store, depth first.
struct Listing<'a, T>(&'a Store<T>);

impl<T: Serialize> Serialize for Listing<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (store, mut walk) = (self.0, Preorder::new(SlabKey::ROOT));
        let mut list = serializer.serialize_seq(Some(store.len()))?;
        while let Some(key) = walk.next(store) {
            list.serialize_element(&SavedNode {
                id: store.id(key),
                parent: store.parent(key).map(|parent| store.id(parent)),
                name: store.name(key).map(Name::as_str),
                value: store.value(key),
            })?;
        }
        list.end()
    }
}

/// Needs the feature `serde`. Writes a flat, versioned list that keeps ids. Detached nodes are left out.
impl<T: Serialize> Serialize for Tree<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let vacancies = self.store().vacancies();
        let retired = vacancies.retired.into_iter().map(SlabKey::number).collect();
        let nodes = Listing(self.store());
        Saved { version: VERSION, nodes, vacant: vacancies.vacant, retired }.serialize(serializer)
    }
}

/// Needs the feature `serde`. Checks every rule of a tree, and names the node that breaks one.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tree<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let loaded = load::tree(Saved::deserialize(deserializer)?);
        loaded.map_err(|why| de::Error::custom(format_args!("the saved tree is broken: {why}")))
    }
}
