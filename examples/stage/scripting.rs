//! What the game offers to scripts.

#![expect(clippy::unreadable_literal, reason = "colours")]

use tree_core::lua::{Caller, Runtime};
use tree_core::{NodeId, Result};

use crate::{Axe, Character, Node, Sword, Torch};

/// A sandbox with the prefabs that scripts may mount, and the functions that they may call.
///
/// # Errors
///
/// If Lua cannot start.
pub fn runtime() -> Result<Runtime<Node>> {
    let mut lua = Runtime::new()?;
    lua.register_function("nearest", nearest)?;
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

/// Returns the child of `among` that is nearest to the node `to`.
fn nearest(caller: &Caller<Node>, among: NodeId, to: NodeId) -> Result<Option<NodeId>> {
    let tree = caller.tree();
    let position = |id| tree.world_transform(id).map(|world| world.translation);
    let centre = position(to)?;
    let distance = |id| position(id).map_or(f32::MAX, |at| at.distance(centre));
    Ok(tree.children(among).min_by(|&a, &b| distance(a).total_cmp(&distance(b))))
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
