//! Packs a short name into two machine words, so that hashing or comparing it takes a few instructions.

pub(super) const SHORT_LEN: usize = 15;

/// 1 to 15 bytes of text, padded with zeros and followed by the length, in little-endian order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Word {
    pub(super) low: u64,
    pub(super) high: u64,
}

impl Word {
    /// Reads the text with two loads that may overlap, which is faster than a copy.
    #[inline]
    pub(super) const fn of_text(text: &str) -> Option<Self> {
        let (bytes, len) = (text.as_bytes(), text.len());
        let (low, high) = if len == 0 || len > SHORT_LEN {
            return None;
        } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk::<8>(), bytes.last_chunk()) {
            (u64::from_le_bytes(head), u64::from_le_bytes(tail) >> 8 >> (8 * (SHORT_LEN - len)))
        } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let tail = (u32::from_le_bytes(tail) as u64) << (8 * (len - 4));
            (u32::from_le_bytes(head) as u64 | tail, 0)
        } else {
            let (middle, last) = (len / 2, len - 1);
            let rest = (bytes[middle] as u64) << (8 * middle) | (bytes[last] as u64) << (8 * last);
            (bytes[0] as u64 | rest, 0)
        };
        Some(Self { low, high: high | (len as u64) << 56 })
    }

    /// Returns the decimal spelling, if it fits.
    #[inline]
    pub(super) fn of_number(number: u64) -> Option<Self> {
        if number >= 100_000_000 {
            return Self::of_large_number(number);
        }
        // Splits the eight digits into groups of four, then two, then one, with all groups in one
        // register. A loop over the digits would cost a mispredicted branch.
        let fours = (number / 10_000) | (number % 10_000) << 32;
        let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
        let twos = hundreds | (fours - 100 * hundreds) << 16;
        let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
        let digits = tens | (twos - 10 * tens) << 8;
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let low = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        Some(Self { low, high: u64::from(8 - zeros) << 56 })
    }

    fn of_large_number(mut number: u64) -> Option<Self> {
        let mut digits = [0; SHORT_LEN];
        let digits = digits.get_mut(..=number.ilog10() as usize)?;
        for digit in digits.iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
        Self::of_text(str::from_utf8(digits).ok()?)
    }
}
