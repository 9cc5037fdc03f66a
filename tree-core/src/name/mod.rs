//! Names: what users pass as one, and how the tree stores one.

mod numbered;
mod packed;
mod word;

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use numbered::free_name_like;
pub(crate) use packed::{Name, NameKey};
use tree_shared::MAX_NAME_LEN;
pub(crate) use word::Word;

use crate::error::{Error, ErrorKind, Result};

/// A value that can be a node's name: text, or an integer, which stands for its decimal spelling.
///
/// A name is any non-empty text of up to 65,535 bytes. It is never parsed as a path. Implement
/// this trait to use ids of your own between a path's brackets:
///
/// ```
/// use tree_core::{AsName, NameRef, Tree, scene};
///
/// struct PlayerId(u64);
///
/// impl AsName for PlayerId {
///     fn as_name(&self) -> NameRef<'_> {
///         self.0.as_name()
///     }
/// }
///
/// let tree: Tree<()> = scene!({ create([PlayerId(17)]) })?;
/// assert!(tree.contains("17"));
/// # Ok::<(), tree_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a node's name",
    label = "expected text or an integer",
    note = "to use a path or a `NodeId` in scene code, write `&value` and not `[value]`"
)]
pub trait AsName {
    /// Borrows the name.
    fn as_name(&self) -> NameRef<'_>;
}

/// A borrowed name, which [`AsName`] returns. It prints as the name's text.
#[derive(Clone, Copy)]
pub struct NameRef<'a>(Spelling<'a>);

/// A name is packed as soon as it is made, so a constant name is packed at compile time.
#[derive(Clone, Copy)]
enum Spelling<'a> {
    Short(Word),
    /// Too long to pack, or empty.
    Text(&'a str),
    /// Negative, or too long to pack. The magnitude is in two halves, because a `u128` would make
    /// every name a third larger.
    Integer {
        negative: bool,
        high: u64,
        low: u64,
    },
}

impl<'a> NameRef<'a> {
    #[inline]
    pub(crate) const fn text(text: &'a str) -> Self {
        Self(match Word::of_text(text) {
            Some(word) => Spelling::Short(word),
            None => Spelling::Text(text),
        })
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "splits the two halves")]
    fn integer(negative: bool, magnitude: u128) -> Self {
        let (high, low) = ((magnitude >> 64) as u64, magnitude as u64);
        let word = if negative || high > 0 { None } else { Word::of_number(low) };
        Self(word.map_or(Spelling::Integer { negative, high, low }, Spelling::Short))
    }

    /// Returns the error that says why this name is not valid.
    #[cold]
    #[track_caller]
    pub(crate) fn invalid(self) -> Error {
        let name = self.to_string();
        let message = if name.is_empty() {
            "a name cannot be empty".to_owned()
        } else {
            let start: String = name.chars().take(24).collect();
            let len = name.len();
            format!("the name `{start}…` has {len} bytes, and the limit is {MAX_NAME_LEN}")
        };
        Error::new(ErrorKind::InvalidName, message)
    }
}

/// Returns `name` as an owned name, or an error if it is not valid.
#[inline]
#[track_caller]
pub(crate) fn checked_name(name: &impl AsName) -> Result<Name> {
    match name.as_name().to_name() {
        Some(name) => Ok(name),
        None => Err(name.as_name().invalid()),
    }
}

impl fmt::Display for NameRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Spelling::Short(word) => f.pad(Name::from(word).as_str()),
            Spelling::Text(text) => f.pad(text),
            Spelling::Integer { negative, high, low } => {
                let sign = if negative { "-" } else { "" };
                write!(f, "{sign}{}", u128::from(high) << 64 | u128::from(low))
            }
        }
    }
}

impl fmt::Debug for NameRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}

impl AsName for NameRef<'_> {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        *self
    }
}

impl<N: AsName + ?Sized> AsName for &N {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        N::as_name(self)
    }
}

impl<N: AsName + ?Sized> AsName for &mut N {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        N::as_name(self)
    }
}

macro_rules! text_is_a_name {
    ($($text:ty),*) => {$(
        impl AsName for $text {
            #[inline]
            fn as_name(&self) -> NameRef<'_> {
                NameRef::text(self)
            }
        }
    )*};
}

text_is_a_name!(str, String, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>);

/// An integer type, whose name borrows nothing.
pub trait Integer: Copy {
    /// Returns the decimal spelling.
    fn name(self) -> NameRef<'static>;
}

macro_rules! integers_are_names {
    ($($signed:ty, $unsigned:ty);*) => {$(
        integers_are_names!(@one $signed, |n| NameRef::integer(n < 0, n.unsigned_abs() as u128));
        integers_are_names!(@one $unsigned, |n| NameRef::integer(false, n as u128));
    )*};
    (@one $integer:ty, |$n:ident| $name:expr) => {
        #[allow(clippy::cast_lossless, reason = "`usize` has no `From`")]
        impl Integer for $integer {
            #[inline]
            fn name(self) -> NameRef<'static> {
                let $n = self;
                $name
            }
        }

        impl AsName for $integer {
            #[inline]
            fn as_name(&self) -> NameRef<'_> {
                self.name()
            }
        }
    };
}

integers_are_names!(i8, u8; i16, u16; i32, u32; i64, u64; i128, u128; isize, usize);
