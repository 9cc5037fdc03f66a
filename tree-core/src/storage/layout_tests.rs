//! Where rows go. No result depends on it, so only these tests notice if passes get slower.

use super::order::Misplaced;
use crate::{Builder, NodeId, Result, Tree};

/// Named groups of five nodes.
fn crowd(groups: u32) -> Tree<u32> {
    let mut tree = Tree::new();
    tree.build(|b| (0..groups).try_for_each(|id| spawn(b, id))).unwrap();
    tree
}

fn spawn(b: &mut Builder<u32>, id: u32) -> Result<()> {
    let top = b.create_named(id, id)?;
    b.with(top, |b| (0..4).try_for_each(|_| b.create(id).map(drop)))
}

fn delete(tree: &mut Tree<u32>, ids: impl IntoIterator<Item = u32>) {
    tree.build(|b| ids.into_iter().try_for_each(|id| b.delete(id.to_string()))).unwrap();
}

fn rows(tree: &Tree<u32>, group: &str) -> Vec<u32> {
    let top = tree.find(group).unwrap();
    let row = |id: NodeId| tree.store().nodes[id.slot].row;
    [top].into_iter().chain(tree.descendants(top)).map(row).collect()
}

#[test]
fn a_new_subtree_takes_the_run_of_a_whole_sibling_and_no_broken_one() {
    let mut tree = crowd(100);
    let (earlier, later) = (rows(&tree, "50"), rows(&tree, "70"));
    delete(&mut tree, [50, 70]);
    tree.build(|b| spawn(b, 100).and_then(|()| spawn(b, 101))).unwrap();
    assert_eq!((rows(&tree, "100"), rows(&tree, "101")), (later, earlier));

    tree.build(|b| b.with("60", |b| b.create(0))).unwrap();
    delete(&mut tree, [60]);
    tree.build(|b| spawn(b, 102)).unwrap();
    assert_eq!(rows(&tree, "102"), [502, 503, 504, 505, 506]);
}

#[test]
fn a_pass_closes_the_holes_once_they_are_an_eighth() {
    let mut tree = crowd(160);
    for (deleted, last_row) in [(0..20, 800), (20..21, 800 - 105)] {
        delete(&mut tree, deleted);
        assert_eq!(rows(&tree, "159")[4], 800);
        assert_eq!(tree.iter_mut().count(), tree.len());
        tree.propagate(|_, _| {});
        assert_eq!(rows(&tree, "159")[4], last_row);
    }
}

#[test]
fn a_build_that_leaves_mostly_holes_closes_them_however_it_ends() {
    for path in ["root", "nobody"] {
        let mut tree = Tree::new();
        let built =
            tree.build(|b| (0..100).try_for_each(|id| spawn(b, id)).and_then(|()| b.clear(path)));
        assert_eq!(built.is_ok(), path == "root");
        assert!(!tree.store().column.is_sparser_than(2));
    }
}

#[test]
fn a_rollback_finds_the_rows_that_a_compaction_has_moved() {
    let mut tree = crowd(100);
    delete(&mut tree, (30..90).filter(|id| id % 4 > 0));
    let (before, old_rows) = (tree.clone(), rows(&tree, "99"));
    let failed = tree.build(|b| {
        b.move_to("99", "98")?;
        b.delete("97")?;
        // The column is nearly full, so it is compacted and does not grow.
        b.with("98.99", |b| (0..4).try_for_each(|id| spawn(b, id)))?;
        b.delete("nobody")
    });
    assert!(failed.is_err() && tree == before && rows(&tree, "99") < old_rows);
    tree.store().verify();
}

#[test]
fn the_list_of_misplaced_rows_is_dropped_once_it_outgrows_the_tree() {
    let mut tree = crowd(2);
    for round in 1..=100 {
        tree.build(|b| b.move_to("0", "1").and_then(|()| b.move_to("1.0", "root"))).unwrap();
        assert_eq!(matches!(tree.store().misplaced, Misplaced::Any), round > 11 + 64);
    }
    tree.build(|b| b.move_to("0", "1")).unwrap();
    tree.propagate(|parent, child| *child += parent);
    assert_eq!(tree["1.0"], 1);
    tree.store().verify();
}

#[test]
fn the_latest_run_is_still_offered_after_many() {
    let mut tree = Tree::new();
    tree.build(|b| (0..900).try_for_each(|id| b.create_named(id, id).map(drop))).unwrap();
    delete(&mut tree, 500..800);
    tree.build(|b| b.create_named("new", 0)).unwrap();
    assert_eq!(rows(&tree, "new"), [800]);
}

#[test]
fn a_node_takes_24_bytes_of_links_and_16_in_its_row() {
    assert_eq!(size_of::<super::nodes::Node>(), 24);
    assert_eq!(size_of::<Option<super::column::Row<[u64; 4]>>>(), 32 + 16);
}
