//! The build of a source, which runs in a tree of its own.

use std::sync::OnceLock;

use crate::id::NodeId;

/// What becomes of the ids of such a build. A script may keep one, and so must learn its fate.
#[derive(Default)]
pub(crate) struct BuildApart(OnceLock<Vec<(NodeId, NodeId)>>);

impl BuildApart {
    /// Ends the build, unless it has ended. `ids` pairs its nodes with those of the game's tree.
    pub(crate) fn end(&self, ids: impl Iterator<Item = (NodeId, NodeId)>) {
        self.0.get_or_init(|| {
            let mut ids: Vec<_> = ids.collect();
            ids.sort_unstable();
            ids
        });
    }

    #[cfg(feature = "lua-host")]
    pub(crate) fn has_ended(&self) -> bool {
        self.0.get().is_some()
    }

    /// Returns the game's id for an id of the build, or a stale id if it has none.
    #[cfg(feature = "lua-host")]
    pub(crate) fn game_id(&self, id: NodeId) -> NodeId {
        let ids = self.0.get().map_or(&[][..], Vec::as_slice);
        ids.binary_search_by_key(&id, |pair| pair.0).map_or(id.to_nowhere(), |at| ids[at].1)
    }
}
