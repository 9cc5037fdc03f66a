use tree_core::editor::Position::{After, Before, FirstIn, LastIn};
use tree_core::{Error, ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{kind, layout, message, values};

fn menu() -> (Tree<char>, [NodeId; 4]) {
    let tree = scene!({
        create(a = 'a');
        create(_ = 'b', { create(inner = 'i') });
        create(c = 'c');
        create(d = 'd');
    });
    let tree = tree.unwrap();
    let ids = tree.children(tree.root()).collect::<Vec<_>>().try_into().unwrap();
    (tree, ids)
}

#[test]
fn nodes_go_to_any_position() -> Result<()> {
    let (mut tree, [a, b, c, d]) = menu();
    tree.edit(|editor| {
        editor.create_named(Before(a), "first", 'f')?;
        editor.create(FirstIn(b), 'x')?;
        editor.move_to(d, After(a))?;
        editor.move_to(c, LastIn(b))?;
        editor.move_to(a, After(a))
    })?;
    assert_eq!(layout(&tree), "first a d _(_ inner c)");
    Ok(())
}

#[test]
fn edit_delete_undo_undo_works_for_an_anonymous_node() -> Result<()> {
    let (mut tree, [_, b, ..]) = menu();
    let (before, inner) = (tree.clone(), tree.find("inner")?);
    let old = tree.edit(|editor| Ok(std::mem::replace(&mut editor[b], 'B')))?;
    tree.edit(|editor| editor.detach(b))?;
    assert_eq!((layout(&tree), tree.len(), tree.iter().count()), ("a c d".to_owned(), 4, 4));
    assert_eq!(tree.iter_mut().map(|(id, _)| id).filter(|&id| id != b && id != inner).count(), 4);
    assert_eq!((tree.iter_mut().count(), tree.detached().collect()), (4, vec![b]));
    assert_eq!([kind(tree.find(b)), kind(tree.find(inner))], [ErrorKind::NotFound; 2]);

    tree.edit(|editor| editor.restore(b))?;
    tree[b] = old;
    assert_eq!((tree.find("inner")?, &tree), (inner, &before));
    Ok(())
}

#[test]
fn a_run_of_siblings_comes_back_in_order_whichever_end_is_restored_first() -> Result<()> {
    for (start, end) in [(0, 4), (0, 3), (1, 3), (1, 4)] {
        for (detach_backwards, undo) in [(false, false), (false, true), (true, false), (true, true)]
        {
            let (mut tree, ids) = menu();
            let mut run = ids[start..end].to_vec();
            if detach_backwards {
                run.reverse();
            }
            tree.edit(|editor| run.iter().try_for_each(|&id| editor.detach(id)))?;
            if undo {
                run.reverse();
            }
            tree.edit(|editor| run.iter().try_for_each(|&id| editor.restore(id)))?;
            assert_eq!(layout(&tree), "a _(inner) c d", "{run:?}");
        }
    }
    Ok(())
}

#[test]
fn a_subtree_that_cannot_go_back_is_kept_and_can_go_elsewhere() -> Result<()> {
    let (mut tree, [a, b, ..]) = menu();
    let inner = tree.find("inner")?;
    tree.edit(|editor| {
        editor.detach(inner)?;
        editor.detach(a)?;
        editor.create_named(LastIn(b), "a", 'A')?;
        assert_eq!(message(editor.restore(a)), "there is already a node `a` under `root`");
        editor.detach(b)?;
        assert!(message(editor.restore(inner)).ends_with("is detached; restore that first"));
        editor.discard(b)?;
        assert!(message(editor.restore(inner)).ends_with("has been deleted; use `restore_at`"));
        editor.restore(a)?;
        editor.restore_at(inner, LastIn(a))
    })?;
    assert_eq!(layout(&tree), "a(inner) c d");
    assert_eq!(kind(tree.find(b)), ErrorKind::StaleId);
    Ok(())
}

#[test]
fn naming_a_node_moves_the_names_below_it_into_its_scope() -> Result<()> {
    let (mut tree, [a, b, ..]) = menu();
    tree.edit(|editor| editor.rename(b, "inner"))?;
    assert_eq!((tree["inner"], tree["inner.inner"]), ('b', 'i'));
    tree.edit(|editor| editor.rename(editor.find("inner.inner")?, "a"))?;
    assert_eq!(kind(tree.edit(|editor| editor.unname(b))), ErrorKind::DuplicateName);
    tree.edit(|editor| editor.unname(a).and_then(|()| editor.unname(b)))?;
    assert_eq!((tree["a"], layout(&tree)), ('i', "_ _(a) c d".to_owned()));
    Ok(())
}

#[test]
fn a_failed_edit_undoes_its_scene_code_too() {
    let (mut tree, [a, b, c, _]) = menu();
    let failed = tree.edit(|editor| {
        editor.detach(a)?;
        editor.discard(a)?;
        editor.rename(b, "a")?;
        scene!(editor, { with(a, { create(_ = 'x') }) })?;
        editor.detach(c)?;
        assert_eq!(values(editor), ['b', 'i', 'x', 'd']);
        Err::<(), _>(Error::other("cancelled"))
    });
    assert_eq!(message(failed), "cancelled");
    assert_eq!(layout(&tree), "a _(inner) c d");
    assert_eq!(tree.find("a").ok(), Some(a));
}

#[test]
fn the_root_stays_as_it_is() -> Result<()> {
    let (mut tree, [a, b, ..]) = menu();
    tree.edit(|editor| {
        let root = editor.root();
        let refused = [
            editor.detach(root),
            editor.delete(root),
            editor.rename(root, "top"),
            editor.move_to(root, LastIn(a)),
            editor.move_to(a, Before(root)),
        ];
        assert_eq!(refused.map(kind), [ErrorKind::Root; 5]);
        assert_eq!(kind(editor.move_to(b, After(editor.find("inner")?))), ErrorKind::Cycle);
        assert_eq!(message(editor.restore(a)), "cannot restore `root.a`: it is not detached");
        Ok(())
    })
}

#[test]
fn a_subtree_whose_neighbour_is_gone_goes_beside_the_other_or_last() -> Result<()> {
    let (mut tree, [a, b, c, d]) = menu();
    tree.edit(|editor| {
        editor.detach(c)?;
        editor.delete(b)?;
        editor.restore(c)?;
        assert_eq!(values(editor), ['a', 'c', 'd']);
        editor.detach(a)?;
        editor.move_to(d, Before(c))?;
        editor.restore(a)?;
        assert_eq!(values(editor), ['a', 'd', 'c']);
        editor.detach(c)?;
        editor.delete(d)?;
        editor.restore(c)
    })?;
    assert_eq!(layout(&tree), "a c");
    Ok(())
}
