//! Ids and paths, so that a node's value can refer to other nodes and still be saved.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::id::NodeId;
use crate::path::Path;

/// Two numbers, the slot and the stamp. One of 64 bits would be rounded by some readers of JSON.
impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.slot.number(), self.stamp).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (slot, stamp) = <(u32, u32)>::deserialize(deserializer)?;
        Ok(Self::from_bits(u64::from(stamp) << 32 | u64::from(slot)))
    }
}

/// The path's text.
impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_string())
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let path = String::deserialize(deserializer)?.parse::<Self>();
        path.map_err(|error| de::Error::custom(error.reason()))
    }
}
