//! Saving and loading a [`Live`]. The manual's page on saving describes the format.
//!
//! A saved `Live` must open in every later release, so nothing here changes without a new version.

use hashbrown::HashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::source::{At, Source, TOP};
use super::state::{Applied, Live};
use crate::editor::Position;
use crate::error::Error;
use crate::id::NodeId;
use crate::name::Name;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Live", deny_unknown_fields)]
struct Saved<Text, Value> {
    /// First, so that a newer file is refused before its layout is read.
    #[serde(deserialize_with = "known_version")]
    version: u32,
    source: Option<SavedSource<Text, Value>>,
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
    crate::save::known_version(deserializer, "`Live`", VERSION)
}

/// Needs the feature `serde`. Save it together with its tree.
impl<T: Serialize> Serialize for Live<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let source = self.applied.as_ref().map(|Applied { start, source, .. }| {
            let nodes = (0..source.len()).map(|at| SavedNode {
                id: Some(source.nodes[at].id).filter(|&id| id != NodeId::NOWHERE),
                parent: (at != TOP).then_some(source.nodes[at].parent),
                name: source.name(at).map(Name::as_str),
                value: source.value(at),
            });
            SavedSource { start, nodes: nodes.collect() }
        });
        Saved { version: VERSION, source }.serialize(serializer)
    }
}

/// Needs the feature `serde`. Checks the file, and names the node that is wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Live<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let applied = Saved::deserialize(deserializer)?.source.map(load).transpose();
        let broken = |why| de::Error::custom(format_args!("the saved `Live` is broken: {why}"));
        Ok(Self { applied: applied.map_err(broken)?, ..Self::new() })
    }
}

fn load<T>(SavedSource { start, nodes }: SavedSource<String, T>) -> Result<Applied<T>, String> {
    let (ids, mut seen): (Vec<_>, _) = (nodes.iter().map(|node| node.id).collect(), HashSet::new());
    if let Some(id) = ids.iter().flatten().find(|&id| !seen.insert(id)) {
        return Err(format!("two of its nodes have the id {id}"));
    }
    let mut nodes = nodes.into_iter();
    let top = nodes.next().filter(|it| it.id.is_some() && it.parent.is_none() && it.name.is_none());
    let mut tree =
        Source::scratch(top.ok_or("node 0 must have an id, and no parent or name")?.value);
    let mut created = vec![tree.root()];
    let loaded = tree.edit(|editor| {
        nodes.try_for_each(|SavedNode { parent, name, value, .. }| {
            let parent = parent.and_then(|parent| created.get(parent as usize));
            let parent = *parent.ok_or_else(|| Error::other("its parent is no node before it"))?;
            created.push(match name {
                Some(name) => editor.create_named(Position::LastIn(parent), name, value)?,
                None => editor.create(Position::LastIn(parent), value)?,
            });
            Ok(())
        })
    });
    loaded.map_err(|error| format!("node {}: {}", created.len(), error.reason()))?;
    // A new tree hands out its keys in order.
    let source = Source::of(tree, |id| ids[id.key.index()].unwrap_or(NodeId::NOWHERE));
    Ok(Applied { start, source, digest: None })
}
