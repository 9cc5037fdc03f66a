//! The scene that both contenders build, and the frames that they run on it.

use fastrand::Rng;

/// For each node of an NPC after its top, the index of its parent. The top has index 0.
const PARENTS: [usize; 19] = [0, 1, 2, 3, 2, 2, 6, 7, 8, 2, 10, 11, 12, 1, 14, 15, 1, 17, 18];
/// The node that holds a weapon.
const HAND: usize = 8;
const NAMES: [(usize, &str); 2] = [(HAND, "left_hand"), (12, "right_hand")];

#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    Nothing,
    Tops(usize),
    Npcs(usize),
    Everything,
}

impl Written {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Nothing, "nothing"),
        (Self::Tops(100), "the tops of 100 NPCs"),
        (Self::Npcs(1000), "every node of 1,000 NPCs"),
        (Self::Everything, "every node"),
    ];
}

pub trait Scene {
    type Id: Copy;

    /// Adds a node at `position`. Without a parent it is the top of an NPC.
    fn add(&mut self, parent: Option<Self::Id>, name: Option<&str>, position: [f32; 3])
    -> Self::Id;
    fn remove(&mut self, id: Self::Id);
    /// Moves `nodes` along x, or all nodes if that is `None`, and updates the world transforms.
    fn frame(&mut self, nodes: Option<&[Self::Id]>);
    fn world_x(&self, id: Self::Id) -> f32;
}

/// A scene in play. Every contender gets the same seeded edits.
pub struct Game<S: Scene> {
    pub scene: S,
    /// The nodes of each NPC, and what its hand holds.
    npcs: Vec<(Vec<S::Id>, S::Id)>,
    rng: Rng,
}

impl<S: Scene> Game<S> {
    pub fn new(scene: S, npcs: usize) -> Self {
        let mut game = Self { scene, npcs: Vec::new(), rng: Rng::with_seed(1) };
        game.npcs = (0..npcs).map(|_| game.spawn()).collect();
        game.scene.frame(Some(&[]));
        game
    }

    /// Whole numbers add up exactly, so the contenders can be compared by a sum.
    fn spawn(&mut self) -> (Vec<S::Id>, S::Id) {
        let [x, z] = [(); 2].map(|()| f32::from(self.rng.i16(-500..500)));
        let mut nodes = vec![self.scene.add(None, None, [x, 0.0, z])];
        for parent in PARENTS {
            let step = f32::from(self.rng.i8(-1..=1));
            let name = NAMES.iter().find(|(at, _)| *at == nodes.len()).map(|&(_, name)| name);
            nodes.push(self.scene.add(Some(nodes[parent]), name, [step, 0.25, 0.0]));
        }
        let held = nodes[HAND + 1];
        (nodes, held)
    }

    /// Half of the edits swap a weapon for one of three nodes, and half replace an NPC.
    pub fn edit(&mut self, count: usize) {
        for _ in 0..count / 2 {
            let [armed, replaced] = [(); 2].map(|()| self.rng.usize(..self.npcs.len()));
            let (nodes, held) = &mut self.npcs[armed];
            self.scene.remove(*held);
            *held = self.scene.add(Some(nodes[HAND]), None, [1.0, 0.0, 0.0]);
            nodes[HAND + 1] = *held;
            for _ in 0..2 {
                self.scene.add(Some(*held), None, [0.0, 1.0, 0.0]);
            }
            self.scene.remove(self.npcs[replaced].0[0]);
            self.npcs[replaced] = self.spawn();
        }
    }

    /// Replaces each NPC three times on average.
    pub fn churn(&mut self) {
        self.edit(6 * self.npcs.len());
        self.scene.frame(Some(&[]));
    }

    /// Returns the nodes to write, of NPCs that are spread over the scene.
    pub fn pick(&self, written: Written) -> Option<Vec<S::Id>> {
        let spread = |count| self.npcs.iter().step_by(self.npcs.len() / count);
        Some(match written {
            Written::Nothing => Vec::new(),
            Written::Tops(count) => spread(count).map(|(nodes, _)| nodes[0]).collect(),
            Written::Npcs(count) => spread(count).flat_map(|(nodes, _)| nodes).copied().collect(),
            Written::Everything => return None,
        })
    }

    pub fn checksum(&self) -> f64 {
        let nodes = self.npcs.iter().flat_map(|(nodes, _)| nodes);
        nodes.map(|&id| f64::from(self.scene.world_x(id))).sum()
    }
}
