//! Deletes an NPC, undoes that and redoes it: with the history, with snapshots, and with inverse
//! commands on `indextree`.

use indextree::{Arena, NodeId};
use rustc_hash::FxHashMap;
use tree_benches::{Samples, take_turns, timed};
use tree_core::spatial::Transform;
use tree_core::{Prefab, Tree, prefab, scene};

const EDITS: u32 = 100;
const HANDS: [&str; 2] = ["left_hand", "right_hand"];

#[prefab]
fn Npc() -> impl Prefab<Transform> {
    for hand in HANDS {
        create(_, { create([hand]) });
    }
    for _ in 0..15 {
        create();
    }
}

fn town(npcs: u32) -> Tree<Transform> {
    let town = scene!({
        for id in 0..npcs {
            create([id], { mount(Npc()) });
        }
    });
    town.unwrap()
}

/// An editor on `indextree`. It deletes by detaching, so the ids stay valid and the names below the
/// NPC can stay in the map.
struct ByHand {
    arena: Arena<Transform>,
    root: NodeId,
    npcs: FxHashMap<u32, NodeId>,
}

struct Deletion {
    name: u32,
    node: NodeId,
    previous: Option<NodeId>,
}

impl ByHand {
    fn new(count: u32) -> Self {
        let mut arena = Arena::new();
        let root = arena.new_node(Transform::IDENTITY);
        let mut add = |parent: NodeId| parent.append_value(Transform::IDENTITY, &mut arena);
        let mut npc = |name| {
            let npc = add(root);
            for _ in HANDS {
                let arm = add(npc);
                add(arm);
            }
            (0..15).for_each(|_| _ = add(npc));
            (name, npc)
        };
        let npcs = (0..count).map(&mut npc).collect();
        Self { arena, root, npcs }
    }

    fn delete(&mut self, name: u32) -> Deletion {
        let node = self.npcs.remove(&name).unwrap();
        let previous = self.arena[node].previous_sibling();
        node.detach(&mut self.arena);
        Deletion { name, node, previous }
    }

    fn undo(&mut self, &Deletion { name, node, previous }: &Deletion) {
        match previous {
            Some(previous) => previous.insert_after(node, &mut self.arena),
            None => self.root.prepend(node, &mut self.arena),
        }
        self.npcs.insert(name, node);
    }
}

/// Returns the NPCs to delete in one round, which are spread over the whole tree.
fn victims(npcs: u32, round: u32) -> impl Iterator<Item = u32> {
    (0..EDITS).map(move |at| at * (npcs / EDITS) + round)
}

fn measure(npcs: u32) -> [Samples; 3] {
    let (mut tree, still, mut by_hand) = (town(npcs), town(npcs), ByHand::new(npcs));
    tree.start_history(100);
    let (mut ours_round, mut hand_round) = (0.., 0..);
    let mut history = || {
        let (round, len) = (ours_round.next().unwrap(), tree.len());
        let (seconds, ()) = timed(|| {
            for id in victims(npcs, round) {
                tree.begin_step("Delete");
                scene!(tree, { delete([id]) }).unwrap();
                assert!(tree.undo() && tree.redo());
            }
        });
        assert_eq!(len - tree.len(), 20 * EDITS as usize);
        seconds / f64::from(EDITS)
    };
    let mut commands = || {
        let (seconds, ()) = timed(|| {
            for id in victims(npcs, hand_round.next().unwrap()) {
                let deletion = by_hand.delete(id);
                by_hand.undo(&deletion);
                by_hand.delete(id);
            }
        });
        seconds / f64::from(EDITS)
    };
    take_turns(21, [&mut history, &mut commands, &mut || timed(|| still.clone()).0])
}

fn main() {
    println!("| Nodes | the history | inverse commands | one snapshot | Snapshot ÷ history |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    let [small, large] = [("200,000", 10_000), ("2,000,000", 100_000)].map(|(nodes, npcs)| {
        let [history, commands, snapshot] = measure(npcs);
        let ratio = snapshot.median() / history.median();
        println!("| {nodes} | {history} | {commands} | {snapshot} | {ratio:.0} |");
        history.median()
    });
    println!("\nAt ten times the size, the history takes {:.2} times as long.", large / small);
}
