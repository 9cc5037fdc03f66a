//! What a tree keeps between its spatial updates. The module `spatial` does the work.

use std::collections::BTreeMap;

use crate::id::NodeId;
use crate::storage::KeySet;

#[derive(Clone, Default)]
pub(crate) struct SpatialState {
    /// The nodes whose world transform was recomputed since `update_spatial` last ended.
    pub(crate) recomputed: KeySet,
    /// What `recomputed` held when `update_spatial` last ended.
    pub(crate) moved: Vec<NodeId>,
    /// Whether all subtree bounds are right, apart from the changes that have been noted.
    pub(crate) has_bounds: bool,
    /// For some nodes with many children, how far those children reach.
    pub(crate) extents: BTreeMap<NodeId, Extent>,
    /// A set that is kept only to reuse its memory.
    pub(crate) scratch: KeySet,
}

impl SpatialState {
    pub(crate) fn shrink_to_fit(&mut self) {
        self.recomputed.shrink_to_fit();
        self.moved.shrink_to_fit();
        self.extents.clear();
        self.scratch = KeySet::default();
    }
}

/// For each of the six sides of a box: how far the children reach, and the child that reaches that
/// far. While those six children do not move inwards, the other children need not be read.
pub(crate) type Extent = [(f32, Option<NodeId>); 6];
