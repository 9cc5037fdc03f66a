use tree_core::engine::Change;
use tree_core::{Result, Tree, scene};
use tree_tests::{Census, Mirror};

#[test]
fn a_deleted_subtree_hands_over_each_value_children_first() -> Result<()> {
    let mut tree = scene!({ create(a = 'a', { create(_ = 'b', { create(c = 'c') }) }) })?;
    let mut mirror = Mirror::of(&mut tree);
    scene!(tree, {
        create(brief = 'x');
        delete(brief);
        delete(a);
    })?;
    let removed: String = mirror.catch_up(&mut tree).into_iter().map(|(_, value)| value).collect();
    assert_eq!(removed, "xcba");
    Ok(())
}

#[test]
fn what_is_rolled_back_is_never_reported() -> Result<()> {
    let mut tree: Tree<u8> = scene!({ create(old) })?;
    tree.start_recording();
    assert_eq!(tree.drain_changes().len(), 1);
    let kept = tree.build(|b| {
        let failed = scene!(b, {
            delete(old);
            create(ghost);
            delete(nobody);
        });
        assert!(failed.is_err());
        b.create(1)
    })?;
    let (parent, after) = (tree.root(), tree.find("old").ok());
    let changes: Vec<_> = tree.drain_changes().collect();
    let [Change::Created { id, parent: under, after: behind, name: None, .. }] = changes[..] else {
        panic!("{changes:?}")
    };
    assert_eq!((id, under, behind), (kept, parent, after));
    Ok(())
}

#[test]
fn the_record_keeps_values_until_it_is_drained_or_stopped() -> Result<()> {
    let census = Census::default();
    let mut tree = scene!(root = census.value(), { create(a = census.value()) })?;
    tree.start_recording();
    scene!(tree, { delete(a) })?;
    assert_eq!((census.alive(), tree.clone().drain_changes().len()), (2, 0));
    tree.stop_recording();
    assert_eq!((census.alive(), tree.drain_changes().len()), (1, 0));
    Ok(())
}
