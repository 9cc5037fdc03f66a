//! Which nodes keep their ids. In these tests a `*` marks one that has.

use tree_core::engine::Change;
use tree_core::live::{Live, MapIds, Merge};
use tree_core::{Builder, NodeId, Result, Tree, scene};

use crate::sketch::{Game, Node, check};

#[test]
fn named_nodes_match_by_their_path_in_the_sources() {
    check("1(a(b)) c", "", "a(2(b)) 3(c)", "a*(2(b*)) 3*(c*)");
    check("a(b 1)", "rename a to z", "a=5(b 1)", "z=5*(b* 1*)");
    check("a(b 1)", "", "z(b 1)", "z(b 1)");
    check("a(x) b", "", "a b(x)", "a* b*(x)");
}

#[test]
fn anonymous_nodes_match_by_name_then_subtree_then_value_then_position() {
    check("1(a) 2(b) c", "", "1(c b) 2(a)", "1*(c* b*) 2*(a*)");
    let first = |new| {
        let mut game = Game::new("1(5) 2(a) 1(6) 3");
        let ids: Vec<_> = game.tree.children(game.tree.root()).collect();
        game.apply(new).unwrap();
        let first = game.tree.children(game.tree.root()).next().unwrap();
        ids.iter().position(|&id| id == first)
    };
    let news = ["1(5 a) 2", "1(6) 1(7)", "3(5) 1(7)", "9 2(a)", "9 1(5)"];
    assert_eq!(news.map(first), [Some(1), Some(2), Some(3), Some(0), None]);
    check("1(2)", "", "3(1(2))", "3*(1*(2))");
    check("a 1 b 2", "", "a b 7 8", "a* b* 7* 8");
}

#[test]
fn a_door_in_front_of_three_others_moves_no_state() {
    check("1 2 3", "", "4 1 2 3", "4 1* 2* 3*");
    check("1 2 3", "", "4 1 9 3", "4 1* 9* 3*");
    assert!(check("1 7 1 1", "", "7 1 1", "7* 1* 1*").moved().is_empty());
}

#[test]
fn moving_one_of_200_rows_records_one_move_also_among_equal_rows() -> Result<()> {
    for (kinds, from, to) in [(200, 3, 150), (200, 150, 3), (3, 4, 150), (3, 151, 3)] {
        let (mut tree, mut live) = (Tree::new(), Live::new());
        let mut rows: Vec<u32> = (0..200).map(|row| row % kinds).collect();
        let mut apply = |tree: &mut Tree<u32>, rows: &[u32]| {
            let list =
                |b: &mut Builder<u32>| rows.iter().try_for_each(|&it| b.create(it).map(drop));
            live.apply(tree, "root", list)
        };
        apply(&mut tree, &rows)?;
        tree.start_recording();
        drop(tree.drain_changes());
        let row = rows.remove(from);
        rows.insert(to, row);
        apply(&mut tree, &rows)?;
        assert!(matches!(tree.drain_changes().collect::<Vec<_>>()[..], [Change::Moved { .. }]));
        assert_eq!((tree_tests::values(&tree), tree.drain_written().len()), (rows, 0));
    }
    Ok(())
}

#[test]
fn ids_inside_the_source_are_ignored_and_those_outside_tell_equal_rows_apart() -> Result<()> {
    let mut tree: Tree<Node> = scene!({
        create(x);
        create(y);
        create(z);
        create(list)
    })?;
    let ([x, y, z], mut live) = (["x", "y", "z"].map(|it| tree.find(it).unwrap()), Live::new());
    let mut apply = |tree: &mut Tree<Node>, targets: &[NodeId]| -> Result<Vec<NodeId>> {
        let rows = |b: &mut Builder<Node>| {
            scene!(b, {
                for &target in targets {
                    create(_ = Node { target: Some(target), ..Node::default() }, |_, row| {
                        create(_ = Node { target: Some(row), ..Node::default() });
                    });
                }
            })
        };
        assert!(live.apply(tree, "list", rows)?.updated().is_empty());
        Ok(tree.children(tree.find("list")?).collect())
    };
    let before = apply(&mut tree, &[x, y])?;
    let after = apply(&mut tree, &[z, y, x])?;
    assert_eq!(after[1..], [before[1], before[0]]);
    for (row, target) in after.into_iter().zip([z, y, x]) {
        let inner = tree.children(row).next().unwrap();
        assert_eq!((tree[row].target, tree[inner].target), (Some(target), Some(row)));
    }
    Ok(())
}

/// Has no fingerprint, so that every hash is the same.
#[derive(Clone, MapIds)]
struct Opaque(u32);

impl Merge for Opaque {
    fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[test]
fn values_without_a_fingerprint_still_match_when_reversed() -> Result<()> {
    let (mut tree, mut live) = (Tree::with_root(Opaque(0)), Live::new());
    for rows in [(0..1000).collect::<Vec<_>>(), (0..1000).rev().collect()] {
        let list =
            |b: &mut Builder<_>| rows.iter().try_for_each(|&it| b.create(Opaque(it)).map(drop));
        assert!(live.apply(&mut tree, "root", list)?.updated().is_empty());
        assert!(tree.children(tree.root()).map(|id| tree[id].0).eq(rows));
    }
    Ok(())
}

#[test]
fn a_deep_chain_is_applied_changed_saved_and_dropped() -> Result<()> {
    let depth = tree_tests::depth();
    let chain = |depth: u32, tip| {
        let mut chain = Tree::with_root(Opaque(0));
        let built = chain.edit(|editor| {
            (1..=depth).try_fold(editor.root(), |parent, at| {
                let value = Opaque(if at == depth { tip } else { 0 });
                editor.create(tree_core::editor::Position::LastIn(parent), value)
            })
        });
        built.map(|_| chain)
    };
    let (mut tree, mut live) = (Tree::with_root(Opaque(0)), Live::new());
    live.apply(&mut tree, "root", &chain(depth, 1)?)?;
    assert_eq!(live.apply(&mut tree, "root", &chain(depth, 2)?)?.updated().len(), 1);
    assert_eq!(scene!(root = Opaque(0), { mount(&tree.copy("root")?) })?.len(), depth as usize + 2);
    let saved = postcard::to_stdvec(&(tree.map(|_, it| it.0), live.map(|_, it| it.0))).unwrap();
    let (tree, live) = postcard::from_bytes::<(Tree<u32>, Live<u32>)>(&saved).unwrap();
    let (mut tree, mut live) = (tree.map(|_, it| Opaque(it)), live.map(|_, it| Opaque(it)));
    assert_eq!(live.apply(&mut tree, "root", &chain(1, 0)?)?.deleted().len(), depth as usize - 1);
    Ok(())
}

#[test]
fn nodes_with_maps_that_are_keyed_by_id_match_in_an_unchanged_source() -> Result<()> {
    type Likes = std::collections::HashMap<NodeId, u32>;
    let level = |b: &mut Builder<Likes>| {
        let (x, y) = (b.create_named("x", Likes::new())?, b.create_named("y", Likes::new())?);
        (0..3).try_for_each(|n| b.create([(x, n), (y, n + 1)].into()).map(drop))
    };
    // Each map has an order of its own.
    for _ in 0..100 {
        let (mut tree, mut live) = (Tree::new(), Live::new());
        live.apply(&mut tree, "root", level)?;
        assert!(live.apply(&mut tree, "root", level)?.is_empty());
        assert_eq!(tree.iter().filter(|(_, likes)| likes.len() == 2).count(), 3);
    }
    Ok(())
}

#[test]
fn each_change_of_a_map_that_is_keyed_by_id_arrives() -> Result<()> {
    type Opens = std::collections::BTreeMap<NodeId, u32>;
    let (mut tree, mut live) = (Tree::new(), Live::new());
    for wires in
        [&[(0, 1), (1, 2)][..], &[], &[(0, 1), (1, 2)], &[(1, 1), (2, 2)], &[(1, 3), (2, 2)]]
    {
        let level = |b: &mut Builder<Opens>| {
            let doors = [0, 1, 2].map(|door| b.create_named(door, Opens::new()).unwrap());
            b.create(wires.iter().map(|&(door, delay)| (doors[door], delay)).collect()).map(drop)
        };
        live.apply(&mut tree, "root", level)?;
        let nodes: Vec<_> = tree.children(tree.root()).collect();
        assert_eq!(
            tree[nodes[3]],
            wires.iter().map(|&(door, delay)| (nodes[door], delay)).collect()
        );
    }
    Ok(())
}

/// Applies two lists of rows, and returns for each new row the old row that it is.
fn origins<T: Default + Merge + MapIds>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let (mut tree, mut live) = (Tree::new(), Live::new());
    let [old, new] = [old, new].map(|rows| {
        let list =
            |b: &mut Builder<T>| rows.iter().try_for_each(|it| b.create(it.clone()).map(drop));
        live.apply(&mut tree, "root", list).unwrap();
        tree.children(tree.root()).collect::<Vec<_>>()
    });
    new.iter().map(|id| old.iter().position(|it| it == id)).collect()
}

#[test]
fn rows_that_have_all_changed_match_by_likeness_before_position() {
    let old = [("row", "Inbox", 0), ("row", "Sent", 0)];
    let banner = ("banner", "News", 9);
    assert_eq!(origins(&old, &[banner, ("row", "Inbox", 1), old[1]]), [None, Some(0), Some(1)]);
    assert_eq!(origins(&old, &[old[1], ("row", "Inbox", 1)]), [Some(1), Some(0)]);
    assert_eq!(origins(&old, &[("row", "Sent", 2), ("row", "Inbox", 1)]), [Some(1), Some(0)]);
    assert_eq!(origins(&["Inbox (0)"], &["New mail", "Inbox (1)"]), [None, Some(0)]);

    // Rows that are alike only in their style keep their order.
    let rows = |from| (from..from + 200).map(|count| ("row", "", count));
    let new: Vec<_> = [banner].into_iter().chain(rows(500)).collect();
    let found = origins(&rows(100).collect::<Vec<_>>(), &new);
    assert!(found.into_iter().eq([None].into_iter().chain((0..200).map(Some))));
}
