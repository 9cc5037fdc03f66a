//! Finding the ids in a value, so that they can follow a copy or a reload.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, atomic};

use crate::id::NodeId;

/// A value whose [`NodeId`]s can be replaced. [Derive](macro@crate::live::MapIds) it for your node
/// type, and for the structs and enums in it.
///
/// A reload, a template and a paste create nodes with new ids, and use this trait to point the ids
/// in the values at those nodes.
///
/// ```
/// use tree_core::NodeId;
/// use tree_core::live::MapIds;
///
/// #[derive(MapIds)]
/// struct Guard { hp: u32, route: Vec<NodeId> }
///
/// let [old, new] = [1, 2].map(NodeId::from_bits);
/// let mut guard = Guard { hp: 10, route: vec![old] };
/// guard.map_ids(&mut |id| if id == old { new } else { id });
/// assert_eq!(guard.route, [new]);
/// ```
///
/// If several keys of a map become the same key, their entries are removed. An `Rc` or an `Arc` gets
/// a value of its own if an id in it changes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not implement `MapIds`, so an id in it would not follow a copy",
    note = "add `#[derive(MapIds)]` to `{Self}`, also if it holds no id",
    note = "or, on a field that holds no id, write `#[map_ids(skip)]`"
)]
pub trait MapIds {
    /// Replaces each id in `self` with what `map` returns for it.
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId);

    /// `false` spares a shared value the clone that it would need for a look inside.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    fn __may_hold_ids() -> bool
    where
        Self: Sized,
    {
        true
    }
}

impl MapIds for NodeId {
    #[inline]
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        *self = map(*self);
    }
}

macro_rules! holds_no_ids {
    (impl[$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> $crate::map_ids::MapIds for $ty {
            #[inline]
            fn map_ids(&mut self, _: &mut dyn FnMut($crate::NodeId) -> $crate::NodeId) {}

            #[inline]
            fn __may_hold_ids() -> bool {
                false
            }
        }
    };
    ($($ty:ty),*) => { $($crate::map_ids::holds_no_ids!(impl[] $ty);)* };
}
pub(crate) use holds_no_ids;

/// Calls `$each!` with the types of the standard library that are one plain value, with `Eq` and `Hash`.
macro_rules! plain_types {
    ($each:ident) => {
        $each!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
        $each!((), bool, char, String, &str, Cow<'_, str>, Rc<str>, Arc<str>);
        $each!(std::num::NonZeroU8, std::num::NonZeroU16, std::num::NonZeroU32);
        $each!(std::num::NonZeroU64, std::num::NonZeroU128, std::num::NonZeroUsize);
        $each!(std::num::NonZeroI8, std::num::NonZeroI16, std::num::NonZeroI32);
        $each!(std::num::NonZeroI64, std::num::NonZeroI128, std::num::NonZeroIsize);
        $each!(std::time::Duration, std::time::Instant, std::time::SystemTime);
        $each!(std::path::PathBuf, &std::path::Path, Rc<std::path::Path>, Arc<std::path::Path>);
        $each!(Box<std::path::Path>, Cow<'_, std::path::Path>, &std::ffi::OsStr);
        $each!(std::ffi::OsString, std::ffi::CString, &std::ffi::CStr);
        $each!(std::net::IpAddr, std::net::Ipv4Addr, std::net::Ipv6Addr);
        $each!(std::net::SocketAddr, std::net::SocketAddrV4, std::net::SocketAddrV6);
        $each!(std::cmp::Ordering, std::any::TypeId, std::convert::Infallible);
    };
}
pub(crate) use plain_types;

plain_types!(holds_no_ids);
holds_no_ids!(f32, f64, atomic::AtomicBool, atomic::AtomicUsize, atomic::AtomicIsize);
holds_no_ids!(atomic::AtomicU8, atomic::AtomicU16, atomic::AtomicU32);
holds_no_ids!(atomic::AtomicI8, atomic::AtomicI16, atomic::AtomicI32);
#[cfg(target_has_atomic = "64")]
holds_no_ids!(atomic::AtomicU64, atomic::AtomicI64);
holds_no_ids!(impl[T: ?Sized] PhantomData<T>);

/// A type whose values hold no id, so a `&` to some of them needs no mapping.
pub trait Number {}

macro_rules! numbers {
    ($($ty:ty),*) => { $(impl Number for $ty {})* };
}

numbers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char, &str
);
impl<T: Number, const N: usize> Number for [T; N] {}
holds_no_ids!(impl[T: Number] &[T]);
holds_no_ids!(impl[R] fn() -> R);
holds_no_ids!(impl[A, R] fn(A) -> R);
holds_no_ids!(impl[A, B, R] fn(A, B) -> R);

impl MapIds for str {
    #[inline]
    fn map_ids(&mut self, _: &mut dyn FnMut(NodeId) -> NodeId) {}
}

impl<T: MapIds> MapIds for [T] {
    #[inline]
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        self.iter_mut().for_each(|item| item.map_ids(map));
    }
}

impl<T: MapIds + ?Sized> MapIds for Box<T> {
    #[inline]
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        T::map_ids(self, map);
    }
}

/// Each line gives the parameters that may hold ids, the further generics, and how to map `this`.
macro_rules! containers {
    ($(<$($item:ident $(: [$($bound:tt)*])?),*> [$($more:tt)*] $ty:ty: |$this:ident, $map:ident| $body:expr;)*) => {$(
        impl<$($item: MapIds $(+ $($bound)*)?,)* $($more)*> MapIds for $ty {
            #[inline]
            fn map_ids(&mut self, $map: &mut dyn FnMut(NodeId) -> NodeId) {
                if Self::__may_hold_ids() {
                    let $this = self;
                    $body;
                }
            }

            #[inline]
            fn __may_hold_ids() -> bool {
                $($item::__may_hold_ids())||*
            }
        }
    )*};
}

/// A key cannot change while it is in its map, so the map is filled again. Entries whose keys become
/// equal are all left out, because which of them came last would depend on the map's order.
macro_rules! refill_map {
    ($this:ident, $entries:expr, $map:ident) => {{
        if !K::__may_hold_ids() {
            return $this.values_mut().for_each(|value| value.map_ids($map));
        }
        let mut repeated = Vec::new();
        for (key, value) in $entries.into_iter().map(|entry| mapped(entry, $map)) {
            if $this.contains_key(&key) {
                repeated.push(key);
            } else {
                $this.insert(key, value);
            }
        }
        for key in repeated {
            $this.remove(&key);
        }
    }};
}

containers! {
    <T> [] Option<T>: |it, map| it.as_mut_slice().map_ids(map);
    <T, E> [] Result<T, E>: |it, map| match it { Ok(it) => it.map_ids(map), Err(it) => it.map_ids(map) };
    <T> [const N: usize] [T; N]: |it, map| it.as_mut_slice().map_ids(map);
    <T> [] Vec<T>: |it, map| it.as_mut_slice().map_ids(map);
    <T> [] VecDeque<T>: |it, map| it.iter_mut().for_each(|it| it.map_ids(map));
    <T> [] LinkedList<T>: |it, map| it.iter_mut().for_each(|it| it.map_ids(map));
    <T: [Ord]> [] BinaryHeap<T>: |it, map| *it = it.drain().map(|it| mapped(it, map)).collect();
    <T: [Ord]> [] BTreeSet<T>:
        |it, map| *it = std::mem::take(it).into_iter().map(|it| mapped(it, map)).collect();
    <T: [Eq + Hash]> [S: BuildHasher] HashSet<T, S>: |it, map| {
        let items: Vec<_> = it.drain().map(|it| mapped(it, map)).collect();
        it.extend(items);
    };
    <K: [Ord], V> [] BTreeMap<K, V>: |it, map| refill_map!(it, std::mem::take(it), map);
    <K: [Eq + Hash], V> [S: BuildHasher] HashMap<K, V, S>:
        |it, map| refill_map!(it, it.drain().collect::<Vec<_>>(), map);

    <T> [] Wrapping<T>: |it, map| it.0.map_ids(map);
    <T> [] Saturating<T>: |it, map| it.0.map_ids(map);
    <T> [] Reverse<T>: |it, map| it.0.map_ids(map);
    <T> [] Range<T>: |it, map| { it.start.map_ids(map); it.end.map_ids(map) };
    <T: [Clone]> [] RangeInclusive<T>:
        |it, map| *it = mapped(it.start().clone(), map)..=mapped(it.end().clone(), map);
    <T> [] RangeFrom<T>: |it, map| it.start.map_ids(map);
    <T> [] RangeTo<T>: |it, map| it.end.map_ids(map);
    <T> [] RangeToInclusive<T>: |it, map| it.end.map_ids(map);
    <T> [] Bound<T>: |it, map| if let Bound::Included(it) | Bound::Excluded(it) = it { it.map_ids(map); };
    <T> [] Cell<T>: |it, map| it.get_mut().map_ids(map);
    <T> [] RefCell<T>: |it, map| it.get_mut().map_ids(map);
    <T> [] OnceCell<T>: |it, map| it.get_mut().into_iter().for_each(|it| it.map_ids(map));
    <T> [] OnceLock<T>: |it, map| it.get_mut().into_iter().for_each(|it| it.map_ids(map));
    <T> [] Mutex<T>: |it, map| it.get_mut().unwrap_or_else(PoisonError::into_inner).map_ids(map);
    <T> [] RwLock<T>: |it, map| it.get_mut().unwrap_or_else(PoisonError::into_inner).map_ids(map);

    <T: [Clone]> [] Rc<T>: |it, map| unshare(T::clone(it), map, |own| *it = own.into());
    <T: [Clone]> [] Arc<T>: |it, map| unshare(T::clone(it), map, |own| *it = own.into());
    <T: [Clone]> [] Rc<[T]>: |it, map| unshare(it.to_vec(), map, |own| *it = own.into());
    <T: [Clone]> [] Arc<[T]>: |it, map| unshare(it.to_vec(), map, |own| *it = own.into());
    <T: [Clone]> [] Cow<'_, [T]>: |it, map| unshare(it.to_vec(), map, |own| *it = own.into());
}

fn mapped<T: MapIds>(mut value: T, map: &mut dyn FnMut(NodeId) -> NodeId) -> T {
    value.map_ids(map);
    value
}

/// Maps the ids in the clone of a shared value, and passes it to `replace` if one has changed.
fn unshare<T: MapIds>(
    mut clone: T,
    map: &mut dyn FnMut(NodeId) -> NodeId,
    replace: impl FnOnce(T),
) {
    let mut has_changed = false;
    clone.map_ids(&mut |old| {
        let new = map(old);
        has_changed |= new != old;
        new
    });
    if has_changed {
        replace(clone);
    }
}

/// Calls `$each!` for each length of tuple that the standard library's own traits cover.
macro_rules! tuple_types {
    ($each:ident) => {
        $crate::map_ids::tuple_types!($each [] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 I 8 J 9 K 10 L 11 M);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $at:tt $ty:ident $($rest:tt)*) => {
        $each!($($done)* $at $ty);
        $crate::map_ids::tuple_types!($each [$($done)* $at $ty] $($rest)*);
    };
}
pub(crate) use tuple_types;

macro_rules! tuple {
    ($($at:tt $ty:ident)*) => {
        containers!(<$($ty),*> [] ($($ty,)*): |it, map| { $(it.$at.map_ids(map);)* };);
    };
}

tuple_types!(tuple);
