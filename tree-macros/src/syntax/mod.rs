//! Turns a macro's tokens into a syntax tree.
//!
//! A body is ordinary Rust with verbs in it, and the tree keeps two views of it:
//!
//! - the Rust itself, as `syn` parsed it, with a numbered [`Hole`] in place of each verb, which is
//!   what gets expanded;
//! - its [`Step`]s, the verbs with the branches and loops around them and nothing else, which is
//!   what gets analysed.

mod ast;
mod bare_names;
mod callee;
mod declared;
mod fragments;
mod groups;
mod input;
mod keywords;
mod lower;
mod macro_args;
mod nesting;
mod numbers;
mod operand;
mod placeholders;
mod prepare;
mod repair;
mod spelling;
mod tokens;
mod verb;

pub(crate) use self::ast::*;
pub(crate) use self::callee::{callee, is_capitalised};
pub(crate) use self::declared::{Declared, optional};
pub(crate) use self::input::{PathMacro, PrefabFn, Scene, Subject, crate_option};
pub(crate) use self::lower::condition;
pub(crate) use self::nesting::refuse_if_too_deep;
pub(crate) use self::placeholders::is_placeholder;
pub(crate) use self::prepare::prepare;
pub(crate) use self::repair::unrepair;
pub(crate) use self::spelling::{field_ident, mention, push_name, spell};
pub(crate) use self::tokens::words;
