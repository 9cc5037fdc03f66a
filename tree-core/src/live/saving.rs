//! Saving and loading a [`Live`]. The manual's page on saving describes the formats.
//!
//! A saved `Live` must open in every later release, so nothing here changes without a new version.

use hashbrown::HashSet;
use serde::de::{self, SeqAccess};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::{Claim, Format1, Live};
use crate::id::NodeId;
use crate::name::Name;
use crate::save::sources::{SourceNode, load_source};
use crate::save::versioned::{self, Versioned, next};
use crate::storage::{At, PerNode, TOP, own_id};

const VERSION: u32 = 2;

/// Version 1 has a `source`, and version 2 a `claim`.
#[derive(Deserialize)]
#[serde(rename = "Live", deny_unknown_fields)]
struct Saved<T> {
    /// First, so that a newer file is refused before its layout is read.
    #[serde(deserialize_with = "known_version", rename = "version")]
    _version: u32,
    source: Option<SavedSource<String, T>>,
    claim: Option<Claim>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Source", deny_unknown_fields)]
struct SavedSource<Text, Value> {
    start: Value,
    nodes: Vec<SavedNode<Text, Value>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
struct SavedNode<Text, Value> {
    id: Option<NodeId>,
    parent: Option<At>,
    name: Option<Text>,
    value: Value,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    versioned::check(u32::deserialize(deserializer)?, "`Live`", VERSION)
}

impl<'de, T: Deserialize<'de>> Versioned<'de> for Saved<T> {
    const NAME: &'static str = "Live";
    const WHAT: &'static str = "`Live`";
    const LATEST: u32 = VERSION;
    const FIELDS: &'static [&'static str] = &["version", "source", "claim"];

    fn in_order<A: SeqAccess<'de>>(version: u32, fields: &mut A) -> Result<Self, A::Error> {
        let (source, claim) = if version == 1 {
            (next(fields, "source")?, None)
        } else {
            (None, next(fields, "claim")?)
        };
        Ok(Self { _version: version, source, claim })
    }
}

/// Needs the feature `serde`. Save it together with its tree.
impl<T: Serialize> Serialize for Live<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = serializer.serialize_struct("Live", 2)?;
        // Until the tree has the source, only format 1 has room for it.
        if let Some(Format1 { source, ids, is_handed_over: false }) = self.format_1.as_deref() {
            let nodes = (TOP..).zip(&source.layout.nodes.0).map(|(at, node)| SavedNode {
                id: Some(ids[at as usize]).filter(|id| !id.is_nowhere()),
                parent: (at != TOP).then_some(node.parent),
                name: node.name.as_ref().map(Name::as_str),
                value: &source.content.values[at],
            });
            let source = SavedSource { start: &source.content.start, nodes: nodes.collect() };
            saved.serialize_field("version", &1_u32)?;
            saved.serialize_field("source", &Some(source))?;
        } else {
            saved.serialize_field("version", &VERSION)?;
            saved.serialize_field("claim", &self.claim)?;
        }
        saved.end()
    }
}

/// Needs the feature `serde`. Checks the file, and names the node that is wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Live<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Saved { source, claim, .. }, mut live) = (versioned::read(deserializer)?, Self::new());
        let broken = |why| de::Error::custom(format_args!("the saved `Live` is broken: {why}"));
        live.format_1 = source.map(load_format_1).transpose().map_err(broken)?;
        live.claim =
            live.format_1.as_ref().map(|it| Claim { node: it.ids[0], replaces: None }).or(claim);
        Ok(live)
    }
}

fn load_format_1<T>(
    SavedSource { start, nodes }: SavedSource<String, T>,
) -> Result<Box<Format1<T>>, String> {
    let (listed, mut seen): (Vec<_>, _) =
        (nodes.iter().map(|node| node.id).collect(), HashSet::new());
    if let Some(id) = listed.iter().flatten().find(|&&id| !seen.insert(id)) {
        return Err(format!("two of its nodes have the id {id}"));
    }
    if listed.first().is_none_or(Option::is_none) {
        return Err("node 0 must be there, with an id".to_owned());
    }
    let node = |SavedNode { parent, name, value, .. }| SourceNode {
        parent,
        name,
        value,
        prints: Vec::new(),
    };
    let (source, numbers) = load_source(None, start, nodes.into_iter().map(node).collect())?;
    let mut ids = PerNode::new(&source.layout, NodeId::NOWHERE);
    for (id, at) in listed.into_iter().zip(numbers) {
        ids[at] = id.unwrap_or(own_id(at).to_nowhere());
    }
    Ok(Box::new(Format1 { source, ids: ids.0.into(), is_handed_over: false }))
}
