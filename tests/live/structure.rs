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
fn a_dropped_node_that_the_game_holds_stays_with_all_below_it() {
    let report = check("a(1) b", "add x to root, move a to x", "b", "b* x(a*(1*))");
    assert!(matches!(report.skipped(), [Skipped::Delete(_), Skipped::Delete(_)]));
    check("1(gem) b", "move 1 to b", "gem b", "b*(1*(gem*))");
    check("a b d(1)", "add x to a, move b to x, move d to b", "d(1)", "x(b*(d*(1*)))");
    // From then on it is the game's.
    let mut game = Game::new("a b");
    game.play("move a to b");
    game.apply("b").unwrap();
    game.play("move a to root");
    game.apply("").unwrap();
    assert_eq!(game.show(), "a*");
}

#[test]
fn a_dropped_node_at_the_path_of_a_new_one_is_that_node() {
    check(
        "tent(box(1 lid 2(3))) store",
        "move box to store",
        "store(box=5(lid 1 4))",
        "store*(box=5*(lid* 1* 4))",
    );
    let report = check("chest(1)", "rename chest to vault", "vault(1)", "vault*(1*)");
    assert!(report.is_empty(), "{report}");
}

#[test]
fn what_is_below_a_dropped_node_moves_up_to_the_nearest_survivor() -> Result<()> {
    check("a(b(c)) d e", "move d to c", "d e", "d* e*");
    check("a d", "add x(y) to a, move d to y", "d", "x(y(d*))");
    let mut game = Game::new("sea(boat(cabin)) b");
    game.play("add hero(7) to cabin, add rat to boat");
    let (hero, rat) = (game.id("hero"), game.id("rat"));
    let report = game.apply("sea b")?;
    assert_eq!((report.moved(), game.show()), (&[hero, rat][..], "sea*(hero(7) rat) b*".into()));
    assert_eq!(
        report.to_string(),
        "deleted 2: `sea.boat`, `sea.boat.cabin`\nmoved 2: `root.sea.hero`, `root.sea.rat`"
    );
    Ok(())
}

#[test]
fn a_rescued_node_gets_another_name_only_if_its_own_stays_taken() {
    let report = check("a b", "move b to a, add b to root", "b", "b_2* b");
    assert_eq!(report.renamed().len(), 1);
    check("a x", "add 7(x x_2) to a", "x", "7(x_3 x_2) x*");
    assert!(check("a b", "move b to a, rename b to a", "b", "a*").renamed().is_empty());
    check("a b", "move b to a, rename b to c", "b c", "c_2* c");
}

#[test]
fn a_new_node_may_take_the_name_of_one_that_goes_and_not_of_one_that_stays() {
    check("a", "rename a to b", "b(c)", "b*(c)");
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
    game.apply("")?;
    assert_eq!(game.show(), "2");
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
fn the_node_of_the_live_survives_below_a_node_that_the_source_drops() {
    let (mut tree, mut live) = (scene!({ create(level) }).unwrap(), Live::new());
    let top = tree.find("level").unwrap();
    live.apply(&mut tree, top, |b: &mut Builder<Node>| build(b, "sea(boat)")).unwrap();
    let [sea, boat] = ["level.sea", "level.sea.boat"].map(|path| tree.find(path).unwrap());
    let moved = tree.edit(|editor| {
        editor.move_to(sea, Position::LastIn(editor.root()))?;
        editor.move_to(top, Position::LastIn(boat))
    });
    moved.unwrap();
    live.apply(&mut tree, top, |b: &mut Builder<Node>| build(b, "sea")).unwrap();
    assert_eq!(show(&tree, tree.root()), "sea(level)");
}

#[test]
fn a_rollback_an_undo_and_a_checkpoint_all_carry_the_old_source() -> Result<()> {
    let mut game = Game::new("door 1");
    let checkpoint = game.tree.clone();
    game.tree.start_history(10);
    for _ in 0..2 {
        game.tree.begin_step("Reload");
        game.apply("door=2 chest 1")?;
        assert!(game.show() == "door=2* chest 1*" && game.tree.undo());
    }
    // An unchanged source is no change, so it keeps the redo.
    assert!(game.apply("door 1")?.is_empty() && game.tree.redo());
    assert!(game.apply("door=2 chest 1")?.is_empty());

    let mut tree = checkpoint;
    game.live.apply(&mut tree, "root", |b: &mut Builder<_>| build(b, "door chest barrel 1"))?;
    assert_eq!(show(&tree, tree.root()), "door* chest barrel 1*");
    Ok(())
}

#[test]
fn a_first_apply_that_is_undone_can_be_made_again() -> Result<()> {
    let (mut tree, mut live) = (Tree::new(), Live::new());
    tree.start_history(10);
    for _ in 0..2 {
        tree.begin_step("Load");
        live.apply(&mut tree, "root", |b: &mut Builder<_>| build(b, "a 1"))?;
        assert!(show(&tree, tree.root()) == "a 1" && tree.undo() && tree.len() == 1);
    }
    Ok(())
}

#[test]
fn a_new_live_starts_afresh_and_the_old_one_is_refused() -> Result<()> {
    let mut game = Game::new("a 1");
    let mut old = std::mem::take(&mut game.live);
    game.apply("b")?;
    assert_eq!(game.show(), "a* 1* b");
    let refused = old.apply(&mut game.tree, "root", |b: &mut Builder<_>| build(b, "a"));
    assert!(message(refused).contains("another `Live` has taken it over"));
    Ok(())
}
