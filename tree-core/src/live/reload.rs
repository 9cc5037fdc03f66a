//! The state of one link's reload, which its steps share.

use std::borrow::Cow;
use std::sync::Arc;

use super::matching::Matching;
use super::merge::{Merge, Winner};
use super::plan::Plan;
use super::report::{Report, describe};
use super::rescued::Rescued;
use crate::editor::Editor;
use crate::id::NodeId;
use crate::message;
use crate::storage::{At, Layout, Link, LinkKind, PerNode, TOP};

pub(super) struct Reload<'a, 'tree, T: Merge> {
    pub(super) editor: &'a mut Editor<'tree, T>,
    pub(super) plan: &'a Plan<'a, T>,
    pub(super) report: &'a mut Report,
    /// The nodes whose value has been replaced.
    pub(super) written: &'a mut Vec<NodeId>,
    pub(super) rescued: &'a mut Rescued,
    /// The link to the old source.
    pub(super) link: &'a Link,
    /// The plan's matching, with the pairs that hold only in this link.
    pub(super) matching: Cow<'a, Matching>,
    /// The nodes of the new source that have a match only in this link.
    pub(super) adopted: Vec<At>,
    /// The tree's node for each node of the new source.
    pub(super) new_ids: Arc<[NodeId]>,
}

impl<T: Merge> Reload<'_, '_, T> {
    #[inline]
    pub(super) fn old_id(&self, at: At) -> NodeId {
        self.link.ids[at as usize]
    }

    #[inline]
    pub(super) fn new_id(&self, at: At) -> NodeId {
        self.new_ids[at as usize]
    }

    pub(super) fn winner(&self) -> Winner {
        if matches!(self.link.kind, LinkKind::Live(_)) { Winner::Source } else { Winner::Game }
    }

    /// Returns how the report speaks of the node `at` of `layout`.
    pub(super) fn describe(editor: &Editor<'_, T>, link: &Link, layout: &Layout, at: At) -> String {
        let instance = || message::node(editor.store(), link.ids[TOP as usize].key);
        match link.kind {
            LinkKind::Live(_) => describe(layout, at),
            _ if at == TOP => instance(),
            _ => format!("{} of {}", describe(layout, at), instance()),
        }
    }

    /// Returns, for each node of the old source, whether the new one has dropped it and the game
    /// holds it. The game holds a node that it has given another parent, with all that is below it.
    pub(super) fn held_by_game(&self) -> PerNode<bool> {
        let old = &self.plan.old.layout;
        let mut is_held = PerNode::new(old, false);
        for at in (1..old.len()).filter(|&at| self.matching.old[at].is_none()) {
            let parent = old.nodes[at].parent;
            let is_in_place = self.editor.parent(self.old_id(at)) == Some(self.old_id(parent));
            is_held[at] = is_held[parent] || !is_in_place;
        }
        is_held
    }
}

/// Adds an entry to one of the report's lists. The arguments are the list, the item, the source that
/// has the node, its number there, and a word for what was skipped.
macro_rules! report {
    ($reload:ident.$list:ident, $item:expr, $source:ident[$at:expr] $(, $doing:literal)?) => {{
        let item = $item;
        let $crate::live::reload::Reload { editor, report, link, plan, .. } = &mut *$reload;
        report.$list.push(item, || {
            let node = $crate::live::reload::Reload::describe(editor, link, &plan.$source.layout, $at);
            String::from(concat!($($doing, " ",)? "")) + &node
        });
    }};
}
pub(super) use report;
