//! The stack of open blocks, and the steps that open and close one.
//!
//! A build or a mount is a block with a transaction. Closing it without a commit rolls it back, so
//! an error, a panic and an early return all need the same single call: [`Builder::close_to`].

use super::Builder;
use crate::error::{Error, ErrorKind, Result};
use crate::finally::Finally;
use crate::id::{NodeId, Slot};
use crate::message;
use crate::path::Route;
use crate::storage::Place;

/// How deep mounts may nest inside one build.
const MAX_MOUNTS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) place: Place,
    pub(super) kind: Kind,
    /// The anonymous node that this block created last.
    pub(super) last: Option<NodeId>,
    /// The index of the innermost frame, this one included, that is not a plain block. Nothing
    /// outside that frame's scope is within reach.
    pub(super) boundary: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Block,
    Anonymous,
    Transaction,
}

impl<T> Builder<T> {
    /// How many blocks are open.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// The node of the open block that has `depth` blocks around it.
    #[inline]
    pub(crate) fn slot_at(&self, depth: usize) -> Slot {
        self.frames[depth].place.slot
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
        self.push(self.store.place(id.slot), Kind::Block);
    }

    #[inline]
    #[track_caller]
    pub(crate) fn open_last(&mut self) -> Result<()> {
        let why = match self.frame().last {
            Some(id) if self.store.slot(id).is_ok() => {
                self.open_new(id);
                return Ok(());
            }
            Some(_) => "the one that it created last has been deleted",
            None => "it has created none",
        };
        let node = message::node(&self.store, self.frame().place.slot);
        let message = format!("the block on {node} has no anonymous node to open: {why}");
        Err(Error::new(ErrorKind::NoAnonymousNode, message))
    }

    pub(crate) fn open_anonymous(&mut self) {
        let place = self.store.open_fence(self.frame().place);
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
                place.slot,
                &why,
            ));
        }
        self.store.begin();
        self.push(place, Kind::Transaction);
        Ok(())
    }

    /// Commits the transaction that began when `depth` blocks were open.
    #[inline]
    pub(crate) fn commit(&mut self, depth: usize) {
        self.close_to(depth + 1);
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
            self.store.close_fence();
        } else {
            self.store.roll_back();
        }
    }

    /// Runs `block` in the block that was just opened, and closes that whatever happens.
    #[inline]
    pub(crate) fn run_and_close<R>(&mut self, block: impl FnOnce(&mut Self) -> R) -> R {
        let depth = self.depth() - 1;
        block(&mut Finally::new(self, |builder| builder.close_to(depth)))
    }

    /// Runs `block` all or nothing: as a build if no block is open, and otherwise as a mount.
    #[inline]
    #[track_caller]
    pub(crate) fn transact<R>(&mut self, block: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let depth = self.depth();
        self.begin()?;
        self.run_and_close(|builder| {
            let result = block(builder)?;
            builder.commit(depth);
            Ok(result)
        })
    }
}
