//! [`Data`], the field type for whatever plain data a mod keeps.

mod merging;
#[cfg(feature = "serde")]
mod saving;
mod value;

pub use value::Data;
pub(super) use value::{Atom, Content, ENTRY_SIZE, Number, Oversize};
