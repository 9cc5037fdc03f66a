//! The village: building it once, and steering the few named nodes each frame.

#![expect(clippy::unreadable_literal, reason = "colours")]

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use stage::{Axe, Character, Node, Sword, Torch, at, part};
use tree_core::glam::{Quat, Vec3};
use tree_core::{Prefab, Result, Tree, path, prefab, scene};

const VILLAGERS: u8 = 100;
const WOOD: u32 = 0x6b4630;
const STONE: u32 = 0xb4aea6;
const SAND: u32 = 0xe3cb9c;

fn pick<const N: usize>(rng: &mut Rng, colours: [u32; N]) -> u32 {
    colours[rng.usize(..N)]
}

/// A node on a circle round the square, facing its middle.
fn around(angle: f32, radius: f32) -> Node {
    at(radius * angle.sin(), 0.0, radius * angle.cos()).turned(angle + PI)
}

#[prefab]
fn House(rng: &mut Rng, storeys: u8) -> impl Prefab<Node> {
    let (width, height) = (4.6 + rng.f32() * 1.4, 2.6 * f32::from(storeys));
    let tiles = pick(rng, [0xb5523b, 0xc96f3d, 0x8f4040, 0x4f6d8a]);
    create(_ = part("box", [width, height, 4.4], pick(rng, [0xf5e9d0, 0xf0d9b0, 0xe9e2da])), {
        create(_ = part("box", [width + 0.2, 0.45, 4.6], STONE));
        create(_ = part("roof", [width + 0.8, 2.3, 5.4], tiles).at(0.0, height, 0.0), {
            create(_ = part("box", [0.6, 2.6, 0.6], STONE).at(width / 3.0, 0.0, -0.8));
        });
        create(_ = part("box", [1.0, 2.0, 0.3], WOOD).at(0.0, 0.0, 2.2));
        for (x, z) in [(-0.5, -2.2), (-0.5, 2.2), (0.5, -2.2), (0.5, 2.2)] {
            create(_ = part("box", [0.24, height, 0.24], WOOD).at(x * width, 0.0, z));
        }
        for floor in (0..storeys).map(|storey| 2.6 * f32::from(storey)) {
            create(_ = part("box", [width + 0.12, 0.18, 4.52], WOOD).at(0.0, floor + 2.4, 0.0));
            for x in [-0.3 * width, 0.3 * width] {
                create(
                    _ = part("box", [0.7, 0.8, 4.5], 0xffd873).glowing().at(x, floor + 1.1, 0.0),
                );
            }
            create(
                _ = part("box", [width + 0.1, 0.8, 0.7], 0xffd873).glowing().at(
                    0.0,
                    floor + 1.1,
                    0.0,
                ),
            );
        }
    });
}

#[prefab]
fn Windmill() -> impl Prefab<Node> {
    create(_ = part("drum", [4.6, 8.0, 4.6], 0xf5e9d0), {
        create(_ = part("cone", [6.2, 3.2, 6.2], 0x8f4040).at(0.0, 8.0, 0.0));
        create(sails = at(0.0, 7.6, 3.1), {
            for quarter in [0.0, 1.0, 2.0, 3.0] {
                create(_ = part("box", [0.2, 5.2, 0.2], WOOD), |spar| {
                    spar.transform.rotation = Quat::from_rotation_z(quarter * FRAC_PI_2);
                    create(_ = part("box", [1.2, 4.0, 0.06], 0xfffaf0).at(0.7, 1.2, 0.0));
                });
            }
        });
    });
}

/// Trees that stand close together share a parent, so one test culls them all.
#[prefab]
fn Copse(rng: &mut Rng) -> impl Prefab<Node> {
    for _ in 0..5 {
        let trunk = part("box", [0.45, 1.6, 0.45], WOOD).turned(rng.f32() * TAU);
        create(_ = trunk.at(rng.f32() * 11.0 - 5.5, 0.0, rng.f32() * 11.0 - 5.5), |trunk| {
            trunk.transform.scale = Vec3::splat(0.8 + 0.6 * rng.f32());
            if rng.u8(..3) == 0 {
                let leaves = pick(rng, [0x7fb04a, 0xe0a63c, 0xd9773b]);
                create(_ = part("ball", [3.4, 3.2, 3.4], leaves).at(0.0, 1.4, 0.0));
            } else {
                let needles = pick(rng, [0x2f7350, 0x3d8755, 0x2b6650]);
                for (y, width) in [(1.0, 3.3), (2.2, 2.6), (3.4, 1.8)] {
                    create(_ = part("cone", [width, 2.3, width], needles).at(0.0, y, 0.0));
                }
            }
        });
    }
}

#[prefab]
fn Countryside(rng: &mut Rng) -> impl Prefab<Node> {
    for x in (-12..=12_i8).map(f32::from) {
        create(_ = at(16.0 * x, 0.0, 0.0), {
            for z in (-12..=12_i8).map(f32::from) {
                create(_ = part("box", [16.0, 0.0, 16.0], 0x8db35a).at(0.0, 0.0, 16.0 * z));
            }
        });
    }
    for _ in 0..70 {
        create(_ = around(rng.f32() * TAU, 38.0 + rng.f32() * 34.0), { mount(Copse(rng)) });
    }
    for peak in (0..30_u8).map(f32::from) {
        let (width, height) = (50.0 + 30.0 * rng.f32(), 7.0 + 12.0 * rng.f32());
        create(_ = around(peak * TAU / 30.0, 120.0 + 30.0 * rng.f32()), {
            create(_ = part("cone", [width, height, width], 0x5d7f8f));
        });
    }
}

#[prefab]
fn Map(rng: &mut Rng) -> impl Prefab<Node> {
    mount(Countryside(rng));
    create(_ = part("drum", [33.0, 0.04, 33.0], SAND), {
        create(_ = part("drum", [7.4, 0.3, 7.4], STONE));
        create(_ = part("drum", [5.0, 0.6, 5.0], 0xcfc8bc));
    });
    for lot in 0..14_u8 {
        let (angle, storeys) =
            (f32::from(lot) * TAU / 14.0, if (5..12).contains(&lot) { rng.u8(1..=2) } else { 1 });
        if lot > 2 {
            create(_ = around(angle, 19.5 + rng.f32() * 1.5), { mount(House(rng, storeys)) });
        }
        create(_ = around(angle + 0.22, 15.6), { mount(Torch(2.2)) });
    }
    create(mill = around(3.25, 32.0), |mill| {
        mill.transform.scale = Vec3::splat(1.2);
        mount(Windmill());
    });
    create(hero = at(0.0, 0.6, 0.0).turned(0.2), |hero| {
        hero.transform.scale = Vec3::splat(1.9);
        mount(Character(0x2f62d0));
    });
    create(npc, {
        for id in 0..VILLAGERS {
            let clothes = pick(rng, [0xc9483b, 0x4f9a5e, 0xe09a3c, 0x8a5fb0, 0x3f9aa8, 0xf0ead8]);
            create([id], { mount(Character(clothes)) });
        }
    });
}

pub(crate) struct Village {
    seconds: f32,
    swaps: u32,
}

impl Village {
    pub(crate) fn build(tree: &mut Tree<Node>) -> Result<Self> {
        scene!(tree, { mount(Map(&mut Rng::with_seed(4))) })?;
        let mut village = Self { seconds: 0.0, swaps: 0 };
        village.swap_weapon(tree)?;
        Ok(village)
    }

    pub(crate) fn swap_weapon(&mut self, tree: &mut Tree<Node>) -> Result<()> {
        self.swaps += 1;
        scene!(tree as Map, {
            clear(hero.left_hand);
            with(hero.left_hand, {
                match self.swaps % 3 {
                    1 => mount(Sword()),
                    2 => mount(Axe()),
                    _ => mount(Torch(0.6)),
                }
            });
        })
    }

    pub(crate) fn advance(&mut self, tree: &mut Tree<Node>, seconds: f32) -> Result<()> {
        self.seconds += seconds;
        tree[path!(Map, mill.sails)].transform.rotation = Quat::from_rotation_z(self.seconds * 0.4);
        scene!(tree as Map, {
            for id in 0..VILLAGERS {
                // Each keeps to a lane of its own, round the square or round the houses.
                let mut habits = Rng::with_seed(id.into());
                let radius =
                    if id < 45 { 5.0 + habits.f32() * 9.5 } else { 25.0 + habits.f32() * 2.0 };
                let way = if habits.bool() { 1.0 } else { -1.0 };
                let walked = self.seconds * (0.8 + habits.f32() * 0.6);
                let angle = f32::from(id) * 2.4 + way * walked / radius;
                let swing = 0.5 * (walked * 5.0).sin();
                with(npc[id], |npc| {
                    npc.transform = around(angle, radius).turned(angle + way * FRAC_PI_2).transform;
                    with(left_leg, |leg| leg.transform.rotation = Quat::from_rotation_x(swing));
                    with(right_leg, |leg| leg.transform.rotation = Quat::from_rotation_x(-swing));
                });
            }
        })
    }
}

#[test]
fn villagers_walk_and_the_hero_swaps_weapons() -> Result<()> {
    let mut tree = Tree::new();
    let mut village = Village::build(&mut tree)?;
    village.advance(&mut tree, 0.0)?;
    let (start, with_sword) = (tree["npc[7]"].transform, tree.len());
    village.advance(&mut tree, 1.0)?;
    assert!(tree["npc[7]"].transform.translation.distance(start.translation) > 0.5);
    village.swap_weapon(&mut tree)?;
    assert_eq!(tree.len(), with_sword - 1);
    Ok(())
}
