//! Converting and shrinking a tree, sorting children, and borrowing several values.

use tree_core::engine::Change;
use tree_core::{ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{Census, kind, layout, message, values};

#[test]
fn map_keeps_ids_names_and_what_is_detached_or_stale() -> Result<()> {
    let mut tree = scene!({
        create(a = 1, { create(b = 2) });
        create(c = 3);
        create(d = 4)
    })?;
    let [b, c, d] = ["a.b", "c", "d"].map(|path| tree.find(path).unwrap());
    tree.edit(|editor| editor.detach(c).and_then(|()| editor.delete(d)))?;
    let mut tree = tree.map(|id, number: u8| (id, number.to_string()));
    tree.edit(|editor| editor.restore(c))?;
    scene!(tree, { create(e = (b, String::new())) })?;
    assert_eq!((layout(&tree), tree.contains(d)), ("a(b) c e".into(), false));
    assert_eq!([&tree["a.b"], &tree["c"]], [&(b, "2".into()), &(c, "3".into())]);
    Ok(())
}

#[test]
fn a_panic_in_map_drops_each_value_once() -> Result<()> {
    let census = Census::default();
    let tree = scene!(root = census.value(), {
        for _ in 0..9 {
            create(_ = census.value());
        }
    })?;
    let last = tree.children(tree.root()).nth(4);
    let mapped = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        tree.map(|id, value| if Some(id) == last { panic!("refused") } else { value })
    }));
    assert!(mapped.is_err() && census.alive() == 0);
    Ok(())
}

#[test]
fn stale_ids_stay_stale_after_shrinking_and_after_saving_that() -> Result<()> {
    let mut tree = Tree::<u8>::new();
    let fill = |tree: &mut Tree<u8>| tree.build(|b| (0..50).map(|_| b.create(0)).collect());
    let mut stale = Vec::<NodeId>::new();
    for round in 0..4 {
        let ids: Vec<_> = fill(&mut tree)?;
        assert!(stale.iter().all(|id| !tree.contains(id)));
        stale.extend(ids);
        scene!(tree, { clear(root) })?;
        tree.shrink_to_fit();
        if round % 2 == 0 {
            tree = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
        }
        assert_eq!(layout(&tree), "");
    }
    Ok(())
}

#[test]
fn sorting_is_stable_and_moves_the_fewest_children() -> Result<()> {
    let order = [(9, 'a'), (1, 'b'), (2, 'c'), (1, 'd'), (3, 'e'), (4, 'f')];
    let mut tree = scene!({
        for value in order {
            create(_ = value);
        }
    })?;
    tree.start_recording();
    for moves in [2, 0] {
        tree.edit(|editor| editor.sort_children_by(editor.root(), |a, b| a.0.cmp(&b.0)))?;
        assert_eq!(values(&tree).iter().map(|value| value.1).collect::<String>(), "bdcefa");
        let moved = tree.drain_changes().filter(|change| matches!(change, Change::Moved { .. }));
        assert_eq!(moved.count(), moves);
    }
    let gone = NodeId::from_bits(99);
    assert_eq!(
        kind(tree.edit(|editor| editor.sort_children_by(gone, Ord::cmp))),
        ErrorKind::StaleId
    );
    Ok(())
}

#[test]
fn get_disjoint_mut_names_the_node_that_is_missing_or_asked_for_twice() -> Result<()> {
    let mut tree = scene!({
        create(hero = 1);
        create(wolf = 2)
    })?;
    assert_eq!(tree.get_disjoint_mut(["wolf", "hero"])?, [&mut 2, &mut 1]);
    assert_eq!(kind(tree.get_disjoint_mut(["hero", "wofl"])), ErrorKind::NotFound);
    assert_eq!(
        message(tree.get_disjoint_mut(["hero", "wolf", "root.hero"])),
        "cannot lend the value of `root.hero`: two of the paths lead to it"
    );
    Ok(())
}
