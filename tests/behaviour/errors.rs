use tree_core::{Error, Result, Tree, scene};
use tree_tests::message;

#[test]
fn an_error_gives_the_verbs_place_the_path_and_a_near_name() -> Result<()> {
    let mut tree: Tree<()> = scene!({ create(hero, { create(_, { create(left_hand) }) }) })?;
    let line = line!() + 3;
    let failed = scene!(tree, {
        with(hero, {
            clear(left_hnad);
        });
    });
    let expected = format!(
        "{}:{line}:13: no node `left_hnad` under `root.hero`; did you mean `left_hand`?",
        file!()
    );
    assert_eq!(failed.unwrap_err().to_string(), expected);
    Ok(())
}

#[test]
fn the_plain_api_blames_its_caller() {
    let mut tree = Tree::<()>::new();
    let errors = [
        tree.find("a").err(),
        tree.find("a..").err(),
        tree.build(|b| b.delete("root")).err(),
        tree.build(|b| b.create_named("", ())).err(),
    ];
    for error in errors {
        assert!(error.unwrap().to_string().starts_with(file!()));
    }
}

#[test]
fn only_a_near_name_is_suggested() -> Result<()> {
    let tree: Tree<()> = scene!({
        for id in 0..5000 {
            create([id]);
        }
        create(lantern, {
            create(Wick);
            create(wicks);
            create(170);
        });
    })?;
    assert_eq!(
        message(tree.find("latnern")),
        "no node `latnern` under `root`; did you mean `lantern`?"
    );
    assert_eq!(
        message(tree.find("lantern.wick")),
        "no node `wick` under `root.lantern`; did you mean `Wick`?"
    );
    assert_eq!(message(tree.find("lantern.oil")), "no node `oil` under `root.lantern`");
    assert_eq!(message(tree.find("lantern.171")), "no node `171` under `root.lantern`");
    Ok(())
}

#[test]
#[should_panic(expected = "no node `hero` under `root`")]
fn indexing_panics_with_the_message_of_find() {
    println!("{}", Tree::<u8>::new()["hero"]);
}

#[test]
fn errors_and_trees_cross_threads() {
    let tree = Tree::<u8>::new();
    let error: Error =
        std::thread::scope(|scope| scope.spawn(|| tree.find("a").unwrap_err()).join().unwrap());
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.is::<Error>());
    assert_eq!(std::thread::spawn(move || tree.len()).join().unwrap(), 1);
}

#[test]
fn an_error_inside_anonymous_names_the_block_and_a_near_name() -> tree_core::Result<()> {
    let mut tree: Tree<u8> = scene!({ create(gate, { create(fame) }) })?;
    let failed = tree.build(|b| {
        b.with("gate", |b| {
            b.anonymous(|b| b.create_named("flame", 1).and_then(|_| b.delete("flmae")))
        })
    });
    assert_eq!(
        tree_tests::message(failed),
        "no node `flmae` in the `anonymous` block under `root.gate`; did you mean `flame`?"
    );
    Ok(())
}

fn rig() -> Result<Tree<u8>> {
    scene!({
        create(hero, {
            create("handslot.l");
            create("handslot.r", { create(sword) });
            create(spine, { create(_, { create(neck) }) });
            create(deck);
            create(Cube);
            create("Cube.001");
            create("cafe\u{301}");
            create("\u{e9}t\u{e9}");
        });
    })
}

#[test]
fn a_hint_is_the_path_that_was_meant() -> Result<()> {
    let tree = rig()?;
    let cases = [
        ("hero.handslot.r", r#"`root.hero["handslot.r"]`?"#),
        ("hero.handslot.r.sword", r#"`root.hero["handslot.r"].sword`?"#),
        ("hero.handslto.r", r#"`root.hero["handslot.r"]`?"#),
        ("hero.handslot_r", r#"`["handslot.r"]`?"#),
        ("hero.Cube.001", r#"`root.hero["Cube.001"]`?"#),
        ("hero.neck", "`root.hero.spine.neck`?"),
        ("sword", r#"`root.hero["handslot.r"].sword`?"#),
        ("hero.caf\u{e9}", "`cafe\u{301}`? (it is \"cafe\\u{301}\", not \"caf\\u{e9}\")"),
        ("hero.e\u{301}te\u{301}", r#"(it is "\u{e9}t\u{e9}", not "e\u{301}te\u{301}")"#),
    ];
    for (path, hint) in cases {
        let message = message(tree.find(path));
        assert!(message.ends_with(hint), "{message}");
    }
    Ok(())
}

#[test]
fn a_bare_word_with_no_near_name_may_be_meant_as_a_variable() -> Result<()> {
    let mut tree = rig()?;
    assert_eq!(
        message(scene!(tree, { delete(victim) })),
        "no node `victim` under `root`; if `victim` is a variable, write `&victim` for an id or a \
         path, or `[victim]` for a name"
    );
    assert!(
        message(scene!(tree, { delete(hero.item) })).ends_with("is a variable, write `[item]`")
    );
    assert!(message(scene!(tree, { delete(heor) })).ends_with("did you mean `hero`?"));
    assert!(message(scene!(tree, { delete(hero["item"]) })).ends_with("under `root.hero`"));
    Ok(())
}

#[test]
fn a_name_that_clashes_inside_a_prefab_names_each_mount() {
    #[tree_core::prefab]
    fn torch() -> impl tree_core::Prefab<u8> {
        create(flame);
    }
    #[tree_core::prefab]
    fn wall() -> impl tree_core::Prefab<u8> {
        mount(torch());
    }
    let (inner, outer) = (line!() - 2, line!() + 3);
    let failed = scene!({
        mount(wall());
        mount(wall());
    });
    let expected = format!(
        "there is already a node `flame` under `root`; if that one is not the prefab's own, \
         put `anonymous({{ … }})` around the mount at {0}:{inner}:9 or at {0}:{outer}:9",
        file!()
    );
    assert_eq!(message(failed), expected);
}

#[test]
fn a_suggested_path_works_where_it_was_suggested() -> Result<()> {
    fn follow_hints(b: &mut tree_core::Builder<()>) -> Result<()> {
        scene!(b, {
            create(hero, {
                create(arm, { create(hand) });
                create("foot.l")
            })
        })?;
        for wrong in ["hand", "hero.hand", "hero.foot.l", "hero.fot.l"] {
            let message = b.find(wrong).unwrap_err().message();
            b.find(message.split("did you mean `").nth(1).unwrap().trim_end_matches("`?"))?;
        }
        Ok(())
    }
    let mut tree = scene!({ create(village) })?;
    tree.build(follow_hints)?;
    tree.build(|b| b.with("village", |b| b.anonymous(follow_hints)))?;
    tree.build(|b| b.with("village", |b| b.mount(follow_hints)))?;
    let last = tree_core::editor::Position::LastIn(tree.root());
    assert_eq!(tree_tests::kind(tree.free_name(last, "")), tree_core::ErrorKind::InvalidName);
    Ok(())
}
