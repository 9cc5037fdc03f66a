//! What a skinned mesh keeps of its vertices.

use std::sync::Arc;

use crate::spatial::Aabb;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct JointBoxes {
    /// For each joint that moves a vertex, in order, the box around the vertices that it moves.
    #[cfg_attr(feature = "serde", serde(with = "shared_list"))]
    pub(super) boxes: Arc<[(u16, Aabb)]>,
    /// By how much the weights of one vertex differ from a sum of 1, at most.
    pub(super) weight_error: f32,
}

/// `serde` handles an `Arc` only with a feature, which would change it for every other crate too.
#[cfg(feature = "serde")]
pub(super) mod shared_list {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Arc;

    pub(crate) fn serialize<S: Serializer>(
        list: &[impl Serialize],
        to: S,
    ) -> Result<S::Ok, S::Error> {
        list.serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>, X: Deserialize<'de>>(
        from: D,
    ) -> Result<Arc<[X]>, D::Error> {
        Vec::deserialize(from).map(Arc::from)
    }
}
