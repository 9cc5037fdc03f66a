//! A [`Live`]: the handle for one node that follows a prefab.

use std::fmt;
use std::sync::Arc;

use super::build::{BuilderIds, build, replace_game_ids};
use super::merge::Merge;
use super::report::Report;
use super::template::follows_already;
use super::update::Update;
use crate::builder::{Builder, Prefab};
use crate::editor::Editor;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::message;
use crate::path::AsPath;
use crate::storage::{Link, LinkKind, Source, Store};
use crate::tree::Tree;

/// Keeps one node of a tree in step with a prefab that changes, and keeps the game's state.
///
/// It belongs to the node of its first [`apply`](Self::apply), and to that node's tree or a copy of
/// it. The tree remembers what the last `apply` built, so a rollback, an undo, a clone and a save
/// all carry that. The [module](super) has an example.
#[derive(Clone)]
pub struct Live<T> {
    pub(super) claim: Option<Claim>,
    pub(super) format_1: Option<Box<Format1<T>>>,
    /// The ids that the prefab had in the last `apply`, and the ids of the same nodes in the tree.
    last: (BuilderIds, Arc<[NodeId]>),
}

/// Which link is this `Live`'s.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(super) struct Claim {
    pub(super) node: NodeId,
    /// The number of the `Live` that the node had before this one. This one has the next.
    pub(super) replaces: Option<u32>,
}

impl Claim {
    fn number(self) -> u32 {
        self.replaces.map_or(0, |other| other.wrapping_add(1))
    }
}

/// The source of a `Live` that was saved in format 1, whose tree has no link.
#[derive(Clone)]
pub(super) struct Format1<T> {
    /// Its values hold the game's ids.
    pub(super) source: Source<T>,
    pub(super) ids: Arc<[NodeId]>,
    /// It is kept even then, for a copy of the tree that was made before.
    pub(super) is_handed_over: bool,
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
        Self { claim: None, format_1: None, last: Default::default() }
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
        self.claim.map(|claim| claim.node)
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
        let (builder_ids, ids) = &self.last;
        value.map_ids(&mut |id| Link::game_id(ids, builder_ids.own_id(id)));
    }

    /// Returns the `Live` for a tree that [`Tree::map`] has converted. Pass it the same function, which
    /// converts the source of a `Live` that was saved in format 1.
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
        let format_1 = self.format_1.map(|old| {
            let Format1 { source, ids, is_handed_over } = *old;
            let source = source.map(|at, value| f(ids[at as usize], value));
            Box::new(Format1 { source, ids, is_handed_over })
        });
        Live { claim: self.claim, format_1, last: self.last }
    }
}

impl<T: Merge + MapIds> Live<T> {
    /// Builds `prefab` again, and changes the node at `path` wherever the result differs from the
    /// last one. The first call adds what a mount would.
    ///
    /// It is all or nothing. The [module](super) has an example.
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
    /// - [`Other`](ErrorKind::Other) if `path` leads to another node than in the first call, or to an
    ///   instance of a template, or if a newer `Live` has taken the node over.
    #[track_caller]
    pub fn apply(
        &mut self,
        tree: &mut Tree<T>,
        path: impl AsPath,
        prefab: impl Prefab<T>,
    ) -> Result<Report> {
        let top = tree.settled().find(path)?;
        self.check_node(tree, top)?;
        self.hand_over(tree.store_mut(), top)?;
        let (claim, link) = self.find_link(tree.store(), top)?;
        let start = match &link {
            Some(link) => &tree.store().sources().content(&link.layout).start,
            None => &tree[top],
        };
        let (new, builder_ids, unsettled) = build(None, start.clone(), prefab)?;

        let (layout, mut new) = (Arc::clone(&new.layout), Some(new));
        let applied = tree.edit(|editor| {
            let link = link.map_or_else(|| link_to_nothing(editor, claim), Ok)?;
            let (mut update, links) = (Update::default(), [link]);
            let has_changed = editor.with_source(&links[0].layout, |editor, old| {
                new.as_ref()
                    .map_or(Ok(false), |new| update.run(editor, &links, (old, new), &layout))
            })?;

            // No code of the user's runs from here to the commit.
            let store = editor.store_mut();
            new.take_if(|_| has_changed).into_iter().for_each(|new| store.sources_mut().keep(new));
            let ids = store.source_link(top.key).map(|link| Arc::clone(&link.ids));
            (self.claim, self.last) = (Some(claim), (builder_ids, ids.unwrap_or_default()));
            unsettled.hand_over(&self.last.0, &self.last.1);
            Ok(update.finish(editor))
        });
        tree.store_mut().sources_mut().tidy();
        match applied {
            Ok(report) => Ok(report),
            Err(error) => Err(error.at_caller()),
        }
    }

    /// Gives the tree the source that was saved in format 1, unless the node has a link.
    #[track_caller]
    fn hand_over(&mut self, store: &mut Store<T>, top: NodeId) -> Result<()> {
        let Some(old) = self.format_1.as_mut().filter(|_| store.source_link(top.key).is_none())
        else {
            return Ok(());
        };
        let mut source = old.source.clone();
        replace_game_ids(&mut source, &old.ids);
        let (layout, ids) = (Arc::clone(&source.layout), Arc::clone(&old.ids));
        if let Err(why) = store.load_source_link(Link { layout, ids, kind: LinkKind::Live(0) }) {
            let why =
                format!("it does not fit this tree: {why}; clear the node and use a new `Live`");
            return Err(cannot_apply(store, top, &why));
        }
        old.is_handed_over = true;
        store.sources_mut().keep(source);
        Ok(())
    }

    /// Returns this `Live`'s claim on `top`, and its link unless it is to start afresh there.
    #[track_caller]
    fn find_link(&self, store: &Store<T>, top: NodeId) -> Result<(Claim, Option<Link>)> {
        let Some(link) = store.source_link(top.key) else {
            return Ok((self.claim.unwrap_or(Claim { node: top, replaces: None }), None));
        };
        let LinkKind::Live(number) = link.kind else {
            return Err(follows_already(store, "apply a `Live` to", top.key, link));
        };
        match self.claim.unwrap_or(Claim { node: top, replaces: Some(number) }) {
            claim if claim.number() == number => Ok((claim, Some(link.clone()))),
            claim if claim.replaces == Some(number) => Ok((claim, None)),
            _ => Err(cannot_apply(
                store,
                top,
                "another `Live` has taken it over; give each a node of its own",
            )),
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
        Err(cannot_apply(tree.store(), top, &why))
    }
}

#[track_caller]
fn cannot_apply<T>(store: &Store<T>, top: NodeId, why: &str) -> Error {
    message::cannot(store, ErrorKind::Other, "apply this `Live` to", top.key, why)
}

/// Links the claimed node to a source that builds nothing, which is the state before a first `apply`.
fn link_to_nothing<T: Merge + MapIds>(editor: &mut Editor<'_, T>, claim: Claim) -> Result<Link> {
    let (source, ..) = build(None, editor[claim.node].clone(), |_: &mut Builder<T>| Ok(()))?;
    let (layout, kind) = (Arc::clone(&source.layout), LinkKind::Live(claim.number()));
    let (store, link) = (editor.store_mut(), Link { layout, ids: [claim.node].into(), kind });
    store.sources_mut().keep(source);
    store.set_source_link(claim.node.key, Some(link.clone()));
    Ok(link)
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
