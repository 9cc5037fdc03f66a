//! What one `apply` has done.

use std::fmt;

use crate::id::NodeId;

/// How many nodes of each list are named when a report is printed.
const EXAMPLES: usize = 5;

/// What one [`Live::apply`](super::Live::apply) has done. It prints as a line for each list that
/// is not empty, with paths that start at the `Live`'s node.
///
/// ```
/// use tree_core::{Builder, Tree, live::Live};
///
/// let (mut tree, mut live) = (Tree::<u32>::new(), Live::new());
/// let level = |hp| move |b: &mut Builder<u32>| b.create_named("boss", hp).map(drop);
/// live.apply(&mut tree, "root", level(100))?;
/// let report = live.apply(&mut tree, "root", level(200))?;
/// assert_eq!(report.updated(), [tree.find("boss")?]);
/// assert_eq!(report.to_string(), "updated 1: `boss`");
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub(super) created: List<NodeId>,
    pub(super) deleted: List<NodeId>,
    pub(super) moved: List<NodeId>,
    pub(super) updated: List<NodeId>,
    pub(super) conflicts: List<NodeId>,
    pub(super) detached: List<NodeId>,
    pub(super) skipped: List<Skipped>,
}

/// A change of the source that was not made, because of what the game had done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skipped {
    /// The source has added a subtree below this node, which the game has deleted or detached.
    CreateUnder(NodeId),
    /// The source has moved this node. But the game has moved or removed it, or its new parent is
    /// gone, or the move would make a cycle or bring a name that is taken.
    Move(NodeId),
    /// The source has changed the value of this node, which the game has deleted.
    Update(NodeId),
    /// The source has dropped this node, which the game has detached. It is the game's own now.
    Delete(NodeId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct List<I> {
    items: Vec<I>,
    /// Descriptions of the first items.
    examples: Vec<String>,
}

impl<I> Default for List<I> {
    fn default() -> Self {
        Self { items: Vec::new(), examples: Vec::new() }
    }
}

impl<I> List<I> {
    #[inline]
    pub(super) fn push(&mut self, item: I, describe: impl FnOnce() -> String) {
        self.items.push(item);
        if self.examples.len() < EXAMPLES {
            self.examples.push(describe());
        }
    }

    fn line(&self, title: &str) -> Option<String> {
        let (count, examples) = (self.items.len(), self.examples.join(", "));
        let rest = count - self.examples.len();
        let rest = if rest > 0 { format!(" and {rest} more") } else { String::new() };
        (count > 0).then(|| format!("{title} {count}: {examples}{rest}"))
    }
}

impl Report {
    /// Returns the new nodes, parents first.
    #[must_use]
    pub fn created(&self) -> &[NodeId] {
        &self.created.items
    }

    /// Returns the nodes that the source has dropped. Their ids are stale now.
    #[must_use]
    pub fn deleted(&self) -> &[NodeId] {
        &self.deleted.items
    }

    /// Returns the nodes that have another parent, or another place among their siblings.
    #[must_use]
    pub fn moved(&self) -> &[NodeId] {
        &self.moved.items
    }

    /// Returns the nodes whose value has changed.
    #[must_use]
    pub fn updated(&self) -> &[NodeId] {
        &self.updated.items
    }

    /// Returns the updated nodes in which the game had changed a field that the source has changed
    /// too. That field now has the source's value.
    #[must_use]
    pub fn conflicts(&self) -> &[NodeId] {
        &self.conflicts.items
    }

    /// Returns the tops of the subtrees that were detached because their parent was deleted.
    ///
    /// Put back those that you want to keep with
    /// [`Editor::restore_at`](crate::editor::Editor::restore_at). The next `apply` discards the rest.
    #[must_use]
    pub fn detached(&self) -> &[NodeId] {
        &self.detached.items
    }

    /// Returns the changes of the source that were not made.
    #[must_use]
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped.items
    }

    /// Returns whether all lists are empty.
    ///
    /// ```
    /// let (mut tree, mut live) = (tree_core::Tree::new(), tree_core::live::Live::new());
    /// let source = tree_core::scene!({ create(door = 1) })?;
    /// assert!(!live.apply(&mut tree, "root", &source)?.is_empty());
    /// assert!(live.apply(&mut tree, "root", &source)?.is_empty());
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = [
            self.created.line("created"),
            self.deleted.line("deleted"),
            self.moved.line("moved"),
            self.updated.line("updated"),
            self.conflicts.line("overwrote the game's change in"),
            self.detached.line("detached"),
            self.skipped.line("skipped"),
        ];
        let lines: Vec<_> = lines.into_iter().flatten().collect();
        f.write_str(&if lines.is_empty() { "nothing changed".to_owned() } else { lines.join("\n") })
    }
}
