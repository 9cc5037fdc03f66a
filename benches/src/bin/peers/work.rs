//! The rows of the tables.

use tree_benches::{Samples, timed};

use crate::flat::Flat;
use crate::game::Game;
use crate::ours::Ours;
use crate::scene::{Contender, Node, checksum};
use tree_benches::heap;

const NPCS: u32 = 10_000;
const REPEATS: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Build { reserves: bool },
    LookUpText,
    LookUp,
    ReadKept,
    SwapWeapon,
    Respawn,
    Move(&'static str),
    DeleteEverything,
    Frame,
    Propagate { churned: bool },
    BuildAndFrame { npcs: u32 },
    Overhead,
    Growth { respawns: usize },
}

pub struct Outcome {
    /// Seconds, unless the row is about memory.
    pub figure: f64,
    /// The same for every contender that did the same work.
    pub checksum: u64,
}

/// The mean time of `work` for each of `items`.
fn each<I>(items: impl ExactSizeIterator<Item = I>, work: impl FnMut(I)) -> f64 {
    let count = items.len() as f64;
    timed(|| items.for_each(work)).0 / count
}

fn times(count: usize, mut work: impl FnMut()) -> Samples {
    (0..count).map(|_| timed(&mut work).0).collect()
}

impl Work {
    pub const ALL: &[(Self, &str)] = &[
        (Self::Build { reserves: false }, "build the scene"),
        (Self::Build { reserves: true }, "build it after `reserve`"),
        (Self::LookUpText, "look up `npc[id].left_hand` from text"),
        (Self::LookUp, "`find` it with `path!`, and read the value"),
        (Self::ReadKept, "read it through an id that was kept"),
        (Self::SwapWeapon, "swap a weapon"),
        (Self::Respawn, "delete an NPC and spawn another"),
        (Self::Move("cellar"), "move an NPC to an older layer"),
        (Self::Move("attic"), "move an NPC to a newer layer"),
        (Self::DeleteEverything, "delete everything"),
        (Self::Frame, "churned frame: 100 edits and `propagate`"),
        (Self::Propagate { churned: false }, "`propagate` alone, fresh"),
        (Self::Propagate { churned: true }, "`propagate` alone, churned"),
        (Self::BuildAndFrame { npcs: 1000 }, "a build and a frame, 20,000 nodes"),
        (Self::BuildAndFrame { npcs: 10_000 }, "a build and a frame, 200,000 nodes"),
        (Self::BuildAndFrame { npcs: 100_000 }, "a build and a frame, 2,000,000 nodes"),
        (Self::Overhead, "bytes for each node besides its value, with spare capacity"),
        (Self::Growth { respawns: 100_000 }, "after 100,000 respawns ÷ fresh"),
        (Self::Growth { respawns: 1_000_000 }, "after 1,000,000 respawns ÷ fresh"),
    ];

    pub fn is_memory(self) -> bool {
        matches!(self, Self::Overhead | Self::Growth { .. })
    }

    pub fn run<C: Contender>(self) -> Option<Outcome> {
        let npcs = if let Self::BuildAndFrame { npcs } = self { npcs } else { NPCS };
        let empty = if self.is_memory() { heap::bytes() } else { 0.0 };
        let (built, scene) = timed(|| C::build(npcs, self == Self::Build { reserves: true }));
        let fresh = if self.is_memory() { heap::bytes() - empty } else { 0.0 };
        let (mut game, mut found) = (Game::new(scene, npcs), 0);
        if matches!(self, Self::Frame | Self::Propagate { churned: true }) {
            game.churn();
        }
        let figure = match self {
            Self::Build { .. } => built,
            Self::LookUpText => {
                let paths: Vec<_> =
                    (0..REPEATS).map(|_| format!("npc[{}].left_hand", game.any_npc())).collect();
                each(paths.iter(), |path| found += checksum(game.scene.look_up_text(path)))
            }
            Self::LookUp => {
                let ids: Vec<_> = (0..REPEATS).map(|_| game.any_npc()).collect();
                let scene = &game.scene;
                each(ids.iter(), |&id| found += checksum(scene.world(scene.left_hand(id))))
            }
            Self::ReadKept => {
                let npcs: Vec<_> = (0..REPEATS).map(|_| game.any_npc()).collect();
                let ids: Vec<_> = npcs.iter().map(|&id| game.scene.left_hand(id)).collect();
                each(ids.iter(), |&id| found += checksum(game.scene.world(id)))
            }
            Self::SwapWeapon => each(0..REPEATS, |_| game.swap_weapon()),
            Self::Respawn => {
                // In a fresh tree each NPC is one run of rows, which is our best case.
                (0..3 * NPCS).for_each(|_| game.swap_weapon());
                each(0..REPEATS / 4, |_| game.respawn())
            }
            Self::Move(_) if !C::CAN_MOVE => return None,
            Self::Move(layer) => {
                game.rng.shuffle(&mut game.ids);
                let moves = each(game.ids.iter(), |&id| game.scene.move_npc(id, "npc", layer));
                // Work that the moves have left for the next pass counts as theirs.
                let first = timed(|| game.scene.propagate()).0;
                let usual = times(5, || game.scene.propagate()).median();
                moves + (first - usual).max(0.0) / f64::from(NPCS)
            }
            Self::DeleteEverything if !C::CAN_FREE => return None,
            Self::DeleteEverything => timed(|| game.scene.delete_everything()).0,
            Self::Frame => each(0..300, |_| game.frame()),
            Self::Propagate { .. } => times(101, || game.scene.propagate()).median(),
            Self::BuildAndFrame { .. } => built + timed(|| game.frame()).0,
            Self::Overhead => fresh / f64::from(20 * npcs) - size_of::<Node>() as f64,
            Self::Growth { respawns } => {
                for _ in 0..respawns / 50 {
                    (0..50).for_each(|_| game.respawn());
                    game.scene.tidy();
                }
                (heap::bytes() - empty) / fresh
            }
        };
        game.scene.propagate();
        Some(Outcome { figure, checksum: found + game.scene.checksum() })
    }

    pub fn run_flat(self) -> Option<Outcome> {
        let Self::Propagate { churned } = self else { return None };
        let mut game = Game::new(Ours::build(NPCS, false), NPCS);
        if churned {
            game.churn();
        }
        let mut flat = Flat::of(&game.scene.0);
        Some(Outcome {
            figure: times(101, || flat.propagate()).median(),
            checksum: flat.checksum(),
        })
    }
}
