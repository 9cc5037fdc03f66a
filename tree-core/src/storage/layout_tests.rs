//! Tests of where rows go, and of running out of keys. Few results depend on these, so other tests
//! would miss a fault.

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
    let row = |id: NodeId| tree.store().addresses.row(id.key);
    [top].into_iter().chain(tree.descendants(top)).map(row).collect()
}

#[test]
fn a_new_subtree_takes_the_rows_of_a_deleted_sibling_or_else_goes_to_the_end() {
    let mut tree = crowd(160);
    delete(&mut tree, [70, 50]);
    tree.build(|b| (200..203).try_for_each(|id| spawn(b, id))).unwrap();
    assert_eq!(rows(&tree, "200"), [251, 252, 253, 254, 255]);
    assert_eq!(rows(&tree, "201"), [351, 352, 353, 354, 355]);
    assert_eq!(rows(&tree, "202"), [801, 802, 803, 804, 805]);
}

#[test]
fn a_subtree_that_has_lost_a_node_still_passes_its_rows_on() {
    let mut tree = crowd(160);
    let second = tree.children(tree.find("70").unwrap()).nth(1).unwrap();
    tree.build(|b| b.delete(second)).unwrap();
    delete(&mut tree, [70]);
    tree.build(|b| spawn(b, 200)).unwrap();
    assert_eq!(rows(&tree, "200"), [351, 352, 353, 354, 355]);
}

#[test]
fn a_child_takes_a_hole_just_behind_its_parent() {
    let mut tree = crowd(160);
    tree.build(|b| b.clear("80")).unwrap();
    tree.build(|b| b.with("80", |b| b.create(0))).unwrap();
    assert_eq!(rows(&tree, "80"), [401, 402]);
}

#[test]
fn a_compaction_is_spread_over_many_deletions() {
    let (mut tree, mut ends) = (crowd(190), Vec::new());
    for group in 0..120 {
        let before: Vec<_> = (group + 1..190).map(|id| rows(&tree, &id.to_string())).collect();
        delete(&mut tree, [group]);
        let after = (group + 1..190).map(|id| rows(&tree, &id.to_string()));
        assert!(after.zip(before).filter(|(after, before)| after != before).count() <= 20);
        tree.store().verify();
        ends.push(tree.store().column.end());
    }
    assert!(ends[50] == 951 && ends[119] < 951 * 3 / 4, "{ends:?}");
}

#[test]
fn a_build_that_leaves_mostly_holes_closes_them_however_it_ends() {
    for path in ["root", "nobody"] {
        let mut tree = Tree::new();
        let built =
            tree.build(|b| (0..100).try_for_each(|id| spawn(b, id)).and_then(|()| b.clear(path)));
        assert_eq!(built.is_ok(), path == "root");
        assert_eq!(tree.store().column.end(), 1);
    }
}

#[test]
fn a_rollback_finds_the_rows_that_a_compaction_has_moved() {
    let mut tree = crowd(100);
    delete(&mut tree, 30..50);
    let (before, old_rows) = (tree.clone(), rows(&tree, "99"));
    let failed = tree.build(|b| {
        b.move_to("99", "98")?;
        b.delete("97")?;
        b.with("98.99", |b| (0..40).try_for_each(|id| spawn(b, id)))?;
        b.clear("98.99")?;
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
        assert_eq!(tree.store().misplaced.is_none(), round > 11 + 64);
    }
    tree.build(|b| b.move_to("0", "1")).unwrap();
    tree.propagate(|parent, child| *child += parent);
    assert_eq!(tree["1.0"], 1);
    tree.store().verify();
}

#[test]
fn a_node_takes_24_bytes_of_links_and_12_in_its_row() {
    assert_eq!(size_of::<super::nodes::Node>(), 24);
    assert_eq!(size_of::<Option<super::column::Row<[u32; 8]>>>(), 32 + 12);
}

#[test]
fn a_full_tree_refuses_a_node_until_one_is_freed() {
    let mut tree = Tree::<u8>::new();
    let last = tree.build(|b| (1..1000).try_fold(None, |_, _| b.create(1).map(Some))).unwrap();
    let error = tree.build(|b| b.create_named("extra", 2)).unwrap_err();
    assert!(error.to_string().ends_with("a tree holds at most 1000 nodes"));
    tree.build(|b| b.delete(last.unwrap())).unwrap();
    tree.build(|b| b.create_named("extra", 2)).unwrap();
    tree.store().verify();
}

#[test]
fn a_key_whose_generations_run_out_is_never_used_again() {
    let mut tree = Tree::<u8>::new();
    let spawn_and_delete = |tree: &mut Tree<u8>| {
        let id = tree.build(|b| b.create(1)).unwrap();
        assert_eq!(tree.get(id), Some(&1));
        tree.build(|b| b.delete(id)).unwrap();
        id
    };
    let first = spawn_and_delete(&mut tree);
    tree.store_mut().addresses.set_generation(first.key, u32::MAX - 1);
    let [late, last, after] = [(); 3].map(|()| spawn_and_delete(&mut tree));
    assert_eq!([late.key, last.key], [first.key; 2]);
    assert_ne!(after.key, first.key);

    tree.build(|b| b.create(2)).unwrap();
    for id in [first, late, last, after] {
        assert_eq!(tree.get(id), None);
    }
    tree.shrink_to_fit();
    assert_eq!((tree.len(), tree.store().vacancies().retired), (2, vec![first.key]));
    tree.store().verify();
}
