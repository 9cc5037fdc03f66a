//! What `#[derive(Merge)]` calls for a field that is marked `#[merge(whole)]`.
//!
//! Such a field needs only `Clone` and `PartialEq`, but `Debug` and `Hash` help where it has them. An
//! expansion calls a method on `&&Field`. Method lookup takes off one `&` at a time, and skips an impl
//! whose bounds do not hold. So the impl with the most `&`s that applies is the one used.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

pub use crate::live::merge::replace_whole;
pub use crate::live::parts::Parts;
pub use crate::live::printer::Printer;

pub struct Field<T>(PhantomData<T>);

impl<T> Field<T> {
    pub const NEW: Self = Self(PhantomData);
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be merged whole",
    label = "needs `Clone` and `PartialEq`",
    note = "`#[merge(source)]` always takes the source's value, and `#[merge(skip)]` always keeps the game's"
)]
pub trait Whole: Clone + PartialEq {}

#[diagnostic::do_not_recommend]
impl<T: Clone + PartialEq> Whole for T {}

#[inline]
#[expect(clippy::eq_op, reason = "only a NaN differs from itself")]
fn has_nan<T: PartialEq>(value: &T) -> bool {
    value != value
}

/// A NaN makes `==` false even for an unchanged value. Then `text` shows whether it has changed.
#[inline]
pub fn is_same<T: Whole>(a: &T, b: &T, text: impl Fn(&T) -> String) -> bool {
    a == b || (has_nan(a) && has_nan(b) && text(a) == text(b))
}

pub trait WithDebug<T: Debug> {
    fn __text(&self, value: &T) -> String {
        format!("{value:?}")
    }
}

pub trait WithoutDebug<T> {
    fn __text(&self, _: &T) -> String {
        String::new()
    }
}

impl<T: Debug> WithDebug<T> for &Field<T> {}
impl<T> WithoutDebug<T> for Field<T> {}

pub trait WithHash<T: Hash> {
    #[inline]
    fn __fingerprint(&self, value: &T, hasher: &mut impl Hasher) {
        value.hash(hasher);
    }
}

pub trait WithoutHash<T> {
    #[inline]
    fn __fingerprint(&self, _: &T, _: &mut impl Hasher) {}
}

impl<T: Hash> WithHash<T> for &Field<T> {}
impl<T> WithoutHash<T> for Field<T> {}

/// Feeds `printer` a field's `Debug` text, where it has one, and its hash.
pub fn print(printer: &mut Printer<'_>, text: &str, hash: impl FnOnce(&mut Printer<'_>)) {
    let before = printer.finish();
    printer.write(text.as_bytes());
    hash(printer);
    if printer.finish() == before {
        printer.leave_out();
    }
}
