//! Finding the ids in a value, so that they can follow a copy or a reload.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};

use crate::id::NodeId;

/// A value whose [`NodeId`]s can be replaced. [Derive](macro@crate::live::MapIds) it for your node type.
///
/// [`Live`](crate::live::Live) and [`Editor::paste`](crate::editor::Editor::paste) create nodes with
/// new ids, and use this trait to point the ids in the values at those nodes.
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
/// If several keys of a map become the same key, their entries are removed.
#[diagnostic::on_unimplemented(
    note = "add `#[derive(MapIds)]` to `{Self}`, also if it holds no id"
)]
pub trait MapIds {
    /// Replaces each id in `self` with what `map` returns for it.
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId);
}

impl MapIds for NodeId {
    #[inline]
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        *self = map(*self);
    }
}

macro_rules! holds_no_ids {
    ($($ty:ty),*) => {$(
        impl $crate::map_ids::MapIds for $ty {
            #[inline]
            fn map_ids(&mut self, _: &mut dyn FnMut($crate::NodeId) -> $crate::NodeId) {}
        }
    )*};
}
#[cfg(feature = "glam")]
pub(crate) use holds_no_ids;

holds_no_ids!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
holds_no_ids!((), bool, char, str, &str, String, Cow<'_, str>, crate::path::Path);

/// A container that can lend its items one by one. The items of a map are pairs.
pub trait Items {
    type Item: ?Sized;

    fn each_item(&mut self, f: impl FnMut(&mut Self::Item));
}

macro_rules! containers {
    ($([$($generics:tt)*] $ty:ty => $item:ty, |$this:ident, $f:ident| $each:expr;)*) => {$(
        impl<$($generics)*> Items for $ty {
            type Item = $item;

            #[inline]
            #[allow(unused_mut, reason = "some pass `f` on")]
            fn each_item(&mut self, mut $f: impl FnMut(&mut $item)) {
                let $this = self;
                $each;
            }
        }

        impl<$($generics)*> MapIds for $ty where $item: MapIds {
            #[inline]
            fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
                self.each_item(|item| item.map_ids(map));
            }
        }
    )*};
}

/// Like [`refill`]. Entries whose keys become equal are all left out, because which of them came last
/// would depend on the map's order.
macro_rules! refill_map {
    ($entries:expr, $f:ident, $map:ident) => {{
        let mut repeated = Vec::new();
        for mut entry in $entries {
            $f(&mut entry);
            if $map.contains_key(&entry.0) {
                repeated.push(entry.0);
            } else {
                $map.insert(entry.0, entry.1);
            }
        }
        for key in repeated {
            $map.remove(&key);
        }
    }};
}

containers! {
    [T] Option<T> => T, |this, f| this.iter_mut().for_each(f);
    [T] [T] => T, |this, f| this.iter_mut().for_each(f);
    [T, const N: usize] [T; N] => T, |this, f| this.iter_mut().for_each(f);
    [T] Vec<T> => T, |this, f| this.iter_mut().for_each(f);
    [T] VecDeque<T> => T, |this, f| this.iter_mut().for_each(f);
    [T: ?Sized] Box<T> => T, |this, f| f(this);
    [T: Ord] BTreeSet<T> => T, |this, f| refill(std::mem::take(this), f, this);
    [K: Ord, V] BTreeMap<K, V> => (K, V), |this, f| refill_map!(std::mem::take(this), f, this);
    [T: Eq + Hash, S: BuildHasher] HashSet<T, S> => T,
        |this, f| refill(this.drain().collect::<Vec<_>>(), f, this);
    [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S> => (K, V),
        |this, f| refill_map!(this.drain().collect::<Vec<_>>(), f, this);
}

/// A key cannot change while it is in its set or map.
fn refill<T>(
    items: impl IntoIterator<Item = T>,
    mut f: impl FnMut(&mut T),
    to: &mut impl Extend<T>,
) {
    to.extend(items.into_iter().map(|mut item| {
        f(&mut item);
        item
    }));
}

macro_rules! tuples {
    ($(($($at:tt $ty:ident)*))*) => {$(
        impl<$($ty: MapIds),*> MapIds for ($($ty,)*) {
            #[inline]
            fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
                $(self.$at.map_ids(map);)*
            }
        }
    )*};
}

tuples!((0 A) (0 A 1 B) (0 A 1 B 2 C) (0 A 1 B 2 C 3 D));
