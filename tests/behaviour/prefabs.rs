use std::error::Error as _;

use tree_core::{Builder, ErrorKind, Prefab, Result, Tree, path, prefab, scene};
use tree_tests::{kind, layout, message, values};

#[test]
fn a_village_of_prefabs_is_built_and_edited() -> Result<()> {
    type Color = u32;
    const RED: Color = 1;
    const BLUE: Color = 2;

    #[derive(Default)]
    struct Node {
        model: &'static str,
        tint: Color,
    }

    impl Node {
        fn mesh(model: &'static str) -> Self {
            Self { model, tint: 0 }
        }

        fn bone(model: &'static str) -> Self {
            Self::mesh(model)
        }
    }

    #[prefab]
    fn Character(tint: Color) -> impl Prefab<Node> {
        create(_ = Node::mesh("torso"), |torso| {
            torso.tint = tint;
            create(_ = Node::bone("upper arm"), {
                create(left_hand = Node::bone("hand")); // a slot
            });
        });
    }

    let mut tree = scene!({
        create(npc, {
            for id in 0..100 {
                create([id], { mount(Character(RED)) });
            }
        });
        create(hero, { mount(Character(BLUE)) });
    })?;

    scene!(tree, {
        clear(hero.left_hand);
        with(hero.left_hand, {
            create(_ = Node::mesh("sword"));
        });
        delete(root.npc[17]);
    })?;

    let hand = tree.find(path!(hero.left_hand))?;
    assert!(tree.children(hand).map(|id| tree[id].model).eq(["sword"]));
    assert!(tree.ancestors(hand).map(|id| tree[id].tint).eq([0, BLUE, 0, 0]));
    assert_eq!(tree.len(), 2 + 100 * 4 + 1);
    Ok(())
}

#[prefab]
fn Chain(links: u32) -> impl Prefab<()> {
    if links > 1 {
        create(link, { mount(Chain(links - 1)) });
    }
}

#[test]
fn mounts_nest_256_deep_and_no_deeper() -> Result<()> {
    let mut tree = scene!({ mount(Chain(256)) })?;
    assert_eq!(tree.len(), 256);
    assert_eq!(kind(scene!(tree, { create(more, { mount(Chain(257)) }) })), ErrorKind::Limit);
    assert_eq!(tree.len(), 256);
    Ok(())
}

#[test]
fn a_prefab_may_be_generic_borrow_and_take_prefabs() -> Result<()> {
    #[prefab]
    fn row<T: Clone + Default>(
        items: &[T],
        mut skip: usize,
        lid: impl Prefab<T>,
    ) -> impl Prefab<T> {
        skip += 1;
        for item in &items[skip..] {
            create(_ = item.clone());
        }
        create(lid, { mount(lid) });
    }
    let (items, knob) = (vec![1, 2, 3], scene!({ create(_ = 4, { create(knob = 5) }) })?);
    let tree = scene!({ mount(row(&items, 0, &knob)) })?;
    assert_eq!((layout(&tree).as_str(), values(&tree)), ("_ _ lid(_(knob))", vec![2, 3, 0, 4, 5]));
    Ok(())
}

#[test]
fn a_method_may_be_a_prefab() -> Result<()> {
    struct Level(u8);
    impl Level {
        #[prefab]
        fn doors(&self) -> impl Prefab<u8> {
            create([self.0] = self.0);
        }
    }
    assert_eq!(scene!({ mount(Level(3).doors()) })?["3"], 3);
    Ok(())
}

#[test]
fn a_question_mark_fails_the_mount_and_keeps_the_cause() {
    #[prefab]
    fn Parsed(text: &str) -> impl Prefab<u8> {
        match text {
            "" => return Err("nothing to parse"),
            " " => return Err("only a space".into()),
            "?" => _ = Tree::<()>::new().find("ours")?,
            _ => create(_ = text.parse()?),
        }
    }
    let mount = |text| scene!({ mount(Parsed(text)) });
    let error = mount("many").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Other);
    assert!(
        error.source().unwrap().is::<std::num::ParseIntError>()
            && error.to_string().starts_with(file!())
    );
    assert_eq!([message(mount("")), message(mount(" "))], ["nothing to parse", "only a space"]);
    assert_eq!(kind(mount("?")), ErrorKind::NotFound);
}

#[test]
fn a_prefab_reaches_only_the_scope_it_is_mounted_in() -> Result<()> {
    let mut tree: Tree<()> = scene!({
        create(outside);
        create(room, { create(chair) });
    })?;
    let (outside, room, chair) =
        (tree.find("outside")?, tree.find("room")?, tree.find("room.chair")?);
    let probe = |b: &mut Builder<()>| {
        assert!(
            b.exists("root.chair")
                && b.exists(chair)
                && !b.exists("root.outside")
                && !b.exists(outside)
        );
        assert_eq!(
            [kind(b.delete(outside)), kind(b.move_to("chair", outside))],
            [ErrorKind::Locked; 2]
        );
        assert_eq!(kind(b.delete("root")), ErrorKind::Root);
        let on_room = b.exists(room);
        b.with("root", |b| b.create_named(if on_room { "lamp" } else { "rug" }, ()).map(drop))
    };
    scene!(tree, {
        with(room, {
            mount(probe);
            create(_, { mount(probe) });
        });
    })?;
    assert_eq!(layout(&tree), "outside room(chair lamp _(rug))");
    Ok(())
}
