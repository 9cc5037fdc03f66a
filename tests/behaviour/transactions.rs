use std::panic::{AssertUnwindSafe, catch_unwind};

use tree_core::{Builder, Error, ErrorKind, Result, Tree, scene};
use tree_tests::{Census, Counted, kind, layout};

fn world(census: &Census) -> Tree<Counted> {
    scene!(root = census.value(), {
        create(a = census.value(), { create(b = census.value()) });
        create(c = census.value(), { create(_ = census.value()) });
        create(d = census.value());
    })
    .unwrap()
}

#[test]
fn a_failed_or_panicking_build_leaves_no_trace_and_drops_each_value_once() {
    for panics in [false, true] {
        let census = Census::default();
        let mut tree = world(&census);
        let ids: Vec<_> = tree.descendants(tree.root()).collect();
        let mut created = tree.root();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            scene!(tree, {
                created = create(e = census.value(), { create(_ = census.value()) });
                move_to(a.b, e);
                delete(a);
                create(a = census.value());
                clear(c);
                delete(e);
                assert!(!panics);
                delete(missing);
            })
        }));
        assert_eq!(outcome.ok().map(kind), (!panics).then_some(ErrorKind::NotFound));
        assert_eq!(layout(&tree), "a(b) c(_) d");
        assert!(tree.descendants(tree.root()).eq(ids));
        assert_eq!((census.alive(), kind(tree.find(created))), (6, ErrorKind::StaleId));
        drop(tree);
        assert_eq!(census.alive(), 0);
    }
}

#[test]
fn deleted_values_are_dropped_when_the_outermost_build_ends() -> Result<()> {
    let census = Census::default();
    let mut tree = world(&census);
    tree.build(|b| {
        scene!(b, { delete(a) })?;
        assert_eq!(census.alive(), 6);
        Ok(())
    })?;
    assert_eq!(census.alive(), 4);
    Ok(())
}

#[test]
fn a_failed_mount_undoes_only_itself() -> Result<()> {
    let mut tree = Tree::new();
    tree.build(|b| {
        b.create_named("kept", ())?;
        let failed = b.mount(|b: &mut Builder<()>| {
            b.delete("kept")?;
            b.create_named("lost", ())?;
            Err(Error::other("no"))
        });
        assert_eq!(kind(failed), ErrorKind::Other);
        b.create_named("later", ())
    })?;
    assert_eq!(layout(&tree), "kept later");
    Ok(())
}

#[test]
fn a_question_mark_leaves_the_function_and_undoes_the_build() -> Result<()> {
    fn edit(tree: &mut Tree<u8>) -> Result<u8, std::num::ParseIntError> {
        let _ = scene!(tree, {
            with(a, |a| *a = 2);
            create(b);
            create(c = "many".parse()?);
        });
        Ok(0)
    }
    let mut tree = scene!({ create(a = 1) })?;
    assert!(edit(&mut tree).is_err());
    assert_eq!((layout(&tree).as_str(), tree["a"]), ("a", 1));
    Ok(())
}

#[test]
fn each_level_puts_back_the_value_that_it_found() -> Result<()> {
    let mut tree = scene!({ create(gold = 100) })?;
    let pay = |price, succeeds| {
        move |b: &mut Builder<u32>| {
            scene!(b, { with(gold, |gold| *gold -= price) })?;
            if succeeds { Ok(()) } else { Err(Error::other("sold out")) }
        }
    };
    let failed = tree.edit(|editor| {
        editor["gold"] -= 1;
        editor.build(|b| {
            b.mount(pay(10, true))?;
            assert!(b.mount(pay(20, false)).is_err());
            assert_eq!(b.get("gold"), Some(&89));
            Ok(())
        })?;
        assert!(editor.build(pay(30, false)).is_err());
        assert_eq!(editor["gold"], 89);
        editor.delete(editor.root())
    });
    assert_eq!((kind(failed), tree["gold"]), (ErrorKind::Root, 100));
    Ok(())
}

#[test]
fn a_value_is_saved_once_and_a_new_one_never() -> Result<()> {
    let census = Census::default();
    let mut tree = world(&census);
    scene!(tree, {
        create(e = census.value());
        for _ in 0..3 {
            with(a, |a| *a = census.value());
            with(e, |e| *e = census.value());
            mount(|b| {
                b.with("a", |b| Ok(std::mem::replace(b.value_mut(), census.value()))).map(drop)
            });
        }
        with(d, |_d: &Counted| {});
        assert_eq!(census.alive(), 6 + 1 + 1);
    })?;
    assert_eq!(census.alive(), 7);
    Ok(())
}

#[test]
fn a_tree_of_values_that_cannot_be_cloned_is_built_edited_and_written_to() -> Result<()> {
    type Widget = Box<dyn FnMut() -> u8>;
    let widget = |number| Box::new(move || number) as Widget;
    let mut tree = scene!(root = widget(0), {
        create(panel = widget(1), |panel| {
            create(_ = widget(2));
            with(|button| *button = widget(button() + panel()));
        });
        create(spare = widget(9));
    })?;
    scene!(tree, {
        let panel = with(panel, |_, id| id);
        with(spare, |spare: &Widget| assert!(size_of_val(spare) > 0));
        move_to(spare, &panel);
    })?;
    tree.edit(|editor| editor.delete(editor.find("panel.spare")?))?;
    tree["panel"] = widget(4);
    tree.retain("root", |_, widget| widget() > 0)?;
    assert_eq!(tree.iter_mut().map(|(_, widget)| widget()).sum::<u8>(), 4 + 3);
    Ok(())
}

#[test]
fn a_loop_that_creates_and_deletes_holds_on_to_nothing() -> Result<()> {
    let census = Census::default();
    let mut tree = world(&census);
    scene!(tree, {
        for _ in 0..100 {
            mount(|b| b.create_named("spark", census.value()).map(drop));
            move_to(d, spark);
            move_to(spark.d, root);
            mount(|b| b.delete("spark"));
            assert_eq!(census.alive(), 6);
        }
    })
}

#[test]
fn a_leaked_build_is_rolled_back_by_the_next() -> Result<()> {
    let mut tree = Tree::<()>::new();
    let mut future = Box::pin(async {
        scene!(tree, {
            create(half, { std::future::pending::<()>().await });
        })
    });
    assert!(
        future
            .as_mut()
            .poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
            .is_pending()
    );
    std::mem::forget(future);
    scene!(tree, { create(whole) })?;
    assert_eq!(layout(&tree), "whole");
    Ok(())
}

#[test]
fn a_rollback_restores_a_name_that_a_committed_mount_has_moved() {
    let mut tree: Tree<u8> = scene!({
        create(a, { create(cup) });
        create(b);
    })
    .unwrap();
    let failed = tree.build(|b| {
        scene!(b, { move_to(a.cup, b) })?;
        scene!(b, { move_to(b.cup, root) })?;
        b.delete("nobody")
    });
    assert!(failed.is_err() && tree.contains("a.cup") && !tree.contains("cup"));
    assert_eq!(layout(&tree), "a(cup) b");
}
