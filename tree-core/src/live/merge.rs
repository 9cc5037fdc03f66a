//! The three-way merge of values.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasher, Hash, Hasher};

use crate::id::NodeId;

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
#[diagnostic::on_unimplemented(note = "add `#[derive(Merge)]` to `{Self}`")]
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

macro_rules! merges_by_equality {
    ($($ty:ty),*) => {$(
        impl Merge for $ty {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                self == other
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                self.hash(hasher);
            }
        }
    )*};
}

merges_by_equality!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
merges_by_equality!((), bool, char, &str, String, Cow<'_, str>, NodeId, crate::path::Path);

macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl Merge for $ty {
            #[inline]
            #[expect(clippy::float_cmp, reason = "any change counts")]
            fn is_same(&self, other: &Self) -> bool {
                self == other || (self.is_nan() && other.is_nan())
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                // Adding zero turns -0.0 into 0.0.
                (if self.is_nan() { 1 } else { (self + 0.0).to_bits() }).hash(hasher);
            }
        }
    )*};
}

floats!(f32, f64);

impl<T: Merge> Merge for Option<T> {
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        are_same(self.iter(), other.iter())
    }

    #[inline]
    fn merge(&mut self, old: &Self, new: &Self) -> bool {
        match (&mut *self, old, new) {
            (Some(value), Some(old), Some(new)) => value.merge(old, new),
            _ => replace_whole(self, old, new, Self::is_same),
        }
    }

    #[inline]
    fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
        self.is_some().hash(hasher);
        self.iter().for_each(|value| value.fingerprint(hasher));
    }
}

impl<T: Merge> Merge for Box<T> {
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        T::is_same(self, other)
    }

    #[inline]
    fn merge(&mut self, old: &Self, new: &Self) -> bool {
        T::merge(self, old, new)
    }

    #[inline]
    fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
        T::fingerprint(self, hasher);
    }
}

#[inline]
fn are_same<'a, T: Merge + 'a, I: ExactSizeIterator<Item = &'a T>>(a: I, b: I) -> bool {
    a.len() == b.len() && a.zip(b).all(|(a, b)| a.is_same(b))
}

macro_rules! lists {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<T: Merge, $($generics)*> Merge for $ty {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                are_same(self.iter(), other.iter())
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                self.iter().for_each(|item| item.fingerprint(hasher));
            }
        }
    )*};
}

lists!([] Vec<T>, [] VecDeque<T>, [const N: usize] [T; N]);

macro_rules! maps {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<V: Merge, $($generics)*> Merge for $ty {
            fn is_same(&self, other: &Self) -> bool {
                self.len() == other.len()
                    && self.iter().all(|(key, a)| other.get(key).is_some_and(|b| a.is_same(b)))
            }

            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                // A sum, since equal maps may list their entries in different orders.
                let entries = self.values().map(|value| {
                    let mut hasher = std::hash::DefaultHasher::new();
                    value.fingerprint(&mut hasher);
                    hasher.finish()
                });
                entries.fold(0, u64::wrapping_add).hash(hasher);
            }
        }
    )*};
}

maps!([K: Clone + Ord] BTreeMap<K, V>, [K: Clone + Eq + Hash, S: Clone + BuildHasher] HashMap<K, V, S>);

macro_rules! tuples {
    ($(($($at:tt $ty:ident)*))*) => {$(
        impl<$($ty: Merge),*> Merge for ($($ty,)*) {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                $(self.$at.is_same(&other.$at))&&*
            }

            #[inline]
            fn merge(&mut self, old: &Self, new: &Self) -> bool {
                $(self.$at.merge(&old.$at, &new.$at))|*
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                $(self.$at.fingerprint(hasher);)*
            }
        }
    )*};
}

tuples!((0 A) (0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D));
