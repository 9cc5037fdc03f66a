//! People, and what they carry.

#![expect(clippy::unreadable_literal, reason = "colours")]

use tree_core::glam::Quat;
use tree_core::{Prefab, prefab};

use crate::{Node, at, part};

const SKIN: u32 = 0xf0c09a;
const WOOD: u32 = 0x6b4630;
const STEEL: u32 = 0xe6eef5;

/// A person who faces along z. Only what the game steers has a name: two legs, and a hand to fill.
#[prefab]
pub fn Character(clothes: u32) -> impl Prefab<Node> {
    let leg = part("box", [0.22, 0.65, 0.24], 0x3d3548).hanging();
    let arm = part("box", [0.16, 0.6, 0.2], clothes).hanging();
    create(left_leg = leg.clone().at(0.14, 0.65, 0.0));
    create(right_leg = leg.at(-0.14, 0.65, 0.0));
    create(_ = part("box", [0.56, 0.7, 0.34], clothes).at(0.0, 0.62, 0.0), {
        create(_ = part("box", [0.38, 0.38, 0.38], SKIN).at(0.0, 0.72, 0.0), {
            create(_ = part("cone", [0.72, 0.3, 0.72], 0xd9b45b).at(0.0, 0.34, 0.0));
        });
        create(_ = arm.clone().at(-0.37, 0.66, 0.0));
        create(_ = arm.at(0.37, 0.66, 0.0), |arm| {
            arm.transform.rotation = Quat::from_rotation_x(-1.1);
            create(left_hand = at(0.0, -0.58, 0.0), |hand| {
                hand.transform.rotation = Quat::from_rotation_x(1.25);
            });
        });
    });
}

/// A sword, held at its grip.
#[prefab]
pub fn Sword() -> impl Prefab<Node> {
    create(_ = part("box", [0.07, 0.3, 0.07], WOOD).at(0.0, -0.15, 0.0), {
        create(_ = part("box", [0.42, 0.07, 0.1], 0xe8b93c).at(0.0, 0.3, 0.0));
        create(_ = part("box", [0.14, 1.0, 0.04], STEEL).at(0.0, 0.37, 0.0));
    });
}

/// An axe, held at its haft.
#[prefab]
pub fn Axe() -> impl Prefab<Node> {
    create(_ = part("box", [0.07, 1.2, 0.07], WOOD).at(0.0, -0.25, 0.0), {
        create(_ = part("box", [0.05, 0.36, 0.44], STEEL).at(0.0, 0.8, 0.15));
    });
}

/// A stick with a flame and a few sparks.
#[prefab]
pub fn Torch(height: f32) -> impl Prefab<Node> {
    create(_ = part("box", [0.1, height, 0.1], WOOD), {
        create(_ = part("cone", [0.32, 0.5, 0.32], 0xffb13b).glowing().at(0.0, height, 0.0), {
            for (x, y) in [(0.08, 0.6), (-0.1, 0.8), (0.03, 1.05)] {
                create(_ = part("box", [0.06; 3], 0xffe9a0).glowing().at(x, y, -x));
            }
        });
    });
}
