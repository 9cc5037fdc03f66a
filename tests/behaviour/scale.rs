//! Sizes at which anything quadratic or recursive would not finish. `benches/` has the timings.

use tree_core::live::Template;
use tree_core::{Result, Tree, path, scene};

#[test]
fn a_hundred_thousand_siblings_are_created_moved_and_deleted() -> Result<()> {
    let mut tree: Tree<()> = scene!({
        create(a, {
            for id in 0..100_000 {
                create([id]);
            }
        });
        create(b);
    })?;
    scene!(tree, {
        for id in 0..100_000 {
            move_to(a[id], b);
        }
        for id in (1..100_000).rev() {
            delete(b[id]);
        }
    })?;
    assert!(tree.len() == 4 && tree.contains(path!(b[0])));
    Ok(())
}

#[test]
fn a_deep_chain_overflows_no_stack() -> Result<()> {
    let depth = tree_tests::depth();
    let mut tree = Tree::new();
    let mut tip = tree.root();
    tree.build(|b| {
        for _ in 0..depth {
            tip = b.with(tip, |b| b.create(1_u32))?;
        }
        b.with(tip, |b| {
            (0..10_000).try_for_each(|id| b.create_named(id, 0).and_then(|_| b.delete(path!([id]))))
        })?;
        b.with(tip, |b| b.create_named("end", 0))
    })?;
    tree.propagate(|parent, child| *child += parent);
    assert_eq!((tree["end"], tree.ancestors(tip).count()), (depth, depth as usize));
    assert!(tree.clone() == tree);
    assert!(scene!({ mount(&tree) })? == tree);
    scene!(tree, { clear(root) })?;
    assert_eq!(tree.len(), 1);
    Ok(())
}

#[test]
fn a_deep_named_chain_is_built_by_id_inside_a_mount() -> Result<()> {
    let tree: Tree<()> = scene!({
        create(holder, {
            anonymous({
                let mut tip = create(link);
                for _ in 0..100_000 {
                    tip = with(&tip, { create(link) });
                }
            });
        });
    })?;
    assert_eq!(tree.len(), 100_003);
    Ok(())
}

#[test]
fn a_chain_built_from_its_tip_propagates_parents_first() -> Result<()> {
    let mut tree = Tree::new();
    let ids = tree.build(|b| (0..50_000).map(|_| b.create(1_u32)).collect::<Result<Vec<_>>>())?;
    tree.build(|b| ids.windows(2).try_for_each(|pair| b.move_to(pair[0], pair[1])))?;
    tree.propagate(|parent, child| *child += parent);
    assert_eq!(tree[ids[0]], 50_000);
    Ok(())
}

#[test]
fn two_thousand_literal_siblings_compile() -> Result<()> {
    macro_rules! repeat {
        ([] $($verbs:tt)*) => { scene!({ $($verbs)* }) };
        ([x $($times:tt)*] $($verbs:tt)*) => { repeat!([$($times)*] $($verbs)* $($verbs)*) };
    }
    let tree = repeat!([x x x x x x x x x x] create(_ = 1_u8); create(_, |node| *node = 2);)?;
    assert_eq!(tree.len(), 2049);
    Ok(())
}

#[test]
fn fifty_thousand_different_templates_are_mounted_and_pasted() -> Result<()> {
    let source = scene!({ create(_ = ()) })?;
    let tree = scene!({
        for id in 0..50_000 {
            create([id], { mount(Template::new(id.to_string(), &source)?) });
        }
    })?;
    let copy = tree.copy("root")?;
    assert_eq!(scene!({ mount(&copy) })?.template_of("7"), Some("7"));
    Ok(())
}
