//! Mounts, overrides, copies, saves, undoes and reloads instances at random, at several versions.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use tree_core::editor::Position;
use tree_core::live::Template;
use tree_core::{Builder, NodeId, Tree, scene};
use tree_tests::Mirror;

use super::source::{self, Value};
use super::{edit, is_identical, without_ids};

/// A number that no template has, so a field that holds it is an override.
const OVERRIDE: u8 = 200;

/// A world. Each instance is a named child of the root, and the second number of its own value is
/// its version, which the template sets.
struct World {
    tree: Tree<Value>,
    mirror: Mirror,
}

struct Game {
    rng: Rng,
    source: Tree<Value>,
    versions: Vec<Template<Value>>,
    worlds: [World; 2],
    names: u32,
}

#[test]
fn random_instances_follow_their_template_and_keep_their_overrides() {
    let mut compared = [0; 2];
    for seed in 0..tree_tests::size("LIVE_SEEDS", 400) / 4 {
        let counts =
            catch_unwind(|| play(seed)).unwrap_or_else(|_| panic!("failed with seed {seed}"));
        compared = [compared[0] + counts[0], compared[1] + counts[1]];
    }
    assert!(
        compared.iter().all(|&count| count > tree_tests::scaled(500)),
        "only {compared:?} were compared"
    );
}

#[test]
fn a_panic_anywhere_in_a_first_mount_leaves_the_template_usable() {
    let lamp =
        Template::new("lamp", &scene!({ create(bulb = Value::default()) }).unwrap()).unwrap();
    for calls in 0..10 {
        let mut tree = Tree::new();
        let mut mount = || scene!(tree, { create(_, { anonymous({ mount(&lamp) }) }) }).unwrap();
        source::UNTIL_PANIC.set(Some(calls));
        drop(catch_unwind(AssertUnwindSafe(&mut mount)));
        source::UNTIL_PANIC.set(None);
        mount();
        tree_core::__private::verify(&tree);
    }
}

/// Returns how many instances without overrides, and how many overrides, were followed through a reload.
fn play(seed: u64) -> [usize; 2] {
    let worlds = [(); 2].map(|()| World::of(Tree::new()));
    let (rng, source) = (Rng::with_seed(seed), Tree::new());
    let (mut game, mut compared) =
        (Game { rng, source, versions: Vec::new(), worlds, names: 0 }, [0; 2]);
    game.new_version(20);
    for _ in 0..120 {
        let at = game.rng.usize(..2);
        let before = game.worlds[at].tree.clone();
        game.worlds[at].tree.begin_step("");
        let counts = game.step(at);
        compared = [compared[0] + counts[0], compared[1] + counts[1]];
        game.check(at);

        let tree = &mut game.worlds[at].tree;
        let (steps, after) = (tree.undo_labels().count(), tree.clone());
        tree.end_step();
        if tree.undo_labels().count() > steps && game.rng.u8(..3) == 0 {
            assert!(tree.undo() && is_identical(tree, &before));
            assert_eq!(differences(tree), differences(&before));
            if game.rng.bool() {
                assert!(tree.redo() && is_identical(tree, &after));
                assert_eq!(differences(tree), differences(&after));
            }
            game.check(at);
        }
    }
    compared
}

fn instances(tree: &Tree<Value>) -> Vec<NodeId> {
    tree.children(tree.root()).filter(|&id| tree.template_of(id).is_some()).collect()
}

/// Returns for each instance whether it has no overrides.
fn differences(tree: &Tree<Value>) -> BTreeMap<NodeId, bool> {
    instances(tree).into_iter().map(|id| (id, tree.overrides(id).unwrap().is_empty())).collect()
}

impl World {
    fn of(mut tree: Tree<Value>) -> Self {
        tree.start_history(usize::MAX);
        Self { mirror: Mirror::of(&mut tree), tree }
    }
}

impl Game {
    fn new_version(&mut self, edits: u8) {
        edit(&mut self.rng, &mut self.source, edits, false);
        self.source["root"].numbers.1 = u8::try_from(self.versions.len() + 1).unwrap();
        let prefab = |b: &mut Builder<Value>| source::build(&self.source, b).map(drop);
        self.versions.push(Template::new("thing", prefab).unwrap());
    }

    fn step(&mut self, at: usize) -> [usize; 2] {
        let (rng, [tree, other]) =
            (&mut self.rng, self.worlds.get_disjoint_mut([at, 1 - at]).unwrap());
        let (tree, other) = (&mut tree.tree, &other.tree);
        let (version, instance) =
            (rng.choice(&self.versions).unwrap(), rng.choice(instances(tree)));
        self.names += 1;
        match (rng.u8(..16), instance) {
            (0..3, _) | (_, None) => {
                scene!(tree, { create([self.names], { mount(version) }) }).unwrap();
            }
            (3, Some(id)) => tree.edit(|editor| editor.duplicate(id).map(drop)).unwrap(),
            (4, _) => {
                let Some(id) = rng.choice(instances(other)) else { return [0; 2] };
                let mut copy = other.copy(id).unwrap();
                copy.forget_outside_ids();
                let end = Position::LastIn(tree.root());
                let pasted = tree.edit(|editor| editor.paste_as(end, self.names, &copy)).unwrap();
                assert_eq!(differences(tree)[&pasted], differences(other)[&id]);
            }
            (5 | 6, Some(id)) => {
                let nodes: Vec<_> = tree.descendants(id).collect();
                rng.choice(nodes).into_iter().for_each(|id| tree[id].numbers.0 = OVERRIDE);
            }
            (7 | 8, Some(id)) => {
                let edited = tree.edit(|editor| {
                    source::edit_below(rng, editor, id, true);
                    Ok(())
                });
                edited.unwrap();
            }
            (9, Some(id)) => {
                let own = tree[id].numbers;
                tree.edit(|editor| editor.revert(id)).unwrap();
                let report = tree.overrides(id).unwrap();
                let is_only_own =
                    report.updated() == [id] && report.to_string().lines().count() == 1;
                assert!(tree[id].numbers == own && (report.is_empty() || is_only_own), "{report}");
            }
            (10, Some(id)) if rng.bool() => tree.edit(|editor| editor.delete(id)).unwrap(),
            (10, _) => {
                let file = postcard::to_stdvec(tree).unwrap();
                let loaded = postcard::from_bytes(&file).unwrap();
                assert!(is_identical(tree, &loaded) && differences(tree) == differences(&loaded));
                assert_eq!(postcard::to_stdvec(&loaded).unwrap(), file);
                self.worlds[at] = World::of(loaded);
            }
            (11..14, _) => {
                let edits = self.rng.u8(1..5);
                self.new_version(edits);
            }
            (_, Some(id)) => return reload(tree, version, rng.bool().then_some(id)),
        }
        [0; 2]
    }

    /// An instance without overrides equals a fresh mount of its version.
    fn check(&mut self, at: usize) {
        let World { tree, mirror } = &mut self.worlds[at];
        tree_core::__private::verify(tree);
        mirror.catch_up(tree);
        for (id, _) in differences(tree).into_iter().filter(|&(_, is_plain)| is_plain) {
            let (name, version) = (tree.name(id).unwrap(), usize::from(tree[id].numbers.1) - 1);
            let fresh = scene!({ create([name], { mount(&self.versions[version]) }) }).unwrap();
            assert_eq!(without_ids(tree, name), without_ids(&fresh, name));
        }
    }
}

/// Reloads, while the instance `in_bag` is detached.
fn reload(tree: &mut Tree<Value>, version: &Template<Value>, in_bag: Option<NodeId>) -> [usize; 2] {
    let plain: Vec<_> =
        differences(tree).into_iter().filter_map(|(id, is)| is.then_some(id)).collect();
    let overridden = tree.iter().filter(|(_, value)| value.numbers.0 == OVERRIDE);
    let overridden: Vec<_> = overridden.map(|(id, _)| id).collect();
    let added =
        instances(tree).into_iter().flat_map(|id| tree.overrides(id).unwrap().created().to_vec());
    let added: BTreeSet<_> = added.collect();

    tree.edit(|editor| in_bag.map_or(Ok(()), |id| editor.detach(id))).unwrap();
    let report = tree.reload(version).unwrap();
    assert!(tree.reload(version).unwrap().is_empty());
    tree.edit(|editor| in_bag.map_or(Ok(()), |id| editor.restore(id))).unwrap();

    let fresh = scene!({ mount(version) }).unwrap();
    for &id in &plain {
        assert!(
            tree.overrides(id).unwrap().is_empty() && tree[id].numbers == fresh["root"].numbers
        );
    }
    for &id in &overridden {
        assert!(tree.get(id).map_or(report.deleted().contains(&id), |it| it.numbers.0 == OVERRIDE));
    }
    assert!(added.iter().all(|id| tree.contains(id)), "a node of the game's is lost");
    [plain.len(), overridden.len()]
}
