//! The builder, which is a store with a stack of open blocks. This file opens and closes those
//! blocks.
//!
//! A build, a mount or an edit is a block with a transaction. Closing such a block without a commit
//! rolls it back.

use std::sync::Arc;

use super::apart::BuildApart;
#[cfg(feature = "glam")]
use super::spatial_hooks::SpatialHooks;
use crate::error::{Error, ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::path::Route;
use crate::storage::{Place, Scope, Store};

/// How deep mounts may nest inside one build.
const MAX_MOUNTS: usize = 256;

/// The verbs of [`scene!`](crate::scene!) as plain methods, which [`Tree::build`] lends out.
///
/// A builder is on one node at a time, the *current node*. `create` adds children there, and
/// relative paths start there. A verb that fails changes nothing, so you can handle its error and
/// go on. If a block fails half way, what it has done stays, unless it is inside a `mount`.
///
/// ```
/// use tree_core::Tree;
///
/// let mut tree = Tree::new();
/// tree.build(|b| {
///     b.create_named("hero", "knight")?;
///     b.with("hero", |b| {
///         b.create("arm")?;
///         b.with_last(|b| b.create_named("left_hand", "glove"))
///     })
/// })?;
/// assert_eq!(tree["hero.left_hand"], "glove");
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// A verb that takes a path can fail as [`Tree::find`] does. It also fails with
/// [`Locked`](ErrorKind::Locked) if the path leaves the scope of a prefab or an `anonymous` block.
///
/// [`Tree::build`]: crate::Tree::build
/// [`Tree::find`]: crate::Tree::find
pub struct Builder<T> {
    pub(super) store: Store<T>,
    /// The open blocks, outermost first. Empty between builds.
    pub(super) frames: Vec<Frame>,
    /// Caches a scope that is known to be within reach. It is reset when the innermost boundary
    /// changes.
    pub(super) reachable: Option<Scope>,
    /// It is there if the store is not a game's, but that of a `Live`'s or a template's build.
    pub(crate) apart: Option<Arc<BuildApart>>,
    #[cfg(feature = "glam")]
    pub(crate) spatial: Option<SpatialHooks<T>>,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) place: Place,
    pub(super) kind: Kind,
    /// The anonymous node that this block created last.
    pub(super) last: Option<NodeId>,
    /// The index of the innermost frame that is a transaction or an `anonymous` block. It may be
    /// this frame. Verbs cannot reach outside that frame's scope.
    pub(super) boundary: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Block,
    Anonymous,
    /// A build or a mount.
    Transaction,
    /// The transaction of an edit, which stays open between the editor's operations.
    Edit,
}

impl<T> Builder<T> {
    pub(crate) fn new(store: Store<T>) -> Self {
        Self {
            store,
            frames: Vec::new(),
            reachable: None,
            apart: None,
            #[cfg(feature = "glam")]
            spatial: None,
        }
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store<T> {
        &self.store
    }

    #[inline]
    pub(crate) fn store_mut(&mut self) -> &mut Store<T> {
        &mut self.store
    }

    pub(crate) fn into_store(mut self) -> Store<T> {
        self.close_to(0);
        self.store
    }

    /// Rolls back a build that was left open, which happens if a future is leaked while it is
    /// suspended inside `scene!`. An edit stays open.
    #[inline]
    pub(crate) fn settle(&mut self) {
        if self.frames.last().is_some_and(|frame| frame.kind != Kind::Edit) {
            self.close_to(self.frames.iter().take_while(|frame| frame.kind == Kind::Edit).count());
        }
    }

    /// Returns how many blocks are open.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Returns the node of the open block at `depth`, where the outermost block is at 0.
    #[inline]
    pub(crate) fn key_at(&self, depth: usize) -> SlabKey {
        self.frames[depth].place.key
    }

    #[inline]
    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("a builder is lent only inside a build")
    }

    #[inline]
    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a builder is lent only inside a build")
    }

    #[inline(always)]
    fn push(&mut self, place: Place, kind: Kind) {
        let boundary = if kind == Kind::Block {
            self.frame().boundary
        } else {
            self.reachable = None;
            self.depth()
        };
        self.frames.push(Frame { place, kind, last: None, boundary });
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn open(&mut self, route: Route<'_>) -> Result<()> {
        let place = self.resolve(route)?;
        self.push(place, Kind::Block);
        Ok(())
    }

    /// Opens a node that the current block has just created.
    #[inline]
    pub(crate) fn open_new(&mut self, id: NodeId) {
        self.push(self.store.place(id.key), Kind::Block);
    }

    #[inline]
    #[track_caller]
    pub(crate) fn open_last(&mut self) -> Result<()> {
        let why = match self.frame().last {
            Some(id) if self.store.key(id).is_ok() => {
                self.open_new(id);
                return Ok(());
            }
            Some(_) => "the one that it created last has been deleted",
            None => "it has created none",
        };
        let node = message::node(&self.store, self.frame().place.key);
        let message = format!("the block on {node} has no anonymous node to open: {why}");
        Err(Error::new(ErrorKind::NoAnonymousNode, message))
    }

    pub(crate) fn open_anonymous(&mut self) {
        let place = self.store.open_anonymous(self.frame().place);
        self.push(place, Kind::Anonymous);
    }

    /// Opens a transaction at the current node, or at the root if no block is open.
    #[inline]
    #[track_caller]
    pub(crate) fn begin(&mut self) -> Result<()> {
        let place = self.frames.last().map_or(Place::ROOT, |frame| frame.place);
        if self.store.level() > MAX_MOUNTS {
            let why = format!("mounts are nested more than {MAX_MOUNTS} deep");
            return Err(message::cannot(
                &self.store,
                ErrorKind::Limit,
                "mount on",
                place.key,
                &why,
            ));
        }
        self.store.begin();
        self.push(place, Kind::Transaction);
        Ok(())
    }

    /// Opens the transaction of an edit. Only other edits may be open.
    pub(crate) fn begin_edit(&mut self) {
        self.store.begin();
        self.push(Place::ROOT, Kind::Edit);
    }

    /// Commits the transaction that began when `depth` blocks were open.
    #[inline]
    pub(super) fn commit(&mut self, depth: usize) {
        self.close_to(depth + 1);
        #[cfg(feature = "glam")]
        if let Some(hooks) = &self.spatial {
            (hooks.place_new_nodes)(&mut self.store);
        }
        self.frames.pop();
        self.reachable = None;
        self.store.commit();
    }

    /// Closes blocks until `depth` are open, and rolls back the transactions among them.
    #[inline]
    pub(crate) fn close_to(&mut self, depth: usize) {
        while self.depth() > depth
            && let Some(frame) = self.frames.pop()
        {
            if frame.kind != Kind::Block {
                self.close_boundary(frame.kind);
            }
        }
    }

    fn close_boundary(&mut self, kind: Kind) {
        self.reachable = None;
        if kind == Kind::Anonymous {
            self.store.close_anonymous();
        } else {
            self.store.roll_back();
        }
    }
}
