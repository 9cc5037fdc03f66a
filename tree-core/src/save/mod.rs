//! Saving and loading through `serde`. The manual's page on saving describes the format.
//!
//! A saved tree must open in every later release, so nothing here changes without a new version.

mod load;
mod node;
mod parts;
pub(crate) mod sources;
pub(crate) mod versioned;

use serde::de::{self, SeqAccess};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::node::SavedNode;
use self::sources::{SavedLink, SavedSource};
use self::versioned::{Versioned, next};
use crate::id::{NodeId, SlabKey};
use crate::name::Name;
use crate::storage::{Anchor, Store, Vacancies};
use crate::tree::Tree;

const VERSION: u32 = 2;

/// Version 1 ends after `retired`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
struct Saved<Nodes, Source, Link> {
    /// First, so that a newer file is refused before its layout is read.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    nodes: Nodes,
    vacant: Vec<NodeId>,
    retired: Vec<u32>,
    #[serde(default)]
    reserved: Vec<NodeId>,
    #[serde(default)]
    first_generation: u32,
    #[serde(default)]
    detached: Vec<Detached>,
    #[serde(default = "Vec::new")]
    sources: Vec<Source>,
    #[serde(default = "Vec::new")]
    links: Vec<Link>,
}

type Loaded<T> = Saved<Vec<SavedNode<String, T>>, SavedSource<String, T>, SavedLink<Vec<NodeId>>>;

/// The top of a detached subtree, and where it was.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Detached {
    id: NodeId,
    parent: NodeId,
    previous: Option<NodeId>,
    next: Option<NodeId>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    versioned::check(u32::deserialize(deserializer)?, "tree", VERSION)
}

impl<'de, T: Deserialize<'de>> Versioned<'de> for Loaded<T> {
    const NAME: &'static str = "Tree";
    const WHAT: &'static str = "tree";
    const LATEST: u32 = VERSION;
    const FIELDS: &'static [&'static str] = &[
        "version",
        "nodes",
        "vacant",
        "retired",
        "reserved",
        "first_generation",
        "detached",
        "sources",
        "links",
    ];

    fn in_order<A: SeqAccess<'de>>(version: u32, it: &mut A) -> Result<Self, A::Error> {
        let (nodes, vacant, retired) =
            (next(it, "nodes")?, next(it, "vacant")?, next(it, "retired")?);
        let (reserved, first_generation, detached, sources, links) = if version == 1 {
            Default::default()
        } else {
            (
                next(it, "reserved")?,
                next(it, "first_generation")?,
                next(it, "detached")?,
                next(it, "sources")?,
                next(it, "links")?,
            )
        };
        Ok(Self {
            version,
            nodes,
            vacant,
            retired,
            reserved,
            first_generation,
            detached,
            sources,
            links,
        })
    }
}

/// The nodes under the root and then those of each detached subtree, depth first.
struct Listing<'a, T>(&'a Store<T>);

impl<T: Serialize> Serialize for Listing<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = self.0;
        let detached = || store.detached().flat_map(|top| store.with_depths(top.key));
        let mut list = serializer.serialize_seq(Some(store.len() + detached().count()))?;
        for (_, key) in store.with_depths(SlabKey::ROOT).chain(detached()) {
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

/// Needs the feature `serde`. Writes a flat, versioned list that keeps ids, detached nodes and links.
impl<T: Serialize> Serialize for Tree<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = self.store();
        let Vacancies { vacant, reserved, retired, first_generation } = store.vacancies();
        let retired = retired.into_iter().map(SlabKey::number).collect();
        let detached = store.detached().filter_map(|id| {
            let Anchor { parent, prev: previous, next } = store.anchor(id)?;
            Some(Detached { id, parent, previous, next })
        });
        let (nodes, detached, (sources, links)) =
            (Listing(store), detached.collect(), sources::list(store));
        Saved {
            version: VERSION,
            nodes,
            vacant,
            retired,
            reserved,
            first_generation,
            detached,
            sources,
            links,
        }
        .serialize(serializer)
    }
}

/// Needs the feature `serde`. Checks every rule of a tree, and names the node that breaks one.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tree<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let loaded = load::tree(versioned::read(deserializer)?);
        loaded.map_err(|why| de::Error::custom(format_args!("the saved tree is broken: {why}")))
    }
}
