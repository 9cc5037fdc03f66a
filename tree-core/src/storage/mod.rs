//! The storage behind a tree. Nothing outside this module touches links or the name index.
//!
//! A node is spread over four places, so that each kind of work reads only what it needs:
//!
//! - [`addresses`]: its generation and its row, which is all that a lookup by id reads.
//! - [`nodes`]: its links and its scope, in a slab. A node keeps its key for life.
//! - [`column`]: its value, in a dense column with parents first. Rows move.
//! - [`index`]: its name, if it has one, in one hash table for all scopes.
//!
//! Every change happens inside a transaction, which the [`journal`] can undo, the [`record`] can
//! report and the [`history`] can keep. Each file states its own invariants. [`verify`] checks them all, except that a
//! generation never goes down.

// The parts. Each is a data structure that knows nothing of the store.
mod addresses;
mod bits;
mod column;
mod dirty;
mod history;
mod index;
mod journal;
mod mark;
mod nodes;
mod record;
mod scope;
mod source;
mod sources;
mod step;

mod store;

// The operations, which keep the parts in step.
mod announce;
mod convert;
mod delete;
mod detach;
mod exchange;
mod linking;
mod links;
mod naming;
mod order;
mod recording;
mod structure;
mod transaction;
mod undo;
mod updates;
mod values;
mod verify;

#[cfg(test)]
mod layout_tests;

pub(crate) use addresses::Vacancies;
pub(crate) use bits::KeySet;
pub(crate) use history::Direction;
pub(crate) use index::RowHint;
pub(crate) use journal::Anchor;
pub(crate) use links::{Among, Preorder};
pub use record::Change;
pub(crate) use scope::{Place, Scope};
pub(crate) use source::{
    At, Content, Entry, Layout, Link, LinkKind, PerNode, Prints, SOURCE_GENERATIONS, Source, TOP,
    own_id, own_node,
};
pub(crate) use store::{Absence, Store};
pub(crate) use structure::Refusal;
