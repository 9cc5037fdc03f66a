//! A scene in play. Every contender gets the same seeded edits.

use fastrand::Rng;

use crate::scene::Contender;

pub struct Game<C> {
    pub scene: C,
    pub ids: Vec<u32>,
    next_id: u32,
    pub rng: Rng,
}

impl<C: Contender> Game<C> {
    pub fn new(scene: C, npcs: u32) -> Self {
        Self { scene, ids: (0..npcs).collect(), next_id: npcs, rng: Rng::with_seed(1) }
    }

    pub fn any_npc(&mut self) -> u32 {
        self.ids[self.rng.usize(..self.ids.len())]
    }

    pub fn swap_weapon(&mut self) {
        let id = self.any_npc();
        self.scene.swap_weapon(id, self.rng.u32(..64));
    }

    pub fn respawn(&mut self) {
        let at = self.rng.usize(..self.ids.len());
        self.scene.respawn(std::mem::replace(&mut self.ids[at], self.next_id), self.next_id);
        self.next_id += 1;
    }

    /// Half are weapon swaps, and half replace an NPC.
    fn edits(&mut self, count: usize) {
        for _ in 0..count / 2 {
            self.swap_weapon();
            self.respawn();
        }
    }

    /// Replaces each NPC three times on average.
    pub fn churn(&mut self) {
        self.edits(self.ids.len() * 6);
    }

    pub fn frame(&mut self) {
        self.edits(100);
        self.scene.propagate();
    }
}
