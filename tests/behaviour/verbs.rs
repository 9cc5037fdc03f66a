use tree_core::{ErrorKind, Result, Tree, scene};
use tree_tests::{kind, layout, values};

#[test]
fn create_takes_every_form_of_name() -> Result<()> {
    let computed = String::from("x.y");
    let tree = scene!(root = 9, {
        create();
        create(_ = 1);
        create(hero);
        create("Left Arm" = 2);
        create(17);
        create(r#box, { create(_, {}) });
        create([computed] = 3);
    })?;
    assert_eq!(layout(&tree), "_ _ hero Left Arm 17 box(_) x.y");
    assert_eq!((tree["root"], values(&tree)), (9, vec![0, 1, 0, 2, 0, 0, 0, 3]));
    assert_eq!(computed, "x.y", "a computed name is only borrowed");
    Ok(())
}

#[test]
fn a_default_is_needed_only_where_a_value_is_left_out() -> Result<()> {
    struct Plain(u8);
    let tree = scene!(root = Plain(0), { create(a = Plain(1)) })?;
    assert_eq!(tree["a"].0, 1);
    Ok(())
}

#[test]
fn with_opens_the_last_anonymous_node_of_its_own_block() -> Result<()> {
    let tree = scene!({
        create(_ = 1);
        create(_ = 2, { create(_ = 3) });
        create(named);
        with(|node| *node *= 10);
    })?;
    assert_eq!(values(&tree), [1, 20, 3, 0]);

    let mut tree = Tree::<u8>::new();
    let inner = tree.build(|b| b.create(0).and_then(|id| b.with(id, |b| b.with_last(|_| Ok(())))));
    let deleted = tree
        .build(|b| b.create(0).and_then(|id| b.delete(id)).and_then(|()| b.with_last(|_| Ok(()))));
    assert_eq!([kind(inner), kind(deleted)], [ErrorKind::NoAnonymousNode; 2]);
    Ok(())
}

#[test]
fn clear_keeps_the_slot_itself() -> Result<()> {
    let mut tree = scene!({ create(hand = 5, { create(_, { create(gem) }) }) })?;
    scene!(tree, { clear(hand) })?;
    assert_eq!((layout(&tree).as_str(), tree["hand"], tree.len()), ("hand", 5, 2));
    Ok(())
}

#[test]
fn children_keep_their_order_through_moves() -> Result<()> {
    let mut tree: Tree<()> = scene!({
        for name in ["a", "b", "c", "d"] {
            create([name]);
        }
        create(bag, { create(_, { create(deep) }) });
    })?;
    scene!(tree, {
        move_to(c, bag);
        move_to(a, bag);
        move_to(b, root);
        move_to(bag.deep, bag);
    })?;
    assert_eq!(layout(&tree), "b d bag(_ c a deep)");
    Ok(())
}

#[test]
fn an_anonymous_node_takes_its_names_to_the_new_scope() -> Result<()> {
    let mut tree: Tree<()> = scene!({
        create(a, { create(_, { create(x, { create(y) }) }) });
        create(b, { create(y) });
        create(c, { create(x) });
    })?;
    let group = tree.parent(tree.find("a.x")?).unwrap();
    assert_eq!(kind(scene!(tree, { move_to(&group, c) })), ErrorKind::DuplicateName);
    scene!(tree, { move_to(&group, b) })?;
    assert_eq!(layout(&tree), "a b(y _(x(y))) c(x)");
    assert!(tree.contains("b.x.y") && !tree.contains("a.x"));
    Ok(())
}

#[test]
fn anonymous_drops_every_name_in_and_below_its_scope() -> Result<()> {
    let tree: Tree<()> = scene!({
        create(flame);
        for _ in 0..2 {
            anonymous({
                assert!(!exists(flame));
                create(flame, { create(spark) });
                assert!(exists(flame.spark));
            });
        }
    })?;
    assert_eq!(layout(&tree), "flame _(_) _(_)");
    Ok(())
}

#[test]
fn a_verb_has_a_value_only_where_it_is_used() -> Result<()> {
    let mut ids = Vec::new();
    let tree = scene!({
        let first = create(a = 4, { create() });
        ids.push(first);
        ids.push(if exists(a) { create(b) } else { create(c) });
        ids.extend(vec![create(d)]);
        match with(a, |a| *a) {
            4 => create(four),
            _ => delete(a),
        }
    })?;
    assert_eq!(ids, [tree.find("a")?, tree.find("b")?, tree.find("d")?]);
    assert_eq!(layout(&tree), "a(_) b d four");
    Ok(())
}

#[test]
fn the_target_may_be_any_way_of_holding_a_tree() -> Result<()> {
    fn by_reference(tree: &mut Tree<()>) -> Result<()> {
        scene!(tree, { create(b) })?;
        scene!(tree, { create(c) })
    }
    let mut tree = Tree::new();
    scene!(&mut tree, { create(a) })?;
    by_reference(&mut tree)?;
    tree.build(|b| b.with("c", |b| scene!(b, { with(root, { create(d) }) })))?;
    let shared = std::sync::Mutex::new(tree);
    scene!(shared.lock().unwrap(), { create(e) })?;
    assert_eq!(layout(&shared.lock().unwrap()), "a b c(d) e");
    Ok(())
}
