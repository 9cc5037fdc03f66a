//! Lets the derives of `Merge` and `MapIds` treat a field by the traits that its type has.
//!
//! An expansion calls a method on `&&&Field`. Method lookup takes off one `&` at a time, and skips
//! an impl whose bounds do not hold. So the impl with the most `&`s that applies is the one used.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::id::NodeId;
use crate::live::merge::{Merge, replace_whole};
use crate::map_ids::{Items, MapIds};

pub struct Field<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Field<T> {
    pub const NEW: Self = Self(PhantomData);
}

macro_rules! choices {
    ($method:ident: $($name:ident for $field:ty where [$($bounds:tt)*] => $choice:ident;)*) => {$(
        pub trait $name {
            #[inline]
            fn $method(&self) -> $choice {
                $choice
            }
        }

        impl<T: ?Sized + $($bounds)*> $name for $field {}
    )*};
}

pub struct Own;
pub struct Hashed;
pub struct Printed;
pub struct Compared;
pub struct Mapped;
pub struct Opened;
pub struct Ignored;

choices! { __merger:
    HasMerge for &&&Field<T> where [Merge] => Own;
    HasHash for &&Field<T> where [Hash] => Hashed;
    HasDebug for &Field<T> where [Debug] => Printed;
    HasEq for Field<T> where [] => Compared;
}

choices! { __mapper:
    HasMapIds for &&Field<T> where [MapIds] => Mapped;
    HasItems for &Field<T> where [Items] => Opened;
    HasNoIds for Field<T> where [] => Ignored;
}

// For a type that is not written as a container, so that the macro cannot name its items.
choices! { __leaf_mapper:
    IsMapped for &Field<T> where [MapIds] => Mapped;
    IsIgnored for Field<T> where [] => Ignored;
}

/// A field that has no `Merge` of its own.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot be merged",
    label = "needs `Merge`, or else `Clone` and `PartialEq`",
    note = "to keep the game's value on every reload, write `#[merge(skip)]` on the field"
)]
pub trait Whole: Clone + PartialEq {}

#[diagnostic::do_not_recommend]
impl<T: Clone + PartialEq> Whole for T {}

macro_rules! mergers {
    ($($merger:ident: [$($bounds:tt)*], $is_same:expr, $fingerprint:expr;)*) => {$(
        impl $merger {
            #[inline]
            pub fn is_same<T: Whole + $($bounds)*>(self, a: &T, b: &T) -> bool {
                $is_same(a, b)
            }

            #[inline]
            pub fn merge<T: Whole + $($bounds)*>(self, value: &mut T, old: &T, new: &T) -> bool {
                replace_whole(value, old, new, $is_same)
            }

            #[inline]
            pub fn fingerprint<T: $($bounds)*, H: Hasher>(self, value: &T, hasher: &mut H) {
                $fingerprint(value, hasher);
            }
        }
    )*};
}

mergers! {
    Hashed: [Hash], T::eq, T::hash;
    Printed: [Debug], prints_the_same, |_, _| {};
    Compared: [], |a: &T, b: &T| a == b || (has_nan(a) && has_nan(b)), |_, _| {};
}

#[inline]
#[expect(clippy::eq_op, reason = "only a NaN differs from itself")]
fn has_nan<T: PartialEq>(value: &T) -> bool {
    value != value
}

/// A NaN makes `==` false even for an unchanged value. Comparing the `Debug` output still shows
/// whether it has changed.
#[inline]
fn prints_the_same<T: PartialEq + Debug>(a: &T, b: &T) -> bool {
    a == b || (has_nan(a) && has_nan(b) && format!("{a:?}") == format!("{b:?}"))
}

impl Own {
    #[inline]
    pub fn is_same<T: Merge>(self, a: &T, b: &T) -> bool {
        a.is_same(b)
    }

    #[inline]
    pub fn merge<T: Merge>(self, value: &mut T, old: &T, new: &T) -> bool {
        value.merge(old, new)
    }

    #[inline]
    pub fn fingerprint<T: Merge, H: Hasher>(self, value: &T, hasher: &mut H) {
        value.fingerprint(hasher);
    }
}

pub type IdMap<'a> = dyn FnMut(NodeId) -> NodeId + 'a;

/// Says whether the type of a field, as it is written, mentions `NodeId`.
pub struct MentionsIds<const IS_SO: bool>;

#[diagnostic::on_unimplemented(
    message = "the ids in `{T}` cannot be mapped",
    label = "it does not implement `MapIds`",
    note = "implement `MapIds` by hand, or write `#[map_ids(skip)]` to leave these ids alone"
)]
pub trait MayIgnore<T: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> MayIgnore<T> for MentionsIds<false> {}

impl Mapped {
    #[inline]
    pub fn map<T: MapIds + ?Sized, Item: ?Sized, M>(
        self,
        (value, ..): (&mut T, M, Field<Item>),
        map: &mut IdMap<'_>,
        _: impl FnMut(&mut Item, &mut IdMap<'_>),
    ) {
        value.map_ids(map);
    }
}

impl Opened {
    /// Maps the ids in a container whose items are not all `MapIds`, such as a map with foreign
    /// keys.
    #[inline]
    pub fn map<T: Items + ?Sized, M>(
        self,
        (value, ..): (&mut T, M, Field<T::Item>),
        map: &mut IdMap<'_>,
        mut map_item: impl FnMut(&mut T::Item, &mut IdMap<'_>),
    ) {
        value.each_item(|item| map_item(item, map));
    }
}

impl Ignored {
    #[inline]
    pub fn map<T: ?Sized, Item: ?Sized, M: MayIgnore<T>>(
        self,
        _: (&mut T, M, Field<Item>),
        _: &mut IdMap<'_>,
        _: impl FnMut(&mut Item, &mut IdMap<'_>),
    ) {
    }
}
