//! What one reload has done.

use std::fmt;

use super::merge::Winner;
use crate::id::NodeId;
use crate::path::Path;
use crate::storage::{At, Layout, TOP};

/// How many nodes of each list are named when a report is printed.
const EXAMPLES: usize = 5;

/// What one [`Live::apply`](super::Live::apply) or [`Tree::reload`](crate::Tree::reload) has done,
/// or how an instance [differs](crate::Tree::overrides) from its template. It prints as a line for
/// each list that is not empty.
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
    pub(super) renamed: List<NodeId>,
    pub(super) skipped: List<Skipped>,
    /// Who has won the conflicts.
    pub(super) winner: Winner,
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
    /// The source has dropped this node, which the game has detached or given another parent, or
    /// which is below such a node. It is the game's own now.
    Delete(NodeId),
    /// The template has gained a node whose name this node of an instance has.
    NameTaken(NodeId),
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

    /// Returns the nodes that have another parent, or another place among their siblings. Among them
    /// are the nodes that moved up because their parent was deleted.
    #[must_use]
    pub fn moved(&self) -> &[NodeId] {
        &self.moved.items
    }

    /// Returns the nodes whose value has changed.
    #[must_use]
    pub fn updated(&self) -> &[NodeId] {
        &self.updated.items
    }

    /// Returns the nodes in which the game and the source have both changed a field. For a `Live`
    /// that field now has the source's value, and in an instance it has kept its own.
    #[must_use]
    pub fn conflicts(&self) -> &[NodeId] {
        &self.conflicts.items
    }

    /// Returns the nodes that have another name, because they moved up into a scope that had theirs.
    #[must_use]
    pub fn renamed(&self) -> &[NodeId] {
        &self.renamed.items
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
        *self == Self { winner: self.winner, ..Self::default() }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = [
            self.created.line("created"),
            self.deleted.line("deleted"),
            self.moved.line("moved"),
            self.renamed.line("renamed"),
            self.updated.line("updated"),
            self.conflicts.line(match self.winner {
                Winner::Source => "overwrote the game's change in",
                Winner::Game => "kept the instance's change in",
            }),
            self.skipped.line("skipped"),
        ];
        let lines: Vec<_> = lines.into_iter().flatten().collect();
        f.write_str(&if lines.is_empty() { "nothing changed".to_owned() } else { lines.join("\n") })
    }
}

/// Returns "`house.door`" or "an anonymous node in `house`", with paths that start at the top.
pub(super) fn describe(layout: &Layout, at: At) -> String {
    let path = |at| {
        let lineage = std::iter::successors(Some(at), |&it| Some(layout.nodes[it].owner));
        let names =
            lineage.map_while(|it| Some(layout.nodes[it].name.as_ref()?.as_str().to_owned()));
        let mut names: Vec<_> = names.collect();
        names.reverse();
        Path::from_root(names).starting_at(crate::path::Start::Here)
    };
    match &layout.nodes[at] {
        node if at == TOP || node.name.is_some() => format!("`{}`", path(at)),
        node if node.owner == TOP => "an anonymous node".to_owned(),
        node => format!("an anonymous node in `{}`", path(node.owner)),
    }
}
