use std::panic::{AssertUnwindSafe, catch_unwind};

use tree_core::editor::Position;
use tree_core::engine::{Change, Flow};
use tree_core::live::Live;
use tree_core::spatial::Transform;
use tree_core::{Builder, ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{Mirror, kind, layout};

fn camp() -> Tree<u32> {
    let mut tree = scene!({
        create(orc = 30, { create(_ = 2, { create(club = 5) }) });
        create(tent = 1);
        create(fire = 9);
    })
    .unwrap();
    tree.start_history(100);
    tree
}

fn snapshot(tree: &Tree<u32>) -> (String, Vec<(NodeId, u32)>, Vec<NodeId>) {
    let nodes = tree.descendants(tree.root()).map(|id| (id, tree[id]));
    (layout(tree), nodes.collect(), tree.detached().collect())
}

fn step(tree: &mut Tree<u32>, label: &str, change: impl FnOnce(&mut Tree<u32>) -> Result<()>) {
    tree.begin_step(label);
    change(tree).unwrap();
    tree.end_step();
}

#[test]
fn every_route_of_change_is_undone_and_redone() {
    type Route = fn(&mut Tree<u32>) -> Result<()>;
    let routes: [Route; 12] = [
        |tree| scene!(tree, { with(orc, |hp| *hp = 0) }),
        |tree| scene!(tree, { anonymous({ create(spark) }) }),
        |tree| tree.edit(|editor| editor.duplicate(editor.find("orc")?).map(drop)),
        |tree| tree.edit(|editor| editor.sort_children_by(editor.root(), u32::cmp)),
        |tree| tree.edit(|editor| editor.unname(editor.find("orc")?)),
        |tree| tree.edit(|editor| editor.detach(editor.find("orc_2")?)),
        |tree| tree.edit(|editor| editor.discard({ editor.detached().next() }.unwrap())),
        |tree| tree.retain("root", |_, value| *value != 5),
        |tree| tree.propagate_from("root", |parent, child| *child += parent + 1),
        |tree| {
            tree.walk_mut("fire", |_, _, value| {
                *value += 1;
                Flow::Stop
            })
        },
        |tree| {
            tree.propagate(|_, child| *child *= 2);
            tree.shrink_to_fit();
            Ok(())
        },
        |tree| Live::new().apply(tree, "tent", &scene!({ create(bed = 3) })?).map(drop),
    ];
    let mut tree = camp();
    let (mut mirror, mut snapshots) = (Mirror::of(&mut tree), vec![snapshot(&tree)]);
    for route in routes {
        step(&mut tree, "", route);
        snapshots.push(snapshot(&tree));
    }
    for expected in snapshots.iter().rev().skip(1) {
        assert!(tree.undo());
        mirror.catch_up(&mut tree);
        assert_eq!(snapshot(&tree), *expected);
    }
    for expected in &snapshots[1..] {
        assert!(tree.redo());
        mirror.catch_up(&mut tree);
        assert_eq!(snapshot(&tree), *expected);
    }
    assert!(!tree.redo());
}

#[test]
fn an_inspector_and_a_failed_build_make_no_step_and_keep_the_redo() {
    let mut tree = camp();
    step(&mut tree, "Hit", |tree| scene!(tree, { with(orc, |hp| *hp -= 10) }));
    tree.undo();
    for _frame in 0..3 {
        tree.begin_step("Inspect");
        tree.iter_mut().for_each(|(_, value)| *value += 0);
        assert!(
            scene!(tree, {
                delete(tent);
                delete(ghost)
            })
            .is_err()
        );
        scene!(tree, {
            create(cursor);
            move_to(fire, cursor);
            move_to(cursor.fire, root);
            delete(cursor)
        })
        .unwrap();
        tree.end_step();
    }
    assert!(tree.undo_labels().next().is_none() && tree.redo_labels().eq(["Hit"]));
    assert!(tree.redo() && tree["orc"] == 20);
}

#[test]
fn writes_between_steps_are_not_kept() -> Result<()> {
    let mut tree = camp();
    step(&mut tree, "Strike camp", |tree| scene!(tree, { delete(tent) }));
    tree["fire"] = 100;
    assert!(tree.undo() && tree.contains("tent"));
    scene!(tree, { with(fire, |heat| *heat += 1) })?;
    assert!(tree.redo() && !tree.contains("tent"));
    assert_eq!(tree["fire"], 101);
    Ok(())
}

#[test]
fn a_change_of_structure_between_steps_joins_the_latest_and_ends_the_redo() -> Result<()> {
    let mut tree = camp();
    let before = snapshot(&tree);
    step(&mut tree, "One", |tree| scene!(tree, { create(wolf) }));
    step(&mut tree, "Two", |tree| scene!(tree, { delete(orc) }));
    tree.undo();
    scene!(tree, {
        with(fire, |heat| *heat = 0);
        move_to(wolf, tent);
    })?;
    assert!(tree.undo_labels().eq(["One"]) && !tree.redo());
    assert!(tree.undo());
    assert_eq!(snapshot(&tree), before);
    Ok(())
}

#[test]
fn the_id_of_a_discarded_node_stays_stale() -> Result<()> {
    let mut tree = camp();
    tree.begin_step("Spawn");
    let wolf = tree.build(|b| b.create(1))?;
    tree.undo();
    assert_eq!(kind(tree.find(wolf)), ErrorKind::StaleId);
    let copies =
        [tree.clone(), serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap()];
    for mut tree in copies.into_iter().chain([tree]) {
        for _ in 0..3 {
            assert_ne!(tree.build(|b| b.create(2))?, wolf);
        }
        assert!(!tree.redo() && !tree.contains(wolf));
    }
    Ok(())
}

#[test]
fn an_undo_shows_in_the_record_and_the_updates_as_any_edit_does() -> Result<()> {
    let at = |x| Transform::from_xyz(x, 0.0, 0.0);
    let mut tree = scene!({
        create(table = at(5.0));
        create(cup = at(6.0), { create(spoon) });
        create(rug)
    })?;
    let [table, cup, spoon] = ["table", "cup", "cup.spoon"].map(|path| tree.find(path).unwrap());
    tree.start_history(10);
    tree.begin_step("Lay the table");
    tree.move_keeping_world(cup, table)?;
    let plate = tree.edit(|editor| editor.create(Position::LastIn(table), at(1.0)))?;
    tree.update_spatial();
    tree.start_recording();
    drop((tree.drain_changes(), tree.moved()));

    tree.undo();
    tree.update_spatial();
    let changes: Vec<_> = tree.drain_changes().collect();
    assert!(matches!(changes[..], [
        Change::Removed { id, value, .. }, Change::Moved { id: moved, after, .. }
    ] if (id, value, moved, after) == (plate, at(1.0), cup, Some(table))));
    assert!(tree.drain_written().eq([cup]) && tree.moved().eq([cup]));
    assert_eq!(tree[spoon].world(), at(6.0).local());
    Ok(())
}

#[test]
fn the_oldest_step_leaves_at_the_limit() {
    let mut tree = camp();
    tree.start_history(2);
    for label in ["a", "b", "c"] {
        step(&mut tree, label, |tree| {
            tree.build(|b: &mut Builder<u32>| b.create_named(label, 0)).map(drop)
        });
    }
    assert!(tree.undo() && tree.undo() && !tree.undo());
    assert_eq!(layout(&tree), "orc(_(club)) tent fire a");
}

#[test]
fn a_step_without_a_history_panics() {
    let mut tree = Tree::<u8>::new();
    let panic = catch_unwind(AssertUnwindSafe(|| tree.begin_step("Lost"))).unwrap_err();
    assert!(panic.downcast_ref::<&str>().unwrap().ends_with("call `start_history` first"));
}
