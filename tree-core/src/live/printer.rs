//! A hash of a value that is the same in every process, so that it can be saved.

use std::fmt;
use std::hash::Hasher;

/// Hashes one part of a value, with 64-bit FNV-1a. If that ever changed, saved prints would match
/// nothing, and a reload would only compare the values that were loaded.
#[allow(missing_debug_implementations, reason = "only expansions use it")]
pub struct Printer<'a> {
    hash: u64,
    /// The hash of the part's place in its value.
    place: u64,
    is_complete: bool,
    /// If this is there, it also gets a hash of each number and each word by itself.
    words: Option<&'a mut Vec<u32>>,
}

#[inline]
pub(super) fn extend(hash: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

#[expect(clippy::cast_possible_truncation, reason = "folds the halves together")]
fn shorten(hash: u64) -> u32 {
    (hash ^ hash >> 32) as u32
}

/// The place of a whole value.
pub(super) const WHOLE: u64 = 0xCBF2_9CE4_8422_2325;

/// How many words of one part are listed.
const MAX_WORDS: usize = 16;

impl<'a> Printer<'a> {
    pub(super) fn new(place: u64, words: Option<&'a mut Vec<u32>>) -> Self {
        Self { hash: place, place, is_complete: true, words }
    }

    /// Notes that the hash does not cover all of the value.
    pub fn leave_out(&mut self) {
        self.is_complete = false;
    }

    pub(super) fn print(&self) -> u32 {
        shorten(self.hash)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Feeds items that have no order.
    pub(super) fn unordered<I>(
        &mut self,
        items: impl Iterator<Item = I>,
        print: impl Fn(I, &mut Printer<'_>),
    ) {
        let mut sum = 0_u64;
        for item in items {
            let mut printer = Printer::new(WHOLE, None);
            print(item, &mut printer);
            self.is_complete &= printer.is_complete;
            sum = sum.wrapping_add(printer.hash.rotate_left(29).wrapping_mul(printer.hash | 1));
        }
        self.write_u64(sum);
    }

    fn number(&mut self, bytes: &[u8]) {
        self.hash = extend(self.hash, bytes);
        if let Some(words) = self.words.as_mut().filter(|words| words.len() < MAX_WORDS) {
            // A number counts only at its own place among the others, as in a vector.
            words.push(shorten(extend(self.place.wrapping_add(words.len() as u64), bytes)));
        }
    }
}

impl Hasher for Printer<'_> {
    fn finish(&self) -> u64 {
        self.hash
    }

    fn write(&mut self, bytes: &[u8]) {
        self.hash = extend(self.hash, bytes);
        if let Some(words) = &mut self.words {
            let found =
                bytes.split(u8::is_ascii_whitespace).map(|it| shorten(extend(self.place, it)));
            words.extend(found.take(MAX_WORDS.saturating_sub(words.len())));
        }
    }

    // The defaults would depend on the platform's byte order and word size.

    fn write_u16(&mut self, number: u16) {
        self.number(&number.to_le_bytes());
    }

    fn write_u32(&mut self, number: u32) {
        self.number(&number.to_le_bytes());
    }

    fn write_u64(&mut self, number: u64) {
        self.number(&number.to_le_bytes());
    }

    fn write_u128(&mut self, number: u128) {
        self.number(&number.to_le_bytes());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}

impl fmt::Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write(text.as_bytes());
        Ok(())
    }
}
