//! Ids and paths, so that a node's value can refer to other nodes and still be saved.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::id::NodeId;
use crate::path::Path;

/// Text such as `#3v1`, which can be a map's key in JSON. In a binary format, the two numbers.
impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.key.number(), self.generation).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // This uses `deserialize_any`, because inside an untagged enum `serde` reports even a
            // binary format as readable.
            deserializer.deserialize_any(IdVisitor)
        } else {
            deserializer.deserialize_tuple(2, IdVisitor)
        }
    }
}

struct IdVisitor;

impl<'de> de::Visitor<'de> for IdVisitor {
    type Value = NodeId;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the id of a node, such as \"#3v1\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<NodeId, E> {
        NodeId::parse(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, halves: A) -> Result<NodeId, A::Error> {
        let (key, generation): (u32, u32) =
            Deserialize::deserialize(de::value::SeqAccessDeserializer::new(halves))?;
        Ok(NodeId { key: key.into(), generation })
    }
}

/// The path's text.
impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.exact_text())
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?.parse::<Self>();
        path.map_err(|error| de::Error::custom(error.message()))
    }
}
