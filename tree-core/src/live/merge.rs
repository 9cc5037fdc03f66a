//! The three-way merge of values.

use std::hash::Hasher;

use super::parts::{Parts, Task};
use super::printer::Printer;

/// A value that supports a three-way merge: the changes from an old version to a new one can be
/// applied to it. [Derive](macro@crate::live::Merge) it for your node type, and for the structs and
/// enums in it.
///
/// Structs, tuples, `Box`es and the fields of one enum variant merge field by field. Everything
/// else is replaced whole: numbers, text, vectors, arrays, `Vec`s and maps.
///
/// ```
/// use tree_core::live::Merge;
///
/// #[derive(Clone, Debug, PartialEq, Merge)]
/// struct Door { width: f32, is_open: bool }
///
/// let mut door = Door { width: 1.0, is_open: true };
/// door.merge(&Door { width: 1.0, is_open: false }, &Door { width: 2.0, is_open: false });
/// assert_eq!(door, Door { width: 2.0, is_open: true });
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `Merge`, so a reload could not keep the game's state in it",
    note = "add `#[derive(Merge)]` to `{Self}`, to merge it field by field",
    note = "or mark the field: `#[merge(whole)]` compares it with `==` and replaces it whole, `#[merge(source)]` always takes the source's, and `#[merge(skip)]` always keeps the game's"
)]
pub trait Merge: Clone {
    /// Returns whether the two values are equal. Unlike with `==`, two NaNs are.
    fn is_same(&self, other: &Self) -> bool;

    /// Changes `self` wherever `new` differs from `old`.
    ///
    /// Returns `true` if there was a conflict, which means that `self` had changed such a part in
    /// another way. The default replaces the whole value.
    #[inline]
    fn merge(&mut self, old: &Self, new: &Self) -> bool {
        replace_whole(self, old, new, Self::is_same)
    }

    /// Feeds the value to `hasher`. Values that are the same must feed the same bytes.
    ///
    /// It lets a long list of anonymous nodes be matched after it was reordered. The default feeds
    /// nothing, which is correct and slower.
    #[inline]
    fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
        let _ = hasher;
    }

    /// Feeds `printer` all that `is_same` compares, or tells it that something is left out.
    #[doc(hidden)]
    fn __print(&self, printer: &mut Printer<'_>) {
        printer.leave_out();
        self.fingerprint(printer);
    }

    /// Passes `parts` each field that merges on its own, with the same field of `other`. Returns
    /// `false` if the two can only be taken whole.
    #[doc(hidden)]
    fn __fields(&mut self, other: &Self, parts: &mut Parts<'_>) -> bool {
        let _ = (other, parts);
        false
    }

    /// Returns whether a field in it is marked `#[merge(source)]`.
    #[doc(hidden)]
    #[inline]
    fn __has_source_fields(&self) -> bool {
        false
    }
}

/// Does what the default [`Merge::merge`] does.
#[inline]
pub fn replace_whole<T: Clone>(
    value: &mut T,
    old: &T,
    new: &T,
    is_same: impl Fn(&T, &T) -> bool,
) -> bool {
    if is_same(old, new) || is_same(value, new) {
        return false;
    }
    let is_conflict = !is_same(value, old);
    value.clone_from(new);
    is_conflict
}

/// Visits a field that has `Merge`.
pub(crate) fn field<T: Merge>(parts: &mut Parts<'_>, name: &str, own: &mut T, other: &T) {
    parts.visit(name, (own, other), T::__print, T::__fields);
}

/// Does `task` for all parts of `own`.
pub(super) fn walk<T: Merge>(task: Task<'_>, own: &mut T, other: &T) {
    field(&mut Parts::new(task), "", own, other);
}

/// Whose change stays where the game and the source have both changed a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Winner {
    #[default]
    Source,
    Game,
}

impl Winner {
    /// Returns `value` with the changes from `old` to `new`, and whether there was a conflict.
    #[inline]
    pub(super) fn merge<T: Merge>(self, value: &T, old: &T, new: &T) -> (T, bool) {
        let mut merged = value.clone();
        let is_conflict = merged.merge(old, new);
        if is_conflict && self == Self::Game {
            // With the roles swapped the game wins, also in a `merge` that was written by hand.
            let mut wanted = new.clone();
            wanted.merge(old, value);
            // The fields that are never compared must still come from the right side.
            merged = value.clone();
            merged.merge(value, &wanted);
            merged.merge(new, new);
        }
        (merged, is_conflict)
    }
}

/// Implements [`Merge`] for types that are one value, with `Eq` and `Hash`.
macro_rules! merges_by_equality {
    (impl[$($generics:tt)*] $ty:ty) => {
        $crate::live::merge::merges_whole!(
            [$($generics)*] $ty, |a, b| a == b, |it, hasher| ::std::hash::Hash::hash(it, hasher)
        );
    };
    ($($ty:ty),*) => { $($crate::live::merge::merges_by_equality!(impl[] $ty);)* };
}
pub(crate) use merges_by_equality;

/// Implements [`Merge`] for a type that is one value, and whose fingerprint leaves nothing out.
macro_rules! merges_whole {
    ([$($generics:tt)*] $ty:ty, |$a:ident, $b:ident| $is_same:expr, |$it:ident, $hasher:ident| $print:expr) => {
        impl<$($generics)*> $crate::live::Merge for $ty {
            #[inline]
            fn is_same(&self, $b: &Self) -> bool {
                let $a = self;
                $is_same
            }

            #[inline]
            fn fingerprint<H: ::std::hash::Hasher>(&self, $hasher: &mut H) {
                let $it = self;
                $print;
            }

            fn __print(&self, printer: &mut $crate::live::printer::Printer<'_>) {
                self.fingerprint(printer);
            }
        }
    };
}
pub(crate) use merges_whole;
