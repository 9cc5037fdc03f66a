//! What becomes of the game's own changes to the structure. A `*` marks a node that kept its id.

use tree_core::editor::Position;
use tree_core::live::{Live, Skipped};
use tree_core::{Builder, ErrorKind, Result, Tree, scene};
use tree_tests::{kind, message};

use crate::sketch::{Game, Node, build, check, show};

#[test]
fn what_the_game_created_stays_and_what_it_removed_stays_away() {
    check("a b", "add x to root, add 7 to a", "c a(d) b e", "c a*(7 d) b* e x");
    for verb in ["delete", "detach"] {
        let mut game = Game::new("a(1) b");
        let a = game.id("a");
        game.play(&format!("{verb} a"));
        assert_eq!(game.apply("a(1 c(2)) b").unwrap().skipped(), [Skipped::CreateUnder(a)]);
        assert!(game.apply("a(1 c(2)) b").unwrap().is_empty() && game.show() == "b*");
    }
}

#[test]
fn a_detached_node_comes_back_with_the_values_of_the_new_source() -> Result<()> {
    let mut game = Game::new("a(b c)");
    let (a, c) = (game.id("a"), game.id("c"));
    game.play("detach a");
    assert_eq!(game.apply("a(b=5)")?.skipped(), [Skipped::Delete(c)]);
    game.tree.edit(|editor| editor.restore(a))?;
    assert_eq!(game.show(), "a*(b=5* c*)");
    Ok(())
}

#[test]
fn a_node_stays_where_the_game_put_it_and_order_changes_only_where_the_source_did() {
    let report = check("a b", "move a to b", "1(a=2) b", "1 b*(a=2*)");
    assert!(matches!(report.skipped(), [Skipped::Move(_)]));
    check("a b c d", "move a to root", "a b c=1 d", "b* c=1* d* a*");
    check("a b c d e", "move a to root", "a b e c d", "b* e* c* d* a*");
}

#[test]
fn a_move_into_a_cycle_or_under_a_node_that_is_gone_is_skipped() {
    for (actions, expected) in [("move 1 to a", "a*(1*(b*))"), ("delete 1", "a*")] {
        let report = check("a 1(b)", actions, "1(b a)", expected);
        assert!(matches!(report.skipped(), [Skipped::Move(_)]), "{report}");
    }
}

#[test]
fn a_dropped_node_is_deleted_wherever_it_is_and_what_the_source_still_has_is_rescued() {
    check("a b", "add x to root, move a to x", "b", "b* x");
    check("a(b(c)) d e", "move d to c", "d e", "d* e*");
    check("a d", "add x(y) to a, move d to y", "d", "d*");
    check("a b d(1)", "add x to a, move b to x, move d to b", "d(1)", "d*(1*)");
}

#[test]
fn the_games_nodes_below_a_dropped_one_wait_for_the_host_until_the_next_apply() -> Result<()> {
    let mut game = Game::new("boat b");
    game.play("add hero(7) to boat, add rat to boat");
    let (hero, rat) = (game.id("hero"), game.id("rat"));
    let report = game.apply("b")?;
    assert_eq!(report.detached(), [hero, rat]);
    assert_eq!(
        report.to_string(),
        "deleted 1: `boat`\ndetached 2: `root.boat.hero`, `root.boat.rat`"
    );
    game.tree.edit(|editor| editor.restore_at(hero, Position::LastIn(editor.root())))?;
    assert_eq!(game.show(), "b* hero(7)");
    // The host's own undo stack may hold the node by now.
    game.play("detach hero");
    game.apply("b")?;
    assert!(game.tree.detached().eq([hero]));
    Ok(())
}

#[test]
fn a_rescued_node_is_detached_only_if_its_name_stays_taken() {
    let report = check("a b", "move b to a, add b to root", "b", "b");
    assert_eq!(report.detached().len(), 1);
    check("a b", "move b to a, rename b to a", "b", "a*");
    let report = check("a b", "move b to a, rename b to c", "b c", "c");
    assert_eq!(report.detached().len(), 1);
}

#[test]
fn a_new_node_may_take_the_name_of_one_that_goes_and_not_of_one_that_stays() {
    check("a", "rename a to b", "b(c)", "b(c)");
    check("1", "add hero to 1", "hero", "hero");
    let mut game = Game::new("a 1");
    game.play("add b to root");
    assert_eq!(
        message(game.apply("a=2 b")),
        "cannot create `b` below `root`: the game has a node of that name there; rename one of the two"
    );
    assert_eq!(game.show(), "a* 1* b");
    game.play("delete b");
    game.apply("a=2 b").unwrap();
    assert_eq!(game.show(), "a=2* b");
}

#[test]
fn the_prefab_starts_from_the_first_value_of_its_node_and_sees_nothing_else() -> Result<()> {
    let mut tree =
        scene!({ create(level = Node { number: 10, ..Node::default() }, { create(old) }) })?;
    let (old, mut live) = (tree.find("level.old")?, Live::new());
    for added in [1, 1, 2] {
        let level = |b: &mut Builder<Node>| {
            assert!(!b.exists("old") && !b.exists(old));
            b.value_mut().number += added;
            b.create(Node { target: Some(old), ..Node::default() }).map(drop)
        };
        live.apply(&mut tree, "level", level)?;
        assert_eq!(tree["level"].number, 10 + added);
    }
    assert!(tree.iter().any(|(_, node)| node.target == Some(old)));
    let opened = live.apply(&mut tree, "level", |b: &mut Builder<Node>| b.clear(old));
    assert!(message(opened).ends_with("can store the id of a node there but cannot open it"));
    Ok(())
}

#[test]
fn the_report_names_a_field_that_both_sides_have_changed() -> Result<()> {
    let mut game = Game::new("a(1) b c");
    for (word, number) in [("1", 5), ("b", 2)] {
        let id = game.id(word);
        game.tree[id].number = number;
    }
    game.play("delete c");
    let report = game.apply("a(2) b=2 c=2 1 2 3 4 5 6")?;
    assert_eq!(report.conflicts(), report.updated());
    let expected = "created 6: an anonymous node, an anonymous node, an anonymous node, an anonymous \
                    node, an anonymous node and 1 more\nupdated 1: an anonymous node in `a`\n\
                    overwrote the game's change in 1: an anonymous node in `a`\nskipped 1: updating `c`";
    assert_eq!(report.to_string(), expected);
    Ok(())
}

#[test]
fn nested_lives_treat_each_others_nodes_as_the_games() -> Result<()> {
    let (mut game, mut inner) = (Game::new("list(a)"), Live::new());
    inner.apply(&mut game.tree, "list", |b: &mut Builder<_>| build(b, "1 2"))?;
    game.apply("list(a b)")?;
    inner.apply(&mut game.tree, "list", |b: &mut Builder<_>| build(b, "2"))?;
    assert_eq!(game.show(), "list*(a* b 2)");
    assert_eq!(game.apply("")?.detached().len(), 1);
    Ok(())
}

#[test]
fn a_live_refuses_another_node_and_one_that_has_replaced_its_own() -> Result<()> {
    let (mut tree, mut live): (Tree<Node>, _) = (
        scene!({
            create(a);
            create(b)
        })?,
        Live::new(),
    );
    let mut apply = |tree: &mut _, path| live.apply(tree, path, |b: &mut Builder<_>| build(b, "1"));
    apply(&mut tree, "a")?;
    assert_eq!(
        message(apply(&mut tree, "b")),
        "cannot apply this `Live` to `root.b`: it belongs to `root.a`; give each node a `Live` of its own"
    );
    scene!(tree, { delete(a) })?;
    assert_eq!(kind(apply(&mut tree, "a")), ErrorKind::NotFound);
    scene!(tree, { create(a) })?;
    assert!(message(apply(&mut tree, "a")).ends_with("no longer in this tree; use a new `Live`"));
    assert_eq!(show(&tree, tree.root()), "b a");
    Ok(())
}

#[test]
fn a_rescued_node_does_not_take_the_name_of_a_new_one() {
    for old in ["gone cave keep", "cave gone keep"] {
        let report =
            check(old, "move keep to cave, rename keep to k, rename gone to k", "keep k", "k");
        assert_eq!(report.detached().len(), 1);
    }
}

#[test]
fn the_node_of_the_live_is_never_detached() -> Result<()> {
    let (mut tree, mut live) =
        (tree_core::scene!({ create(level) })?, tree_core::live::Live::<u32>::new());
    let top = tree.find("level")?;
    live.apply(&mut tree, top, |b: &mut tree_core::Builder<_>| {
        b.create_named("boat", 0).map(drop)
    })?;
    let boat = tree.find("level.boat")?;
    tree.edit(|editor| {
        editor.move_to(boat, Position::LastIn(editor.root()))?;
        editor.move_to(top, Position::LastIn(boat))?;
        editor.build(|b| b.create_named("level", 0))
    })?;
    let error = live.apply(&mut tree, top, |_: &mut tree_core::Builder<_>| Ok(())).unwrap_err();
    assert!(
        error.to_string().starts_with(file!()) && error.to_string().contains("move it out"),
        "{error}"
    );
    assert_eq!(tree.find("boat.level")?, top);
    Ok(())
}
