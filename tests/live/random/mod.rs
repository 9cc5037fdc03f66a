//! Edits a source and a game at random, and holds each `apply` to the promises of the manual.
//!
//! `LIVE_SEEDS` sets how many games there are.

mod instances;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use tree_core::live::{Live, Report};
use tree_core::{Builder, Error, ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::Mirror;

use self::source::{PANICKED_IN_DROP, UNTIL_PANIC, Value};

/// A source, with the game's id for each of its nodes.
#[derive(Clone)]
struct Version {
    source: Tree<Value>,
    ids: BTreeMap<NodeId, NodeId>,
}

impl Version {
    /// Returns the source's node for each of the game's ids.
    fn by_game_id(&self) -> BTreeMap<NodeId, NodeId> {
        self.ids.iter().map(|(&own, &game)| (game, own)).collect()
    }

    fn target(&self, own: NodeId) -> Option<NodeId> {
        self.ids.get(&self.source[own].target?).copied()
    }
}

fn apply(
    live: &mut Live<Value>,
    tree: &mut Tree<Value>,
    source: &Tree<Value>,
) -> Result<(Report, Version)> {
    let mut ids = BTreeMap::new();
    let prefab = |b: &mut Builder<Value>| source::build(source, b).map(|built| ids = built);
    let report = live.apply(tree, "level", prefab)?;
    UNTIL_PANIC.set(None);
    for id in ids.values_mut() {
        live.map_ids(id);
    }
    Ok((report, Version { source: source.clone(), ids }))
}

/// Returns each node below `top` with its depth, name and numbers, and the position of its target.
fn without_ids(tree: &Tree<Value>, top: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let top = tree.find(top).unwrap();
    let ids: Vec<_> = [top].into_iter().chain(tree.descendants(top)).collect();
    let position = |target: Option<NodeId>| ids.iter().position(|&id| Some(id) == target);
    let node = |&id: &NodeId| {
        let name = tree.name(id).map(str::to_owned);
        (position(tree.parent(id)), name, tree[id].numbers, position(tree[id].target))
    };
    ids.iter().map(node).collect::<Vec<_>>()
}

fn is_identical(a: &Tree<Value>, b: &Tree<Value>) -> bool {
    a == b && a.descendants(a.root()).eq(b.descendants(b.root())) && a.detached().eq(b.detached())
}

fn edit(rng: &mut Rng, tree: &mut Tree<Value>, count: u8, is_game: bool) {
    let edited = tree.edit(|editor| {
        (0..count).for_each(|_| source::edit(rng, editor, is_game));
        Ok(())
    });
    edited.unwrap();
}

#[test]
fn random_reloads_keep_every_promise() {
    let mut applied = 0;
    for seed in 0..tree_tests::size("LIVE_SEEDS", 400) {
        applied +=
            catch_unwind(|| play(seed)).unwrap_or_else(|_| panic!("failed with seed {seed}"));
    }
    assert!(applied > tree_tests::scaled(2000), "only {applied} reloads succeeded");
}

/// Returns how many reloads succeeded.
fn play(seed: u64) -> usize {
    let (rng, is_played) = (&mut Rng::with_seed(seed), !seed.is_multiple_of(4));
    let (mut tree, mut live) = (scene!({ create(level) }).unwrap(), Live::new());
    let (mut mirror, mut source, mut applied) = (Mirror::of(&mut tree), Tree::new(), 0);
    edit(rng, &mut source, 30, false);
    let (_, mut old) = apply(&mut live, &mut tree, &source).unwrap();
    for _ in 0..25 {
        let (played, level) = (tree.clone(), live.node().unwrap());
        let counts = (rng.u8(1..6), if is_played { rng.u8(..7) } else { 0 });
        edit(rng, &mut source, counts.0, false);
        edit(rng, &mut tree, counts.1, true);
        if tree.find("level").ok() != Some(level) {
            tree = played;
            mirror = Mirror::of(&mut tree);
        }
        if rng.u8(..8) == 0 {
            (tree, live) =
                postcard::from_bytes(&postcard::to_stdvec(&(&tree, &live)).unwrap()).unwrap();
            mirror = Mirror::of(&mut tree);
        }
        mirror.catch_up(&mut tree);
        drop(tree.drain_written());
        let before = tree.clone();

        if !survives_a_failure(rng, &mut live, &mut tree, &source) {
            mirror.catch_up(&mut tree);
            (_, old) = apply(&mut live, &mut tree, &source).unwrap_or((Report::default(), old));
            if tree.find("level").is_err() {
                break;
            }
            continue;
        }
        let (report, new) = match apply(&mut live, &mut tree, &source) {
            Ok(done) => done,
            Err(error) => {
                assert!(is_played && error.kind() == ErrorKind::DuplicateName, "{error}");
                assert!(is_identical(&tree, &before) && tree.drain_changes().len() == 0);
                source = old.source.clone();
                continue;
            }
        };
        tree_core::__private::verify(&tree);
        mirror.catch_up(&mut tree);
        check(&before, &tree, (&old, &new), &report);
        if !is_played {
            let mut fresh = scene!({ create(level) }).unwrap();
            fresh.build(|b| b.with("level", |b| source::build(&source, b))).unwrap();
            assert_eq!(without_ids(&tree, "level"), without_ids(&fresh, "level"));
        }
        if tree.find("level").ok() != Some(level) {
            break;
        }
        let before = tree.clone();
        drop(tree.drain_written());
        let (again, same) = apply(&mut live, &mut tree, &source).unwrap();
        assert!(again.is_empty() && same.ids == new.ids && is_identical(&tree, &before));
        assert_eq!((tree.drain_changes().len(), tree.drain_written().len()), (0, 0));
        (old, applied) = (new, applied + 1);
    }
    applied
}

/// Makes an `apply` fail or panic. Returns whether everything is as it was, which it must be unless
/// the panic was in a `drop` or came too late.
fn survives_a_failure(
    rng: &mut Rng,
    live: &mut Live<Value>,
    tree: &mut Tree<Value>,
    source: &Tree<Value>,
) -> bool {
    let (before, saved) = (tree.clone(), postcard::to_stdvec(live).unwrap());
    if rng.bool() {
        let failing =
            |b: &mut Builder<Value>| source::build(source, b).and(Err(Error::other("injected")));
        assert!(live.apply(tree, "level", failing).is_err());
    } else {
        let prefab = |b: &mut Builder<Value>| source::build(source, b).map(drop);
        PANICKED_IN_DROP.set(false);
        UNTIL_PANIC.set(Some(rng.usize(..3 * source.len())));
        let outcome = catch_unwind(AssertUnwindSafe(|| live.apply(tree, "level", prefab)));
        UNTIL_PANIC.set(None);
        tree_core::__private::verify(tree);
        if matches!(outcome, Ok(Ok(_))) || PANICKED_IN_DROP.get() {
            return false;
        }
    }
    assert!(is_identical(tree, &before) && postcard::to_stdvec(live).unwrap() == saved);
    assert_eq!((tree.drain_changes().len(), tree.drain_written().len()), (0, 0));
    true
}

fn check(
    before: &Tree<Value>,
    after: &Tree<Value>,
    (old, new): (&Version, &Version),
    report: &Report,
) {
    for (&own, &id) in &new.ids {
        if let Some(earlier) = new.source.path_of(own).and_then(|path| old.source.find(path).ok()) {
            assert_eq!(id, old.ids[&earlier], "a named node has changed its id");
        }
    }
    let (olds, news) = (old.by_game_id(), new.by_game_id());
    let is_dropped = |id: &NodeId| olds.contains_key(id) && !news.contains_key(id);
    let is_in_place =
        |id: NodeId| before.parent(id) == old.source.parent(olds[&id]).map(|it| old.ids[&it]);
    // A dropped node stays if the game has moved it, or a dropped node above it.
    let is_doomed = |id: NodeId| {
        is_dropped(&id)
            && [id].into_iter().chain(before.ancestors(id)).take_while(is_dropped).all(is_in_place)
    };
    let mut updated = BTreeSet::new();
    for (id, game) in before.iter() {
        assert_eq!(after.contains(id), !is_doomed(id), "{id} was deleted or kept wrongly");
        let Some(now) = after.get(id) else { continue };
        let mut expected = (game.numbers, game.target);
        if let (Some(&a), Some(&b)) = (olds.get(&id), news.get(&id)) {
            let (from, to) = (old.source[a].numbers, new.source[b].numbers);
            expected.0.0 = if from.0 == to.0 { game.numbers.0 } else { to.0 };
            expected.0.1 = if from.1 == to.1 { game.numbers.1 } else { to.1 };
            expected.1 = if old.target(a) == new.target(b) { game.target } else { new.target(b) };
        }
        assert_eq!((now.numbers, now.target), expected);
        assert_eq!(after.name(id) != before.name(id), report.renamed().contains(&id));
        updated.extend((now != game).then_some(id));

        let Some(parent) = before.parent(id).filter(|parent| after.contains(parent)) else {
            continue;
        };
        let source_parent = olds.get(&id).and_then(|&own| Some(old.ids[&old.source.parent(own)?]));
        if source_parent != Some(parent) {
            assert_eq!(
                after.parent(id),
                Some(parent),
                "{id} has left the parent that the game gave it"
            );
        }
    }
    assert!(
        updated.iter().eq(report
            .updated()
            .iter()
            .filter(|id| before.contains(id))
            .collect::<BTreeSet<_>>())
    );
    let created: BTreeSet<_> =
        news.keys().filter(|id| after.contains(id) && !before.contains(id)).collect();
    assert_eq!(created, report.created().iter().collect());
    for id in created {
        assert_eq!(
            (after[id].target, after.name(*id)),
            (new.target(news[id]), new.source.name(news[id]))
        );
    }
}
