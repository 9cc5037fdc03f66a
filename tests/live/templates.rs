//! Instances that follow their template. Sources are written as in `sketch`.

use tree_core::editor::Position;
use tree_core::live::{Live, MapIds, Merge, Skipped, Template};
use tree_core::lua::{LuaNode, Runtime};
use tree_core::spatial::Transform;
use tree_core::{Builder, ErrorKind, Result, Tree, scene};
use tree_tests::{kind, message};

use crate::sketch::{Node, build, show};

fn lamp(source: &str) -> Template<Node> {
    Template::new("lamp", |b: &mut Builder<Node>| build(b, source)).unwrap()
}

fn street(lamp: &Template<Node>) -> Tree<Node> {
    let street = scene!({
        create(a, { mount(lamp) });
        create(b, { mount(lamp.clone()) });
    });
    street.unwrap()
}

fn all(tree: &Tree<Node>) -> String {
    tree_core::__private::verify(tree);
    show(tree, tree.root())
}

#[test]
fn an_override_wins_a_conflict_and_every_other_field_follows() -> Result<()> {
    let mut tree = street(&lamp("bulb=1 pole=1"));
    let bulb = tree.find("a.bulb")?;
    (tree[bulb].number, tree["b.bulb"].is_marked) = (9, true);
    let report = tree.reload(&lamp("bulb=2 pole=2 3"))?;
    assert_eq!(all(&tree), "a(bulb=9 pole=2 3) b(bulb=2* pole=2 3)");
    assert_eq!((report.conflicts(), report.updated().len()), (&[bulb][..], 3));
    assert!(report.to_string().ends_with("kept the instance's change in 1: `bulb` of `root.a`"));

    // A field that equals the template's is no override.
    tree[bulb].number = 2;
    tree.reload(&lamp("bulb=4"))?;
    assert_eq!(all(&tree), "a(bulb=4) b(bulb=4*)");
    Ok(())
}

#[test]
fn the_instances_own_node_merges_with_the_templates_root() -> Result<()> {
    let template = |size| {
        Template::new("crate", move |b: &mut Builder<(u8, u8)>| {
            *b.value_mut() = (size, size);
            Ok(())
        })
    };
    let mut tree = scene!({ create(a = (7, 0), { mount(template(1)?) }) })?;
    assert_eq!(tree["a"], (7, 1));
    tree.reload(&template(2)?)?;
    assert_eq!(tree["a"], (7, 2));
    Ok(())
}

#[test]
fn a_name_that_one_instance_has_taken_blocks_no_other() -> Result<()> {
    let mut tree = street(&lamp("bulb"));
    scene!(tree, { with(a, { create(shade) }) })?;
    let report = tree.reload(&lamp("bulb shade=1(2)"))?;
    assert_eq!(report.skipped(), [Skipped::NameTaken(tree.find("a.shade")?)]);
    assert_eq!(all(&tree), "a(bulb shade) b(bulb shade=1(2))");
    Ok(())
}

#[test]
fn a_template_that_builds_nothing_and_a_second_source_are_errors() {
    let empty = Template::new("lamp", |_: &mut Builder<Node>| Ok(()));
    assert!(message(empty).ends_with("its prefab builds nothing and sets nothing"));
    let mut tree = street(&lamp("1"));
    let twice = scene!(tree, { with(a, { mount(lamp("2")) }) });
    assert!(
        message(twice)
            .starts_with("cannot mount a template on `root.a`: it is an instance of `lamp`")
    );
    assert_eq!(kind(Live::new().apply(&mut tree, "a", lamp("2"))), ErrorKind::Other);
    assert_eq!(
        [kind(tree.overrides("root")), kind(tree.overrides("c"))],
        [ErrorKind::Other, ErrorKind::NotFound]
    );
    assert_eq!(all(&tree), "a(1) b(1)");
}

#[test]
fn a_failed_mount_leaves_no_link() {
    let mut tree: Tree<Node> = scene!({ create(a) }).unwrap();
    assert!(
        scene!(tree, {
            with(a, { mount(lamp("1")) });
            delete(ghost)
        })
        .is_err()
    );
    assert_eq!(tree.template_of("a"), None);
}

#[test]
fn an_instance_that_was_mounted_in_anonymous_gains_no_names() -> Result<()> {
    let mut tree = scene!({
        for _ in 0..2 {
            create(_, { anonymous({ mount(lamp("bulb=1")) }) });
        }
    })?;
    tree.reload(&lamp("bulb=2 shade=3(tassel=4)"))?;
    assert_eq!(all(&tree), "0(2 3(4)) 0(2 3(4))");
    assert!(tree.children(tree.root()).all(|id| tree.overrides(id).unwrap().is_empty()));
    Ok(())
}

#[test]
fn a_node_follows_only_the_outermost_source() -> Result<()> {
    let house = |bulb| Template::new("house", &street(&lamp(bulb)));
    let mut tree = scene!({ create(house, { mount(house("bulb=1")?) }) })?;
    assert!(tree.template_of("house.a").is_none() && tree.reload(&lamp("bulb=2"))?.is_empty());
    tree.reload(&house("bulb=2")?)?;
    assert_eq!(all(&tree), "house(a(bulb=2) b(bulb=2))");
    Ok(())
}

#[test]
fn the_link_follows_clones_conversions_and_mounted_trees_but_not_a_lives_copy() -> Result<()> {
    let original = street(&lamp("bulb=1"));
    for mut tree in [original.clone(), scene!({ mount(&original) })?, original.map(|_, node| node)]
    {
        tree.reload(&lamp("bulb=2"))?;
        assert_eq!(all(&tree), "a(bulb=2) b(bulb=2)");
    }
    let mut tree = scene!({ create(level) })?;
    Live::new().apply(&mut tree, "level", lamp("1"))?;
    let copy = tree.edit(|editor| editor.duplicate(editor.find("level")?))?;
    scene!(tree, { with(&copy, { mount(lamp("2")) }) })
}

#[test]
fn overrides_are_listed_and_reverted() -> Result<()> {
    let mut tree = street(&lamp("pole(bulb=1 shade) base sign 5 6"));
    let [a, pole, bulb, shade, base, sign] =
        ["a", "a.pole", "a.pole.bulb", "a.pole.shade", "a.base", "a.sign"]
            .map(|it| tree.find(it).unwrap());
    let last = tree.children(a).next_back().unwrap();
    let moth = tree.edit(|editor| {
        (editor[a].target, editor[bulb].number) = (Some(shade), 2);
        editor.delete(shade)?;
        editor.move_to(sign, Position::LastIn(editor.root()))?;
        editor.rename(base, "sign")?;
        editor.move_to(last, Position::FirstIn(a))?;
        editor.create_named(Position::LastIn(pole), "shade", Node::default())
    })?;
    let report = tree.overrides(a)?;
    assert_eq!((report.updated(), report.moved()), (&[a, bulb][..], &[sign, last][..]));
    assert_eq!([report.created(), report.deleted(), report.renamed()], [[moth], [shade], [base]]);

    tree.edit(|editor| editor.revert(a))?;
    assert_eq!(show(&tree, a), show(&tree, tree.find("b")?));
    assert_eq!([tree.find("a.base")?, tree.find("a.sign")?], [base, sign]);
    assert_eq!(tree[a].target, tree.find("a.pole.shade").ok());
    assert_eq!(tree.overrides(a)?.to_string(), "updated 1: `self`");

    tree.edit(|editor| editor.unlink(a))?;
    assert_eq!(tree.reload(&lamp("pole(bulb=3 shade) base sign 5 6"))?.updated().len(), 1);
    Ok(())
}

#[test]
fn a_revert_takes_a_node_out_of_its_bag() -> Result<()> {
    let mut tree = scene!({ mount(lamp("bulb(1)")) })?;
    let bulb = tree.find("bulb")?;
    tree.edit(|editor| editor.detach(bulb).and_then(|()| editor.revert(editor.root())))?;
    assert_eq!((all(&tree).as_str(), tree.find("bulb")?), ("bulb(1)", bulb));
    Ok(())
}

#[test]
fn a_script_builds_a_template_and_mounts_one() -> Result<()> {
    #[derive(Clone, Default, LuaNode, MapIds, Merge)]
    struct Light {
        power: u8,
    }
    let mut lua = Runtime::<Light>::new()?;
    let mut lamp =
        |script| Template::new("lamp", |b: &mut Builder<_>| lua.run(b, "lamp.lua", script));
    let (old, new) = (lamp("create('bulb')")?, lamp("create('bulb', { power = 60 })")?);
    lua.register("lamp", move || old.clone())?;
    let mut tree = Tree::new();
    lua.run(&mut tree, "street.lua", "create('a', function() mount('lamp') end)")?;
    tree.reload(&new)?;
    assert_eq!(tree["a.bulb"].power, 60);
    Ok(())
}

#[test]
fn a_tree_is_send_whenever_its_values_are() {
    fn is_send<T: Send>(_: T) {}
    let template =
        Template::new("cell", &scene!({ create(_ = std::cell::Cell::new(1)) }).unwrap()).unwrap();
    let tree = scene!({ mount(&template) }).unwrap();
    assert_eq!(tree.template_of("root"), Some("cell"));
    is_send((tree.copy("root").unwrap(), tree));
}

#[test]
fn a_node_in_a_bag_is_the_games_also_while_an_instance_in_it_is_reloaded() -> Result<()> {
    for (new, expected) in [("pole", "pole"), ("pole 1(hook)", "pole 1")] {
        let mut tree = scene!({ mount(lamp("pole hook")) })?;
        let hook = tree.find("hook")?;
        scene!(tree, { with(hook, { create(spare, { mount(lamp("pole hook")) }) }) })?;
        tree.edit(|editor| editor.detach(hook))?;
        assert_eq!(tree.reload(&lamp(new))?.skipped().len(), 1);
        assert_eq!((all(&tree).as_str(), tree.detached().next()), (expected, Some(hook)));
        tree.edit(|editor| editor.restore(hook))?;
        assert_eq!(show(&tree, hook), format!("spare({new})"));
    }
    Ok(())
}

#[test]
fn the_copy_of_an_instance_gains_no_override_from_a_node_that_it_lacks() -> Result<()> {
    let switch = |target| {
        let mut source = scene!({ mount(|b: &mut Builder<Node>| build(b, "bulb fan switch")) })?;
        source["switch"].target = Some(source.find(target)?);
        Template::new("switch", &source)
    };
    let mut tree = street(&switch("bulb")?);
    tree.edit(|editor| editor.delete(editor.find("a.bulb")?))?;
    let copy = tree.edit(|editor| editor.duplicate(editor.find("a")?))?;
    assert_eq!(tree.overrides(copy)?.to_string(), "deleted 1: `bulb`");
    tree.reload(&switch("fan")?)?;
    assert_eq!(tree["a_2.switch"].target, tree.find("a_2.fan").ok());
    Ok(())
}

#[test]
fn a_revert_takes_back_a_mount_on_one_of_the_instances_nodes() -> Result<()> {
    let mut tree = street(&lamp("socket"));
    let bulb = Template::new("bulb", lamp("wire"))?;
    scene!(tree, { with(a.socket, { mount(&bulb) }) })?;
    tree.edit(|editor| editor.revert(editor.find("a")?))?;
    assert_eq!((all(&tree).as_str(), tree.template_of("a.socket")), ("a(socket) b(socket)", None));
    scene!(tree, { with(a.socket, { mount(&bulb) }) })
}

#[test]
fn a_revert_gives_the_callback_of_the_last_reload_also_after_a_load() -> Result<()> {
    #[derive(Clone, Default, MapIds, Merge, serde::Serialize, serde::Deserialize)]
    struct Button {
        width: u8,
        #[serde(skip)]
        icon: u8,
        #[serde(skip)]
        #[merge(source)]
        on_click: u8,
    }
    let menu = |on_click| {
        Template::new("menu", &scene!({ create(ok = Button { width: 1, icon: 1, on_click }) })?)
    };
    let (first, second) = (menu(1)?, menu(2)?);
    let original = scene!({ mount(&first) })?;
    let loaded = serde_json::from_str(&serde_json::to_string(&original).unwrap()).unwrap();
    for mut tree in [original, loaded] {
        for (version, on_click) in [(&second, 2), (&first, 1)] {
            tree.reload(version)?;
            tree["ok"].width = 9;
            tree.edit(|editor| editor.revert(editor.root()))?;
            assert_eq!((tree["ok"].width, tree["ok"].on_click), (1, on_click));
        }
    }
    Ok(())
}

#[test]
fn a_template_that_is_made_in_another_source_may_hold_an_id_of_that_source() -> Result<()> {
    let room = |b: &mut Builder<Node>| {
        let target = Some(b.create_named("door", Node::default())?);
        let lever = scene!({ create(lever = Node { target, ..Node::default() }) })?;
        b.mount(Template::new("lever", &lever)?)
    };
    let mut tree = scene!({
        create(a);
        create(b, { mount(Template::new("room", room)?) })
    })?;
    Live::new().apply(&mut tree, "a", room)?;
    assert_eq!(tree["a.lever"].target, tree.find("a.door").ok());
    assert_eq!(tree["b.lever"].target, tree.find("b.door").ok());
    Ok(())
}

#[test]
fn a_node_that_a_reload_rescues_keeps_its_place_in_the_world() -> Result<()> {
    let at = |x| Transform::from_xyz(x, 0.0, 0.0);
    let ship = |deck, has_mast| {
        Template::new("ship", move |b: &mut Builder<Transform>| {
            scene!(b, {
                create(deck = at(deck), {
                    if has_mast {
                        create(mast = at(10.0).with_scale([2.0; 3].into()));
                    }
                });
            })
        })
    };
    let mut tree = scene!({ create(ship = at(100.0), { mount(ship(1.0, true)?) }) })?;
    scene!(tree, { with(ship.deck.mast, { create(sailor = at(3.0)) }) })?;
    tree.update_spatial();
    let before = tree["ship.deck.mast.sailor"].world();
    tree.reload(&ship(5.0, false)?)?;
    tree.update_spatial();
    assert_eq!(tree["ship.deck.sailor"].world(), before);
    Ok(())
}

#[test]
fn a_part_has_its_templates_value_with_the_instances_ids_wherever_it_is() -> Result<()> {
    let source = scene!({
        let bulb = create(bulb);
        create(switch = Some(bulb));
    })?;
    let lamp = Template::new("lamp", &source)?;
    let mut tree = scene!({
        create(a, { mount(&lamp) });
        create(b, { mount(&lamp) })
    })?;
    scene!(tree, { move_to(["b"].switch, root) })?;
    tree["switch"] = None;
    assert_eq!(tree.template_value("switch"), Some(Some(tree.find("b.bulb")?)));
    Ok(())
}

#[test]
fn two_versions_are_the_same_only_if_a_reload_has_nothing_to_do() -> Result<()> {
    #[derive(Clone, Default, MapIds, Merge)]
    struct Button(#[merge(source)] u8);

    let first = lamp("bulb=1 2");
    assert!(first.is_same(&lamp("bulb=1 2")));
    for other in ["bulb=1 3", "pole=1 2", "bulb=1(2)", "2 bulb=1", "bulb=1"] {
        assert!(!first.is_same(&lamp(other)), "{other}");
    }
    assert!(!first.is_same(&Template::new("pole", &first)?));
    let button = |click| Template::new("button", &scene!({ create(ok = Button(click)) })?);
    assert!(!button(1)?.is_same(&button(2)?));
    Ok(())
}
