//! What `self` is: a light userdata that holds a number, and no pointer.
//!
//! Each block gets a serial number that is never used again, and so does each nested struct that it
//! reads, as in `self.position`. A number works while it is in the list of open handles, so a kept
//! `self` can never reach another node.

use std::sync::atomic::{AtomicUsize, Ordering};

use mlua::LightUserData;

use super::node::{Projection, TypeIndex};
use crate::error::{Error, ErrorKind, Result};
use crate::id::Slot;

/// `LuaJIT` has room for only a few values of the bits above these.
const SERIAL_BITS: u32 = if usize::BITS >= 64 { 39 } else { 30 };

/// The high bits that tell a handle from a host's own light userdata. No heap is mapped there.
const TAG: usize = 0x3B << SERIAL_BITS;

/// One for the process, so that a runtime cannot mistake the handles of an earlier one.
static NEXT_SERIAL: AtomicUsize = AtomicUsize::new(0);

/// A node's value or a part of it.
#[derive(Clone, PartialEq)]
pub(super) struct View {
    /// How many blocks are around the one that it ends with.
    pub(super) depth: usize,
    pub(super) slot: Slot,
    pub(super) path: Vec<Projection>,
    pub(super) ty: TypeIndex,
    pub(super) is_read_only: bool,
}

#[derive(Default)]
pub(super) struct Handles(Vec<(usize, View)>);

impl Handles {
    #[inline]
    pub(super) fn is_handle(value: LightUserData) -> bool {
        value.0.addr() >> SERIAL_BITS == TAG >> SERIAL_BITS
    }

    #[inline]
    pub(super) fn open(&mut self, view: View) -> Result<LightUserData> {
        let next = |serial: usize| Some(serial + 1).filter(|next| next >> SERIAL_BITS == 0);
        let serial = NEXT_SERIAL.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        let used_up = || format!("this process has run all its 2^{SERIAL_BITS} Lua blocks");
        let address = TAG | serial.map_err(|_| Error::new(ErrorKind::Limit, used_up()))?;
        self.0.push((address, view));
        Ok(handle(address))
    }

    /// Like [`open`](Self::open), but one view has one handle, so that a loop needs no more.
    pub(super) fn share(&mut self, view: View) -> Result<LightUserData> {
        match self.0.iter().rev().find(|(_, open)| *open == view) {
            Some(&(address, _)) => Ok(handle(address)),
            None => self.open(view),
        }
    }

    #[inline]
    pub(super) fn get(&self, handle: LightUserData) -> Result<&View> {
        let found = self.0.iter().rev().find(|(address, _)| *address == handle.0.addr());
        found.map(|(_, view)| view).ok_or_else(locked)
    }

    /// Ends the handles of all blocks but the outermost `depth`.
    #[inline]
    pub(super) fn close_to(&mut self, depth: usize) {
        self.0.retain(|(_, view)| view.depth < depth);
    }
}

#[inline]
fn handle(address: usize) -> LightUserData {
    LightUserData(std::ptr::without_provenance_mut(address))
}

#[cold]
pub(super) fn locked() -> Error {
    let message =
        "this `self` is locked, because its block has ended; open the node again with `with`";
    Error::new(ErrorKind::Locked, message)
}
