//! How the types of the standard library merge.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use super::merge::{Merge, field, merges_by_equality, merges_whole, replace_whole};
use super::parts::Parts;
use super::printer::Printer;
use crate::id::NodeId;
use crate::map_ids::{plain_types, tuple_types};

plain_types!(merges_by_equality);
merges_by_equality!(NodeId, Box<str>, crate::path::Path);
merges_by_equality!(impl[T: ?Sized] PhantomData<T>);

macro_rules! floats {
    ($($ty:ty),*) => {$(
        merges_whole!(
            [] $ty,
            |a, b| a.partial_cmp(b).map_or(a.is_nan() && b.is_nan(), std::cmp::Ordering::is_eq),
            // Adding zero turns -0.0 into 0.0.
            |it, hasher| (if it.is_nan() { 1 } else { (it + 0.0).to_bits() }).hash(hasher)
        );
    )*};
}

floats!(f32, f64);

/// Types that hold one value, or one of two, and merge as that value does.
macro_rules! holders {
    ($([$($generics:tt)*] $ty:ty: |$it:ident| $($name:literal: $shared:expr, $exclusive:expr)=>*;)*) => {$(
        #[allow(irrefutable_let_patterns, reason = "some always hold their value")]
        impl<$($generics)*> Merge for $ty {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                $(({
                    let (a, b) = ({ let $it = self; $shared }, { let $it = other; $shared });
                    a.is_some() == b.is_some() && a.zip(b).is_none_or(|(a, b)| Merge::is_same(&*a, &*b))
                }))&&*
            }

            #[inline]
            fn merge(&mut self, old: &Self, new: &Self) -> bool {
                $(if let (Some(own), Some(old), Some(new)) = (
                    { let $it = &mut *self; $exclusive },
                    { let $it = old; $shared },
                    { let $it = new; $shared },
                ) {
                    return Merge::merge(own, &*old, &*new);
                })*
                replace_whole(self, old, new, Self::is_same)
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                let $it = self;
                $(if let Some(held) = $shared {
                    hasher.write($name.as_bytes());
                    Merge::fingerprint(&*held, hasher);
                })*
            }

            fn __print(&self, printer: &mut Printer<'_>) {
                let $it = self;
                printer.write_u8(0);
                $(if let Some(held) = $shared {
                    printer.write($name.as_bytes());
                    Merge::__print(&*held, printer);
                })*
            }

            fn __fields(&mut self, other: &Self, parts: &mut Parts<'_>) -> bool {
                $(if let (Some(own), Some(other)) =
                    ({ let $it = &mut *self; $exclusive }, { let $it = other; $shared })
                {
                    field(parts, $name, own, &*other);
                    return true;
                })*
                false
            }

            #[inline]
            fn __has_source_fields(&self) -> bool {
                let $it = self;
                $($shared.is_some_and(|held| Merge::__has_source_fields(&*held)))||*
            }
        }
    )*};
}

holders! {
    [T: Merge] Option<T>: |it| "some": it.as_ref(), it.as_mut();
    [T: Merge, E: Merge] Result<T, E>:
        |it| "ok": it.as_ref().ok(), it.as_mut().ok() => "error": it.as_ref().err(), it.as_mut().err();
    [T: Merge] Bound<T>: |it|
        "included": if let Bound::Included(it) = it { Some(it) } else { None },
            if let Bound::Included(it) = it { Some(it) } else { None }
        => "excluded": if let Bound::Excluded(it) = it { Some(it) } else { None },
            if let Bound::Excluded(it) = it { Some(it) } else { None };
    [T: Merge] Box<T>: |it| "": Some(&**it), Some(&mut **it);
    [T: Merge] Wrapping<T>: |it| "": Some(&it.0), Some(&mut it.0);
    [T: Merge] Saturating<T>: |it| "": Some(&it.0), Some(&mut it.0);
    [T: Merge] Reverse<T>: |it| "": Some(&it.0), Some(&mut it.0);
    [T: Merge] RefCell<T>: |it| "": Some(it.borrow()), Some(it.get_mut());
    [T: Merge + Copy] Cell<T>: |it| "": Some(Cow::<T>::Owned(it.get())), Some(it.get_mut());
    [T: Merge] OnceCell<T>: |it| "set": it.get(), it.get_mut();
    [T: Merge] OnceLock<T>: |it| "set": it.get(), it.get_mut();
}

/// Types that are compared item by item and replaced whole. The last part lends the items, where
/// they can be changed in place.
macro_rules! lists {
    ($([$($generics:tt)*] $ty:ty: |$it:ident| $items:expr $(, $exclusive:expr)?;)*) => {$(
        impl<T: Merge, $($generics)*> Merge for $ty where Self: Clone {
            #[inline]
            fn is_same(&self, other: &Self) -> bool {
                let (mut a, b) = ({ let $it = self; $items }, { let $it = other; $items });
                a.len() == b.len() && b.into_iter().all(|b| a.next().is_some_and(|a| T::is_same(a, b)))
            }

            #[inline]
            fn merge(&mut self, old: &Self, new: &Self) -> bool {
                let is_conflict = replace_whole(self, old, new, Self::is_same);
                if new.__has_source_fields() && Merge::is_same(self, new) {
                    lists!(@refresh self, new, $it, $items $(, $exclusive)?);
                }
                is_conflict
            }

            #[inline]
            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                let $it = self;
                $items.for_each(|item| T::fingerprint(item, hasher));
            }

            fn __print(&self, printer: &mut Printer<'_>) {
                let $it = self;
                printer.write_usize($items.len());
                $items.for_each(|item| T::__print(item, printer));
            }

            #[inline]
            fn __has_source_fields(&self) -> bool {
                let $it = self;
                $items.any(T::__has_source_fields)
            }
        }
    )*};
    (@refresh $own:ident, $new:ident, $it:ident, $items:expr) => { $own.clone_from($new) };
    (@refresh $own:ident, $new:ident, $it:ident, $items:expr, $exclusive:expr) => {
        for (own, new) in { let $it = &mut *$own; $exclusive }.zip({ let $it = $new; $items }) {
            own.merge(new, new);
        }
    };
}

lists! {
    [] Vec<T>: |it| it.iter(), it.iter_mut();
    [] VecDeque<T>: |it| it.iter(), it.iter_mut();
    [] LinkedList<T>: |it| it.iter(), it.iter_mut();
    [const N: usize] [T; N]: |it| it.iter(), it.iter_mut();
    [] Box<[T]>: |it| it.iter(), it.iter_mut();
    [] &[T]: |it| it.iter();
    [] Cow<'_, [T]>: |it| it.iter();
    [] Rc<[T]>: |it| it.iter();
    [] Arc<[T]>: |it| it.iter();
    [] Rc<T>: |it| [&**it].into_iter();
    [] Arc<T>: |it| [&**it].into_iter();
    [] BTreeSet<T>: |it| it.iter();
    [] Range<T>: |it| [&it.start, &it.end].into_iter();
    [] RangeInclusive<T>: |it| [it.start(), it.end()].into_iter();
    [] RangeFrom<T>: |it| [&it.start].into_iter();
    [] RangeTo<T>: |it| [&it.end].into_iter();
    [] RangeToInclusive<T>: |it| [&it.end].into_iter();
}

/// Feeds the sum of the items' hashes, since equal sets and maps may list them in different orders.
fn unordered<I>(
    items: impl Iterator<Item = I>,
    hasher: &mut impl Hasher,
    feed: impl Fn(I, &mut Printer<'_>),
) {
    let mut printer = Printer::new(0, None);
    printer.unordered(items, feed);
    hasher.write_u64(printer.finish());
}

merges_whole!(
    [T: Clone + Eq + Hash, S: Clone + BuildHasher] HashSet<T, S>,
    |a, b| a == b,
    |it, hasher| unordered(it.iter(), hasher, |item, printer| item.hash(printer))
);
merges_whole!(
    [T: Clone + Ord + Hash] BinaryHeap<T>,
    |a, b| a.clone().into_sorted_vec() == b.clone().into_sorted_vec(),
    |it, hasher| unordered(it.iter(), hasher, |item, printer| item.hash(printer))
);

macro_rules! maps {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<V: Merge, $($generics)*> Merge for $ty {
            fn is_same(&self, other: &Self) -> bool {
                self.len() == other.len()
                    && self.iter().all(|(key, a)| other.get(key).is_some_and(|b| a.is_same(b)))
            }

            fn merge(&mut self, old: &Self, new: &Self) -> bool {
                let is_conflict = replace_whole(self, old, new, Self::is_same);
                for (key, new) in new.iter().filter(|(_, new)| new.__has_source_fields()) {
                    self.get_mut(key).into_iter().for_each(|own| _ = own.merge(new, new));
                }
                is_conflict
            }

            fn fingerprint<H: Hasher>(&self, hasher: &mut H) {
                unordered(self.iter(), hasher, |(key, value), printer| {
                    key.hash(printer);
                    value.fingerprint(printer);
                });
            }

            fn __print(&self, printer: &mut Printer<'_>) {
                printer.unordered(self.iter(), |(key, value), printer| {
                    key.hash(printer);
                    value.__print(printer);
                });
            }

            fn __has_source_fields(&self) -> bool {
                self.values().any(V::__has_source_fields)
            }
        }
    )*};
}

maps!(
    [K: Clone + Ord + Hash] BTreeMap<K, V>,
    [K: Clone + Eq + Hash, S: Clone + BuildHasher] HashMap<K, V, S>
);

macro_rules! tuple {
    ($($at:tt $ty:ident)*) => {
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

            fn __print(&self, printer: &mut Printer<'_>) {
                $(self.$at.__print(printer);)*
            }

            fn __fields(&mut self, other: &Self, parts: &mut Parts<'_>) -> bool {
                $(field(parts, stringify!($at), &mut self.$at, &other.$at);)*
                true
            }

            #[inline]
            fn __has_source_fields(&self) -> bool {
                $(self.$at.__has_source_fields())||*
            }
        }
    };
}

tuple_types!(tuple);
