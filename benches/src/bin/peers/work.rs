//! The rows of the table. Every contender gets the same seeded edits.

use fastrand::Rng;
use tree_benches::{Samples, timed};

use crate::scene::Contender;

const NPCS: u32 = 10_000;
const REPEATS: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Build,
    LookUpText,
    LookUp,
    SwapWeapon,
    Respawn,
    Move(&'static str),
    DeleteEverything,
    Frame,
}

pub struct Outcome {
    pub seconds: f64,
    /// The same for every contender that did the same work.
    pub checksum: u64,
}

impl Work {
    pub const ALL: &[(Self, &str)] = &[
        (Self::Build, "build the scene"),
        (Self::LookUpText, "look up `npc[id].left_hand` from text"),
        (Self::LookUp, "look it up with `path!`"),
        (Self::SwapWeapon, "swap a weapon"),
        (Self::Respawn, "delete an NPC and spawn another"),
        (Self::Move("cellar"), "move an NPC to an older layer"),
        (Self::Move("attic"), "move an NPC to a newer layer"),
        (Self::DeleteEverything, "delete everything"),
        (Self::Frame, "frame on a churned tree: 100 edits and `propagate`"),
    ];

    pub fn run<C: Contender>(self) -> Option<Outcome> {
        let (built, scene) = timed(|| C::build(NPCS));
        let mut game = Game::new(scene, NPCS);
        let mut found = 0;
        let each = |count: usize, (seconds, ()): (f64, ())| seconds / count as f64;
        let seconds = match self {
            Self::Build => built,
            Self::LookUpText => {
                let paths: Vec<_> =
                    (0..REPEATS).map(|_| format!("npc[{}].left_hand", game.any_npc())).collect();
                each(
                    REPEATS,
                    timed(|| {
                        paths
                            .iter()
                            .for_each(|path| found += game.scene.look_up_text(path).checksum())
                    }),
                )
            }
            Self::LookUp => {
                let ids: Vec<_> = (0..REPEATS).map(|_| game.any_npc()).collect();
                each(
                    REPEATS,
                    timed(|| ids.iter().for_each(|&id| found += game.scene.look_up(id).checksum())),
                )
            }
            Self::SwapWeapon => {
                each(REPEATS, timed(|| (0..REPEATS).for_each(|_| game.swap_weapon())))
            }
            Self::Respawn => {
                each(REPEATS / 4, timed(|| (0..REPEATS / 4).for_each(|_| game.respawn())))
            }
            Self::Move(_) if !C::CAN_MOVE => return None,
            Self::Move(layer) => {
                game.rng.shuffle(&mut game.ids);
                each(
                    game.ids.len(),
                    timed(|| game.ids.iter().for_each(|&id| game.scene.move_npc(id, "npc", layer))),
                )
            }
            Self::DeleteEverything => timed(|| game.scene.delete_everything()).0,
            Self::Frame => {
                game.churn();
                (0..100).map(|_| timed(|| game.frame()).0).collect::<Samples>().median()
            }
        };
        game.scene.propagate();
        Some(Outcome { seconds, checksum: found + game.scene.checksum() })
    }
}

pub struct Game<C> {
    pub scene: C,
    ids: Vec<u32>,
    next_id: u32,
    rng: Rng,
}

impl<C: Contender> Game<C> {
    pub fn new(scene: C, npcs: u32) -> Self {
        Self { scene, ids: (0..npcs).collect(), next_id: npcs, rng: Rng::with_seed(1) }
    }

    fn any_npc(&mut self) -> u32 {
        self.ids[self.rng.usize(..self.ids.len())]
    }

    fn swap_weapon(&mut self) {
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
