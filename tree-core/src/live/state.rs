//! What a [`Live`] remembers, and the order of the steps in an `apply`.

use std::fmt;

use hashbrown::{DefaultHashBuilder, HashSet};

use super::compare::{Comparer, Side};
use super::digest::Digest;
use super::matching::match_sources;
use super::merge::Merge;
use super::reload::Reload;
use super::report::Report;
use super::source::{Source, TOP};
use crate::builder::Prefab;
use crate::error::{ErrorKind, Result};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::message;
use crate::path::AsPath;
use crate::tree::Tree;

/// Keeps one node of a tree in step with a prefab that changes, and keeps the game's state.
///
/// It remembers what the last [`apply`](Self::apply) built. It belongs to the node of its first
/// `apply`, and to that node's tree or a copy of it. The [module](super) has an example.
#[derive(Clone)]
pub struct Live<T> {
    pub(super) applied: Option<Applied<T>>,
    /// What the last `apply` has detached, each with the parent that it had.
    pub(super) detached: Vec<(NodeId, NodeId)>,
    pub(super) seed: DefaultHashBuilder,
}

#[derive(Clone)]
pub(super) struct Applied<T> {
    /// The value that the node had before the first `apply`.
    pub(super) start: T,
    /// Its values hold the game's ids.
    pub(super) source: Source<T>,
    /// `None` until it is needed, after a load.
    pub(super) digest: Option<Digest<T>>,
}

impl<T> Live<T> {
    /// Returns a `Live` that has built nothing yet.
    ///
    /// ```
    /// let level = tree_core::live::Live::<u32>::new();
    /// assert_eq!(level.node(), None);
    /// ```
    #[must_use]
    pub fn new() -> Self {
        Self { applied: None, detached: Vec::new(), seed: DefaultHashBuilder::default() }
    }

    /// Returns the node that it belongs to, or `None` before the first `apply` that succeeds.
    ///
    /// ```
    /// let (mut tree, mut live) = (tree_core::Tree::new(), tree_core::live::Live::new());
    /// live.apply(&mut tree, "root", &tree_core::scene!({ create(door = 1) })?)?;
    /// assert_eq!(live.node(), Some(tree.root()));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn node(&self) -> Option<NodeId> {
        self.applied.as_ref().map(|applied| applied.source.nodes[TOP].id)
    }

    /// Translates the ids in `value` that the prefab got from its builder in the last `apply` into
    /// the ids of the matching nodes in the game's tree.
    ///
    /// `apply` already translates the ids in node values. This is for ids that left the prefab in
    /// another way, as in a `gltf::Instance`. Call it after each `apply` that succeeds. Other ids
    /// stay as they are.
    ///
    /// ```
    /// use tree_core::{Builder, Tree, live::Live};
    ///
    /// let (mut tree, mut live, mut boss) = (Tree::<u32>::new(), Live::new(), None);
    /// live.apply(&mut tree, "root", |b: &mut Builder<u32>| {
    ///     boss = Some(b.create(100)?);
    ///     Ok(())
    /// })?;
    /// live.map_ids(&mut boss);
    /// assert_eq!(boss.map(|boss| tree[boss]), Some(100));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn map_ids(&self, value: &mut (impl MapIds + ?Sized)) {
        if let Some(applied) = &self.applied {
            value.map_ids(&mut |id| applied.source.game_id(id));
        }
    }

    /// Converts the values that it remembers. Pass it the function that you pass to [`Tree::map`].
    ///
    /// ```
    /// use tree_core::{Builder, Tree, live::Live};
    ///
    /// let (mut tree, mut live) = (Tree::<u8>::new(), Live::new());
    /// live.apply(&mut tree, "root", |b: &mut Builder<u8>| b.create(7).map(drop))?;
    /// let widen = |_, value| u32::from(value);
    /// let (mut tree, mut live) = (tree.map(widen), live.map(widen));
    /// let report = live.apply(&mut tree, "root", |b: &mut Builder<u32>| b.create(7).map(drop))?;
    /// assert!(report.is_empty());
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn map<U>(self, mut f: impl FnMut(NodeId, T) -> U) -> Live<U> {
        let applied = self.applied.map(|Applied { start, source, .. }| Applied {
            start: f(source.nodes[TOP].id, start),
            source: source.map(&mut f),
            digest: None,
        });
        Live { applied, detached: self.detached, seed: self.seed }
    }
}

impl<T: Merge + MapIds> Live<T> {
    /// Builds `prefab` again, and changes the node at `path` wherever the result differs from the
    /// last one. The first call adds what a mount would.
    ///
    /// It is all or nothing, values included. The [module](super) has an example.
    ///
    /// ```
    /// let (mut tree, mut live) = (tree_core::Tree::new(), tree_core::live::Live::new());
    /// live.apply(&mut tree, "root", &tree_core::scene!({ create(door = 1) })?)?;
    /// let door = tree.find("door")?;
    /// live.apply(&mut tree, "root", &tree_core::scene!({ create(door = 2) })?)?;
    /// assert_eq!(tree[door], 2);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - Those of [`Tree::find`], and the prefab's own.
    /// - [`DuplicateName`](ErrorKind::DuplicateName) if the game has taken the name of a new node.
    /// - [`Other`](ErrorKind::Other) if `path` leads to another node than in the first call, or if the game
    ///   has moved that node to where the reload would detach it.
    #[track_caller]
    #[expect(clippy::missing_panics_doc, reason = "`first` is filled where `applied` is not")]
    pub fn apply(
        &mut self,
        tree: &mut Tree<T>,
        path: impl AsPath,
        prefab: impl Prefab<T>,
    ) -> Result<Report> {
        let top = tree.settled().find(path)?;
        self.check_node(tree, top)?;
        let mut first = None;
        let Applied { start, source: old, digest: old_digest } = match &mut self.applied {
            Some(applied) => applied,
            None => first.insert(Applied::nothing_on(top, &tree[top])),
        };
        let old_digest = old_digest.get_or_insert_with(|| {
            let ids: HashSet<_> = (0..old.len()).map(|at| old.nodes[at].id).collect();
            Digest::of(old, &self.seed, |id| id == NodeId::NOWHERE || ids.contains(&id))
        });
        let mut new = Source::build(start.clone(), prefab)?;
        let digest = Digest::of(&mut new, &self.seed, Source::<T>::is_own);
        let matching = match_sources(Comparer::new(
            Side { source: old, digest: old_digest },
            Side { source: &new, digest: &digest },
        ));
        let start = start.clone();

        // This holds the old source until after the commit, because dropping a value may panic.
        let mut replaced = None;
        let edited = tree.edit(|editor| {
            for &(id, parent) in &self.detached {
                // A node that was restored and detached again has another parent.
                if editor.store().anchor(id).is_some_and(|anchor| anchor.parent == parent) {
                    editor.discard(id)?;
                }
            }
            let old =
                &self.applied.as_ref().or(first.as_ref()).expect("it is one of the two").source;
            let (report, to_rename) = Default::default();
            let mut reload =
                Reload { editor, old, new: &mut new, matching: &matching, report, to_rename };
            reload.place_nodes()?;
            reload.drop_nodes()?;
            reload.translate_ids(&digest);
            reload.merge_values(&digest);
            let report = reload.report;

            // No code of the user's runs from here to the commit.
            let store = editor.store();
            let parents =
                report.detached().iter().filter_map(|&id| Some((id, store.anchor(id)?.parent)));
            self.detached = parents.collect();
            replaced = self.applied.replace(Applied { start, source: new, digest: Some(digest) });
            Ok(report)
        });
        match edited {
            Ok(report) => Ok(report),
            Err(error) => Err(error.at_caller()),
        }
    }

    #[track_caller]
    fn check_node(&self, tree: &Tree<T>, top: NodeId) -> Result<()> {
        let Some(own) = self.node().filter(|&own| own != top) else { return Ok(()) };
        let why = match tree.store().key(own) {
            Ok(own) => format!(
                "it belongs to {}; give each node a `Live` of its own",
                message::node(tree.store(), own)
            ),
            Err(_) => format!(
                "it belongs to the node {own}, which is no longer in this tree; use a new `Live`"
            ),
        };
        Err(message::cannot(tree.store(), ErrorKind::Other, "apply this `Live` to", top.key, &why))
    }
}

impl<T: Clone> Applied<T> {
    /// Returns the state before the first `apply` to `top`: a source that builds nothing.
    fn nothing_on(top: NodeId, value: &T) -> Self {
        let source = Source::of(Source::scratch(value.clone()), |_| top);
        Self { start: value.clone(), source, digest: None }
    }
}

impl<T> Default for Live<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Live<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Live").field("node", &self.node()).finish_non_exhaustive()
    }
}
