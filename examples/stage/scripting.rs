//! What the game offers to scripts.

#![expect(clippy::unreadable_literal, reason = "colours")]

use tree_core::Result;
use tree_core::lua::Runtime;

use crate::{Axe, Character, Node, Sword, Torch};

/// A sandbox with the prefabs that scripts may mount.
///
/// # Errors
///
/// If Lua cannot start.
pub fn runtime() -> Result<Runtime<Node>> {
    let mut lua = Runtime::new()?;
    lua.register("character", |clothes: Option<String>| {
        Character(match clothes.as_deref() {
            Some("red") => 0xc9483b,
            Some("green") => 0x4f9a5e,
            Some("blue") => 0x3f6fc4,
            _ => 0xb99b72,
        })
    })?;
    lua.register("axe", Axe)?;
    lua.register("sword", Sword)?;
    lua.register("torch", |height: Option<f32>| Torch(height.unwrap_or(0.6)))?;
    Ok(lua)
}

#[test]
fn the_lua_listings_of_the_manual_run() -> Result<()> {
    let manual = concat!(
        include_str!("../../README.md"),
        include_str!("../../docs/lua.md"),
        include_str!("../../docs/verbs.md")
    );
    let listings: Vec<_> =
        manual.split("```").filter_map(|part| part.strip_prefix("lua")).collect();
    assert!(listings.len() > 5);
    listings
        .iter()
        .try_for_each(|listing| runtime()?.run(&mut tree_core::Tree::new(), "listing", listing))
}
