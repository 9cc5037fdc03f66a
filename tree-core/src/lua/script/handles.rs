//! What `self` is: a light userdata that holds a number, and no pointer.
//!
//! Each block gets a serial number that is never used again. So does each part of a node that the
//! block reads, such as `self.transform`. A number is valid only while it is among the open
//! views, so a `self` that a script has kept can never reach another node.

use std::sync::atomic::{AtomicUsize, Ordering};

use mlua::LightUserData;

use crate::error::{Error, ErrorKind, Result};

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Handle(usize);

impl Handle {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the encoding fits the target")]
    pub(super) fn new() -> Result<Self> {
        const SERIAL_BITS: u32 = ENCODING.serial_bits();
        let next = |serial: usize| Some(serial + 1).filter(|next| next >> SERIAL_BITS == 0);
        let serial = NEXT_SERIAL.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        let used_up = || format!("this process has run all its 2^{SERIAL_BITS} Lua blocks");
        let serial = serial.map_err(|_| Error::new(ErrorKind::Limit, used_up()))?;
        Ok(Self(ENCODING.address(serial as u64) as usize))
    }

    /// Returns `None` for a host's own light userdata.
    #[inline]
    pub(super) fn of(value: LightUserData) -> Option<Self> {
        let (address, count) = (value.0.addr(), || NEXT_SERIAL.load(Ordering::Relaxed) as u64);
        ENCODING.is_handle(address as u64, count).then_some(Self(address))
    }

    #[inline]
    pub(super) fn to_lua(self) -> LightUserData {
        LightUserData(std::ptr::without_provenance_mut(self.0))
    }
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
