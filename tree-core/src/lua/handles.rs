//! What `self` is: a light userdata that holds a number, and no pointer.
//!
//! Each block gets a serial number that is never used again. So does each nested struct that the
//! block reads, such as `self.position`. A number is valid only while it is in the list of open
//! handles, so a `self` that a script has kept can never reach another node.

use std::sync::atomic::{AtomicUsize, Ordering};

use mlua::LightUserData;

use super::node::{Accessor, TypeIndex};
use crate::error::{Error, ErrorKind, Result};
use crate::id::SlabKey;

/// How serial numbers are written as addresses, so that they differ from all of a host's own light
/// userdata.
#[derive(Clone, Copy)]
enum Encoding {
    /// With a tag in the high bits, where no heap is mapped. `LuaJIT` allows only a few different
    /// values in the bits above the serial number.
    Wide,
    /// For 32-bit targets, where any address may be in use. Handles count down from the highest
    /// address, and are never aligned.
    Narrow,
}

const ENCODING: Encoding = if usize::BITS >= 64 { Encoding::Wide } else { Encoding::Narrow };

impl Encoding {
    const TAG: u64 = 0x3B << 39;

    const fn serial_bits(self) -> u32 {
        match self {
            Self::Wide => 39,
            Self::Narrow => 30,
        }
    }

    #[inline]
    const fn address(self, serial: u64) -> u64 {
        match self {
            Self::Wide => Self::TAG | serial,
            Self::Narrow => u32::MAX as u64 - 4 * serial,
        }
    }

    /// `count` returns how many serial numbers have been used.
    #[inline]
    fn is_handle(self, address: u64, count: impl FnOnce() -> u64) -> bool {
        match self {
            Self::Wide => address >> 39 == Self::TAG >> 39,
            Self::Narrow => address % 4 == 3 && (u64::from(u32::MAX) - address) / 4 < count(),
        }
    }
}

/// The next serial number. It is shared by the whole process, so that a runtime cannot mistake an
/// earlier runtime's handles for its own.
static NEXT_SERIAL: AtomicUsize = AtomicUsize::new(0);

/// A node's value or a part of it.
#[derive(Clone, PartialEq)]
pub(super) struct View {
    /// The depth of the block at whose end the view expires.
    pub(super) depth: usize,
    pub(super) key: SlabKey,
    pub(super) path: Vec<Accessor>,
    pub(super) ty: TypeIndex,
    pub(super) is_read_only: bool,
}

#[derive(Default)]
pub(super) struct Handles(Vec<(usize, View)>);

impl Handles {
    #[inline]
    pub(super) fn is_handle(value: LightUserData) -> bool {
        ENCODING.is_handle(value.0.addr() as u64, || NEXT_SERIAL.load(Ordering::Relaxed) as u64)
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the encoding fits the target")]
    pub(super) fn open(&mut self, view: View) -> Result<LightUserData> {
        const SERIAL_BITS: u32 = ENCODING.serial_bits();
        let next = |serial: usize| Some(serial + 1).filter(|next| next >> SERIAL_BITS == 0);
        let serial = NEXT_SERIAL.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        let used_up = || format!("this process has run all its 2^{SERIAL_BITS} Lua blocks");
        let serial = serial.map_err(|_| Error::new(ErrorKind::Limit, used_up()))?;
        let address = ENCODING.address(serial as u64) as usize;
        self.0.push((address, view));
        Ok(handle(address))
    }

    /// Like [`open`](Self::open), but reuses the handle of an equal view, so that a loop does not
    /// use up handles.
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

#[cfg(test)]
mod tests {
    use super::Encoding::{Narrow, Wide};

    #[test]
    fn every_handle_fits_its_target_and_is_no_pointer_or_small_number() {
        for (encoding, bits) in [(Narrow, 32), (Wide, 47)] {
            let last = (1 << encoding.serial_bits()) - 1;
            for serial in [0, 1, 12_345, last] {
                let address = encoding.address(serial);
                assert!(address >> bits == 0 && encoding.is_handle(address, || serial + 1));
            }
            for foreign in [0, 3, 7, 0x0804_A000, 0xC000_0000, 0xF7A0_1008, 0xFFFF_D00C] {
                assert!(!encoding.is_handle(foreign, || 1_000_000), "{foreign:#x}");
            }
        }
    }
}
