//! How a Rust type looks from Lua.
//!
//! Each type describes itself once, into a type-erased [`Schema`]. [`transfer`] uses the schema to
//! copy values from Lua to Rust, and [`export`] to copy them back.

mod builtin;
mod collections;
mod copying;
mod data;
mod description;
mod equality;
mod export;
mod intake;
mod method;
mod rejection;
mod schema;
#[cfg(feature = "glam")]
mod spatial;
mod transfer;
mod write;

pub(super) use data::atom_of;
pub use description::{Description, LuaNode};
pub(super) use export::{Outlet, Seen};
pub(super) use intake::{Copier, Intake, Source, finite, text_len};
pub use method::Method;
pub(super) use method::Returned;
pub(super) use rejection::Rejection;
pub(super) use schema::{
    Collection, Field, Form, KIND, Kept, MemberId, Schema, Step, Type, TypeIndex, cast, unbox,
};
pub(super) use transfer::{ONE_PART_OF_A_ROTATION, key_name};
pub(super) use write::Write;
