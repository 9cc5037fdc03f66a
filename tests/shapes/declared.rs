//! `#[shape]` and `create(name as Shape)`.

use tree_core::lua::Runtime;
use tree_core::{Builder, ErrorKind, Prefab, Result, Tree, path, prefab, scene, shape};
use tree_tests::{kind, layout, message};

#[prefab]
fn Knight() -> impl Prefab<u8> {
    create(_, { create(head) });
}

/// What a script must build.
#[shape]
struct Level {
    gate: (),
    boss: Knight,
    guards: [Knight],
    secret: Option<Knight>,
    r#loop: Option<[[()]]>,
    #[cfg(any())]
    absent: NoSuchShape,
}

#[shape]
struct Menu {
    title: (),
    items: [Self],
}

#[shape]
struct Unused {}

#[prefab]
fn World() -> impl Prefab<u8> {
    create(npc as [Knight]);
    create(level as Level = 7, {});
}

/// A prefab with no shape, which creates these paths.
fn names(paths: &'static str) -> impl Prefab<u8> {
    move |b: &mut Builder<u8>| {
        paths.split_whitespace().try_for_each(|path| {
            let (parent, name) = path.rsplit_once('.').unwrap_or(("self", path));
            b.with(parent, |b| b.create_named(name, 0).map(drop))
        })
    }
}

#[test]
fn a_declared_shape_checks_paths_to_what_is_mounted_later() -> Result<()> {
    let mut tree = scene!({ mount(World()) })?;
    tree.check_shape::<World>("root")?;
    scene!(tree as World, {
        with(level, {
            mount(Level(names("gate boss boss.head guards guards.ann guards.ann.head extra")))
        });
        with(npc, { create([3], { mount(Knight()) }) });
        delete(npc[3].head);
        delete(level.guards["ann"].head);
        delete(level["extra"]);
        if exists(level.secret) {
            clear(level.secret.head);
        }
    })?;
    assert_eq!(
        (layout(&tree).as_str(), tree["level"]),
        ("npc(3(_)) level(gate boss(head) guards(ann))", 7)
    );
    assert_eq!(path!(World, level.r#loop[1][2]).to_string(), "level.loop[1][2]");
    Ok(())
}

#[test]
fn a_declaration_in_a_scene_checks_the_rest_of_its_body() -> Result<()> {
    let tree = scene!({
        create([1] as Knight, {
            mount(names("head"));
            delete(head);
        });
        create(boss as Knight, { mount(names("head cape")) });
        delete(boss.head);
    })?;
    assert_eq!(layout(&tree), "1 boss(cape)");
    Ok(())
}

#[test]
fn a_mount_that_lacks_names_lists_them_all_and_is_undone() -> Result<()> {
    let mut tree: Tree<u8> = scene!({ create(level) })?;
    let wrong =
        names("gaet boss guards guards.ann guards.ann.haed guards.bob guards.bob.head secret");
    let failed = scene!(tree, { with(level, { mount(Level(wrong)) }) });
    let error = failed.as_ref().unwrap_err();
    assert!(
        error.kind() == ErrorKind::NotFound && error.to_string().starts_with(file!()),
        "{error}"
    );
    assert_eq!(
        message(failed),
        "the shape `Level` is not met:
  no node `gate` under `root.level`; did you mean `gaet`?
  no node `head` under `root.level.boss`
  no node `head` under `root.level.guards.ann`; did you mean `haed`?
  no node `head` under `root.level.secret`"
    );
    assert_eq!(layout(&tree), "level");
    Ok(())
}

#[test]
fn a_shape_may_name_itself_to_any_depth() -> Result<()> {
    let mut tree = Tree::<u8>::new();
    let root = tree.root();
    let last = tree.build(|b| {
        (0..2000).try_fold(root, |menu, _| {
            b.with(menu, |b| {
                b.mount(names("title items"))?;
                b.with("items", |b| b.create_named("more", 0))
            })
        })
    })?;
    assert_eq!(kind(tree.check_shape::<Menu>(root)), ErrorKind::NotFound);
    scene!(tree, { with(&last, { mount(Menu(names("title items"))) }) })?;
    tree.check_shape::<Menu>(root)?;
    tree.check_shape::<[Menu]>("items")?;
    assert!(tree.contains(path!(Menu, items["more"].items["more"].title)));
    Ok(())
}

#[test]
fn a_long_list_of_missing_names_is_cut_and_counted() -> Result<()> {
    let tree: Tree<u8> = scene!({
        for id in 0..130 {
            create([id]);
        }
    })?;
    assert!(message(tree.check_shape::<[Knight]>("root")).ends_with("\n  and 30 more"));
    Ok(())
}

#[test]
fn lua_definitions_have_a_class_for_each_scope() -> Result<()> {
    let lua = Runtime::<u8>::new()?;
    let text = lua.definitions_for::<World>();
    let class = |path: &str| {
        let top = text.split_once("\n---@diagnostic").unwrap().0.rsplit(' ').next().unwrap();
        path.split(' ').try_fold(top, |class, field| {
            let fields = text.split_once(&format!("(exact) {class}:"))?.1.split("\n\n").next()?;
            fields.lines().find_map(|line| line.strip_prefix(&format!("---@field {field} ")))
        })
    };
    assert!(class("level boss head").is_some() && class("npc [integer] head").is_some());
    assert!(class("level head").is_none() && class("level [integer]").is_none());
    assert!(lua.definitions_for::<Menu>().matches("---@class").count() < 12);
    Ok(())
}
