//! The derive macros.

#[cfg(feature = "lua")]
pub(crate) mod lua_node;
pub(crate) mod map_ids;
pub(crate) mod merge;
mod variants;
