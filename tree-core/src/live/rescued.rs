//! Keeps a node that a reload has moved up to safety in its place in the world.

use crate::editor::Editor;
use crate::id::NodeId;

/// The rescued nodes, each with the space of its old parent.
#[derive(Default)]
pub(super) struct Rescued(#[cfg(feature = "glam")] Vec<(NodeId, glam::DAffine3)>);

#[cfg(feature = "glam")]
impl Rescued {
    /// Notes a node that is about to be moved.
    pub(super) fn add<T>(&mut self, editor: &mut Editor<'_, T>, id: NodeId) {
        if let (Some(hooks), Some(parent)) = (editor.builder().spatial, editor.parent(id)) {
            self.0.push((id, (hooks.space_of)(editor.store(), parent.key)));
        }
    }

    /// Changes their transforms, and adds them to `written`. The reload must have merged its values,
    /// since those may move the new parents.
    pub(super) fn put_in_place<T: Clone>(
        mut self,
        editor: &mut Editor<'_, T>,
        written: &mut Vec<NodeId>,
    ) {
        let Some(hooks) = editor.builder().spatial else { return };
        self.0.sort_by_cached_key(|&(id, _)| editor.ancestors(id).count());
        for (id, old_space) in self.0 {
            let Some(parent) = editor.parent(id) else { continue };
            let mut value = editor[id].clone();
            (hooks.rebase)(editor.store(), (old_space, parent.key), &mut value);
            editor.store_mut().replace_value_unnoted(id.key, value);
            written.push(id);
        }
    }
}

#[cfg(not(feature = "glam"))]
#[expect(clippy::unused_self, reason = "no node has a transform")]
impl Rescued {
    pub(super) fn add<T>(&mut self, _: &mut Editor<'_, T>, _: NodeId) {}

    pub(super) fn put_in_place<T>(self, _: &mut Editor<'_, T>, _: &mut Vec<NodeId>) {}
}
