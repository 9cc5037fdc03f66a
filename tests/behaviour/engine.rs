use tree_core::engine::{Flow, Visit};
use tree_core::{ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{kind, values};

fn letters() -> Tree<char> {
    scene!(root = '/', {
        create(a = 'a', {
            create(_ = 'b', { create(c = 'c') });
            create(d = 'd');
        });
        create(_ = 'e');
    })
    .unwrap()
}

#[test]
fn the_id_iterators_leave_out_their_own_node() -> Result<()> {
    let tree = letters();
    let spell = |ids: &mut dyn Iterator<Item = NodeId>| ids.map(|id| tree[id]).collect::<String>();
    let (a, c) = (tree.find("a")?, tree.find("a.c")?);
    assert_eq!(spell(&mut tree.children(a)), "bd");
    assert_eq!(spell(&mut tree.children(a).rev()), "db");
    assert_eq!(spell(&mut tree.descendants(a)), "bcd");
    assert_eq!(spell(&mut tree.ancestors(c)), "ba/");
    Ok(())
}

#[test]
fn only_a_named_live_node_has_a_name_and_a_path() -> Result<()> {
    let mut tree = letters();
    let c = tree.find("a.c")?;
    let b = tree.parent(c).unwrap();
    assert_eq!((tree.name(b), tree.path_of(b)), (None, None));
    assert_eq!((tree.name(tree.root()), tree.parent(tree.root())), (None, None));
    assert_eq!(tree.path_of(tree.root()).unwrap().to_string(), "root");
    scene!(tree, { delete(a) })?;
    assert_eq!((tree.name(c), tree.path_of(c), tree.parent(c)), (None, None, None));
    assert_eq!(
        tree.children(b).count() + tree.ancestors(b).count() + tree.descendants(b).count(),
        0
    );
    Ok(())
}

#[test]
fn equality_looks_at_structure_names_and_values_but_not_ids() -> Result<()> {
    let pair = scene!({ create(a = 1, { create(_ = 2) }) })?;
    let mut churned = scene!({ create(gone, { create() }) })?;
    scene!(churned, {
        delete(gone);
        mount(&pair);
    })?;
    assert_eq!(churned, pair);
    assert_ne!(scene!({ create(b = 1, { create(_ = 2) }) })?, pair);
    assert_ne!(scene!({ create(a = 1, { create(_ = 3) }) })?, pair);
    let flat = scene!({
        create(a = 1);
        create(_ = 2);
    })?;
    assert_ne!(flat, pair);
    Ok(())
}

#[test]
fn an_outline_can_be_cut_short() {
    let tree = letters();
    assert_eq!(tree.outline().to_string(), "root\n├─ a\n│  ├─ _\n│  │  └─ c\n│  └─ d\n└─ _");
    assert_eq!(tree.outline().max_depth(1).max_children(1).to_string(), "root\n├─ a\n└─ … 1 more");
    assert!(format!("{tree:?}").ends_with("└─ d = 'd'\n└─ _ = 'e'"));
}

#[test]
fn a_walk_can_skip_a_subtree_or_stop() -> Result<()> {
    let mut tree = letters();
    let mut trace = String::new();
    tree.walk_mut("a", |visit, _, letter| {
        trace.push(if visit == Visit::Enter { *letter } else { ')' });
        letter.make_ascii_uppercase();
        match letter {
            'B' => Flow::SkipSubtree,
            'D' => Flow::Stop,
            _ => Flow::Continue,
        }
    })?;
    assert_eq!(trace, "ab)d");
    assert_eq!(String::from_iter(values(&tree)), "ABcDe");
    assert_eq!(kind(tree.walk("b", |_, _, _| Flow::Stop)), ErrorKind::NotFound);
    Ok(())
}

#[test]
fn every_pass_handles_a_deep_chain() -> Result<()> {
    let depth = tree_tests::depth();
    let mut tree = Tree::with_root(0_u32);
    let top = tree.build(|b| b.create(0))?;
    let tip = tree.build(|b| (1..depth).try_fold(top, |at, _| b.with(at, |b| b.create(0))))?;
    tree.propagate_from(top, |parent, child| *child = parent + 1)?;
    let mut visits = 0;
    tree.walk(top, |_, _, _| {
        visits += 1;
        Flow::Continue
    })?;
    assert_eq!(
        (tree[tip], visits, scene!({ mount(&tree.copy(top)?) })?.len() - 1),
        (depth, 2 * depth, depth as usize)
    );
    tree.edit(|editor| editor.detach(top).and_then(|()| editor.restore(top)))?;
    tree.retain(top, |_, depth| *depth <= 3)?;
    assert_eq!(values(&tree), [1, 2, 3]);
    Ok(())
}
