//! The scene that every contender builds, and what it must be able to do with it.
//!
//! The root has three layers, oldest first: `cellar`, `npc` and `attic`. Each NPC has 20 nodes, of
//! which three are named: the NPC itself, by its id, and its two hands.

use tree_core::glam::{Affine3A, Vec3};

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub local: Affine3A,
    pub world: Affine3A,
}

impl Node {
    /// Small whole numbers add up exactly, so the order of a sum cannot change a checksum.
    #[inline]
    pub fn at(x: u32) -> Self {
        let local = Affine3A::from_translation(Vec3::new((x % 64) as f32, 1.0, 0.0));
        Self { local, world: local }
    }
}

#[inline]
pub fn checksum(world: &Affine3A) -> u64 {
    (world.translation.x + 100.0 * world.translation.y) as u64
}

/// The NPCs' nodes, the layers and the root.
pub fn nodes_for(npcs: u32) -> usize {
    20 * npcs as usize + 4
}

pub trait Contender: Sized {
    type Id: Copy;
    /// Whether a node can be given another parent.
    const CAN_MOVE: bool = true;
    /// Whether a deleted node is freed.
    const CAN_FREE: bool = true;

    /// If it `reserves`, it first makes room for the whole scene.
    fn build(npcs: u32, reserves: bool) -> Self;
    fn look_up_text(&self, path: &str) -> &Affine3A;
    /// `npc[id].left_hand`
    fn left_hand(&self, id: u32) -> Self::Id;
    fn world(&self, id: Self::Id) -> &Affine3A;
    /// Empties the left hand, and puts a weapon of three nodes into it.
    fn swap_weapon(&mut self, id: u32, weapon: u32);
    fn respawn(&mut self, old: u32, new: u32);
    fn move_npc(&mut self, id: u32, from: &str, to: &str);
    fn delete_everything(&mut self);
    fn propagate(&mut self);
    /// What a game would do between frames to keep memory in check.
    fn tidy(&mut self) {}
    /// The sum over all nodes.
    fn checksum(&mut self) -> u64;
}
