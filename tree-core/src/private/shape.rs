//! What the expansions use to define a shape, to look one up, and to check code against one.

use std::marker::PhantomData;

use crate::builder::{Builder, Prefab};
use crate::error::Result;
use crate::shape::SceneShape;
pub use crate::shape::check::check;
pub use crate::shape::clash::{Event, refuse_clash};
pub use crate::shape::table::{Entry, Mount, Move, Source, Table, table_id};

pub const NO_NAMES: &Table = &Table::EMPTY;

/// Returns `table`. Its bound on `S` gives the compile error for a type that is not a shape.
///
/// A table refers to another through an inherent `const fn`. If it used [`SceneShape::TABLE`], two
/// tables that refer to each other would be a compile-time cycle.
pub const fn table_of<S: SceneShape + ?Sized>(table: &'static Table) -> &'static Table {
    table
}

/// Provides a fallback `__table` function for every type, so that a type with no shape gets only
/// the error from [`table_of`].
pub trait NoTable {
    fn __table() -> &'static Table {
        super::unknown()
    }
}

impl<S: ?Sized> NoTable for S {}

/// `MaybeShape::<S>::TABLE` is the table of `S`, or else the `None` of [`NoShape`].
pub struct MaybeShape<S: ?Sized>(PhantomData<S>);

impl<S: SceneShape + ?Sized> MaybeShape<S> {
    pub const TABLE: Option<&'static Table> = Some(S::TABLE);
}

pub trait NoShape {
    const TABLE: Option<&'static Table> = None;
}

impl<S: ?Sized> NoShape for MaybeShape<S> {}

/// What the function of a `#[shape]` returns.
pub struct Checked<S, P>(P, PhantomData<fn(S)>);

pub fn checked<S, P>(prefab: P) -> Checked<S, P> {
    Checked(prefab, PhantomData)
}

#[diagnostic::do_not_recommend]
impl<T, S: SceneShape, P: Prefab<T>> Prefab<T> for Checked<S, P> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        self.0.mount_into(builder)?;
        builder.check_shape::<S>()
    }
}

/// Exported under the name of each prefab that has a shape.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_shape {
    ({ $($with:tt)* } { $($without:tt)* }) => { $($with)* };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __without_shape {
    ({ $($with:tt)* } { $($without:tt)* }) => { $($without)* };
}
