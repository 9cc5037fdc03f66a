//! The forms in which names are stored and compared. A short name is one 16-byte word, so it
//! needs no allocation, and hashing or comparing it takes a few instructions.

use std::hash::Hasher;
use std::io::Write;
use std::num::NonZeroU8;

use super::{AsName, MAX_LEN, NameRef, Spelling};

const SHORT_LEN: usize = 15;

/// A valid name that owns its text. It is `Short` whenever it fits.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Name {
    Short(Short),
    /// Boxed twice, because a wide pointer would make every name 24 bytes.
    Long(Box<Box<str>>),
}

/// Text padded with zeros, then its length.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Short {
    bytes: [u8; SHORT_LEN],
    len: NonZeroU8,
}

/// A valid name, ready to be looked up.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    /// The bytes of a [`Short`], in little-endian order.
    Short(u128),
    Long(&'a str),
}

impl Short {
    #[inline]
    fn from_word(word: u128) -> Self {
        let [bytes @ .., len] = word.to_le_bytes();
        let len = NonZeroU8::new(len).expect("a key is never empty");
        Self { bytes, len }
    }

    #[inline]
    fn word(&self) -> u128 {
        let mut bytes = [self.len.get(); SHORT_LEN + 1];
        bytes[..SHORT_LEN].copy_from_slice(&self.bytes);
        u128::from_le_bytes(bytes)
    }
}

impl Name {
    #[inline]
    pub(crate) fn key(&self) -> Key<'_> {
        match self {
            Self::Short(short) => Key::Short(short.word()),
            Self::Long(text) => Key::Long(text),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Short(Short { bytes, len }) => {
                str::from_utf8(&bytes[..usize::from(len.get())]).expect("packed from text")
            }
            Self::Long(text) => text,
        }
    }

    #[inline]
    pub(crate) fn is(&self, key: Key<'_>) -> bool {
        match (self, key) {
            (Self::Short(short), Key::Short(word)) => short.word() == word,
            (Self::Long(text), Key::Long(other)) => ***text == *other,
            _ => false,
        }
    }
}

impl AsName for Name {
    fn as_name(&self) -> NameRef<'_> {
        NameRef::text(self.as_str())
    }
}

impl<'a> Key<'a> {
    /// `None` if `text` is not a valid name.
    #[inline]
    pub(crate) fn new(text: &'a str) -> Option<Self> {
        match text.len() {
            1..=SHORT_LEN => Some(Self::Short(pack(text.as_bytes()))),
            0 => None,
            len => (len <= MAX_LEN).then_some(Self::Long(text)),
        }
    }

    #[inline]
    pub(crate) fn feed(self, hasher: &mut impl Hasher) {
        match self {
            Self::Short(word) => hasher.write_u128(word),
            Self::Long(text) => hasher.write(text.as_bytes()),
        }
    }

    #[inline]
    fn to_name(self) -> Name {
        match self {
            Self::Short(word) => Name::Short(Short::from_word(word)),
            Self::Long(text) => Name::Long(Box::new(text.into())),
        }
    }
}

impl NameRef<'_> {
    /// Passes `f` the name as a key, without allocating. `None` if the name is not valid.
    #[inline(always)]
    pub(crate) fn with_key<R>(self, f: impl FnOnce(Key<'_>) -> R) -> Option<R> {
        let mut digits;
        let key = match self.0 {
            Spelling::Text(text) => Key::new(text)?,
            Spelling::Integer { negative: false, high: 0, low } if low < 10_u64.pow(15) => {
                Key::Short(pack_digits(low))
            }
            Spelling::Integer { .. } => {
                digits = [0; 40];
                Key::new(self.spell(&mut digits)?)?
            }
        };
        Some(f(key))
    }

    /// `None` if the name is not valid.
    #[inline]
    pub(crate) fn to_name(self) -> Option<Name> {
        #[expect(clippy::redundant_closure_for_method_calls, reason = "any lifetime")]
        self.with_key(|key| key.to_name())
    }

    fn spell(self, buffer: &mut [u8]) -> Option<&str> {
        let mut rest = &mut *buffer;
        write!(rest, "{self}").ok()?;
        let unused = rest.len();
        str::from_utf8(&buffer[..buffer.len() - unused]).ok()
    }
}

/// Packs 1 to 15 bytes with two loads that may overlap, which is faster than a copy.
#[inline]
fn pack(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    let text = if let (Some(&head), Some(&tail)) = (bytes.first_chunk::<8>(), bytes.last_chunk()) {
        let tail = u64::from_le_bytes(tail) >> 8 >> (8 * (SHORT_LEN - len));
        u128::from(u64::from_le_bytes(head)) | u128::from(tail) << 64
    } else if let (Some(&head), Some(&tail)) = (bytes.first_chunk::<4>(), bytes.last_chunk()) {
        let tail = u64::from(u32::from_le_bytes(tail)) << (8 * (len - 4));
        u128::from(u64::from(u32::from_le_bytes(head)) | tail)
    } else {
        let byte = |at: usize| u32::from(bytes[at]) << (8 * at);
        u128::from(byte(0) | byte(len / 2) | byte(len - 1))
    };
    text | (len as u128) << 120
}

/// Packs a number of up to 15 digits.
#[inline]
fn pack_digits(mut number: u64) -> u128 {
    let (mut text, mut len) = (0_u128, 0_u8);
    loop {
        text = text << 8 | u128::from(u64::from(b'0') + number % 10);
        len += 1;
        number /= 10;
        if number == 0 {
            return text | u128::from(len) << 120;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_two_words() {
        assert_eq!(size_of::<Name>(), 16);
    }

    #[test]
    fn text_of_every_length_survives_packing() {
        let text = "abcdefghijklmnopqrst";
        for len in 1..=text.len() {
            let name = text[..len].as_name().to_name().unwrap();
            assert_eq!(name.as_str(), &text[..len]);
            assert_eq!(matches!(name, Name::Short(_)), len <= 15);
        }
    }

    #[test]
    fn an_integer_packs_like_its_spelling() {
        let powers = (0..38).map(|exponent| 10_i128.pow(exponent));
        for number in powers.flat_map(|n| [n - 1, n, -n]).chain([i128::MIN]) {
            let spelt = number.to_string().as_name().to_name();
            assert!(number.as_name().to_name() == spelt, "{number}");
        }
    }
}
