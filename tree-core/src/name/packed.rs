//! The forms in which names are stored and compared. A short name needs no allocation.

use std::hash::Hasher;
use std::io::Write;
use std::num::NonZeroU8;

use tree_shared::is_valid_name;

use super::word::{SHORT_LEN, Word};
use super::{AsName, NameRef, Spelling};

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
pub(crate) enum NameKey<'a> {
    Short(Word),
    Long(&'a str),
}

impl From<Word> for Name {
    #[inline(always)]
    fn from(Word { low, high }: Word) -> Self {
        let [bytes @ .., len] = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
        Self::Short(Short { bytes, len: NonZeroU8::new(len).expect("a word is never empty") })
    }
}

impl Short {
    #[inline]
    fn word(&self) -> Word {
        // The two machine words overlap in one byte.
        let [low, high] = [self.bytes.first_chunk(), self.bytes.last_chunk()]
            .map(|half| half.map_or(0, |&half| u64::from_le_bytes(half)));
        Word { low, high: high >> 8 | u64::from(self.len.get()) << 56 }
    }
}

impl Name {
    #[inline]
    pub(crate) fn key(&self) -> NameKey<'_> {
        match self {
            Self::Short(short) => NameKey::Short(short.word()),
            Self::Long(text) => NameKey::Long(text),
        }
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Short(Short { bytes, len }) => &bytes[..usize::from(len.get())],
            Self::Long(text) => text.as_bytes(),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Short(_) => str::from_utf8(self.as_bytes()).expect("packed from text"),
            Self::Long(text) => text,
        }
    }

    #[inline]
    pub(crate) fn is(&self, name_key: NameKey<'_>) -> bool {
        match (self, name_key) {
            (Self::Short(short), NameKey::Short(word)) => short.word() == word,
            (Self::Long(text), NameKey::Long(other)) => ***text == *other,
            _ => false,
        }
    }
}

impl std::hash::Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().feed(hasher);
    }
}

impl AsName for Name {
    fn as_name(&self) -> NameRef<'_> {
        NameRef::text(self.as_str())
    }
}

impl<'a> NameKey<'a> {
    /// Returns `None` if `text` is not a valid name.
    #[inline]
    pub(crate) fn new(text: &'a str) -> Option<Self> {
        match Word::of_text(text) {
            Some(word) => Some(Self::Short(word)),
            None => is_valid_name(text).then_some(Self::Long(text)),
        }
    }

    #[inline]
    pub(crate) fn feed(self, hasher: &mut impl Hasher) {
        match self {
            Self::Short(Word { low, high }) => {
                hasher.write_u128(u128::from(high) << 64 | u128::from(low));
            }
            Self::Long(text) => hasher.write(text.as_bytes()),
        }
    }

    #[inline(always)]
    pub(crate) fn to_name(self) -> Name {
        match self {
            Self::Short(word) => word.into(),
            Self::Long(text) => Name::Long(Box::new(text.into())),
        }
    }
}

impl NameRef<'_> {
    /// Passes `f` the name as a key, without allocating. Returns `None` if the name is not valid.
    #[inline(always)]
    pub(crate) fn with_name_key<R>(&self, f: impl FnOnce(NameKey<'_>) -> R) -> Option<R> {
        match self.0 {
            Spelling::Short(word) => Some(f(NameKey::Short(word))),
            _ => self.with_unpacked_key(f),
        }
    }

    #[inline(never)]
    fn with_unpacked_key<R>(self, f: impl FnOnce(NameKey<'_>) -> R) -> Option<R> {
        match self.0 {
            Spelling::Text(text) => NameKey::new(text).map(f),
            _ => NameKey::new(self.spell(&mut [0; 40])?).map(f),
        }
    }

    /// Returns `None` if the name is not valid.
    #[inline]
    pub(crate) fn to_name(self) -> Option<Name> {
        #[expect(clippy::redundant_closure_for_method_calls, reason = "any lifetime")]
        self.with_name_key(|name_key| name_key.to_name())
    }

    fn spell(self, buffer: &mut [u8]) -> Option<&str> {
        let mut rest = &mut *buffer;
        write!(rest, "{self}").ok()?;
        let unused = rest.len();
        str::from_utf8(&buffer[..buffer.len() - unused]).ok()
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
        for number in powers
            .flat_map(|n| [n - 1, n, -n])
            .chain([i128::MIN])
            .chain(0..20_000)
            .chain((0..100_000_000).step_by(9973))
        {
            let spelt = number.to_string().as_name().to_name();
            assert_eq!(number.as_name().to_string(), number.to_string());
            assert!(number.as_name().to_name() == spelt, "{number}");
        }
    }
}
