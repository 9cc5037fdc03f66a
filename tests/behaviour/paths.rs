use tree_core::{ErrorKind, NodeId, Path, PathRef, Result, Tree, path, scene};
use tree_tests::{kind, layout, message};

const ODD_NAMES: [&str; 20] = [
    "hand.r",
    "a/b",
    "Left Arm",
    " padded ",
    "say \"hi\" \\ bye",
    "3d",
    "017",
    "-0",
    "-5",
    "骨",
    "root",
    "self",
    "[",
    "]",
    "a[0]",
    "line\nbreak",
    "nul\0",
    "\\",
    "exactly 15 byte",
    "more than fifteen bytes",
];

#[test]
fn any_name_works_and_its_path_prints_and_parses_back() -> Result<()> {
    for outer in ODD_NAMES {
        for inner in ODD_NAMES {
            let tree = scene!({ create([outer], { create([inner] = 7) }) })?;
            let id = tree.find(path!([outer][inner]))?;
            let absolute = tree.path_of(id).unwrap();
            assert_eq!(tree.name(id), Some(inner));
            for path in [absolute, path!([outer][inner]).to_path()?] {
                assert_eq!(path.to_string().parse::<Path>()?, path);
                assert_eq!(tree.find(path.to_string())?, id);
                assert_eq!(tree[path], 7);
            }
        }
    }
    Ok(())
}

#[test]
fn paths_print_in_their_plainest_spelling() -> Result<()> {
    for (text, printed) in [
        ("npc.17.hand", "npc[17].hand"),
        (r#"["hero"]["Left Arm"]"#, "hero.Left Arm"),
        (r#"rig["hand.r"]"#, r#"rig["hand.r"]"#),
        (r#"["root"].root"#, r#"["root"].root"#),
        ("root[-3].017", "root[-3].017"),
        ("rooted.骨", "rooted.骨"),
        ("self", "self"),
        ("root", "root"),
    ] {
        assert_eq!(text.parse::<Path>()?.to_string(), printed);
    }
    Ok(())
}

#[test]
fn malformed_text_is_invalid_even_where_its_start_is_missing() {
    let tree = Tree::<()>::new();
    for text in [
        "",
        ".",
        "a.",
        ".a",
        "a..b",
        "a[",
        "a[]",
        "a[b]",
        "a[017]",
        "a[1]b",
        "a]",
        "a\"",
        "a.[1]",
        r#"a["b"#,
        r#"a["\x"]"#,
        "self.a",
        "root.",
    ] {
        assert_eq!(kind(tree.find(text)), ErrorKind::InvalidPath, "{text}");
        assert!(!tree.contains(text));
    }
    assert_eq!(
        message(tree.find("a..b")),
        "`a..b` is not a path: each `.` must stand between two names"
    );
}

#[test]
fn a_name_has_one_to_65535_bytes() -> Result<()> {
    let mut tree = Tree::<()>::new();
    let longest = "x".repeat(65_535);
    tree.build(|b| b.create_named(&longest, ()))?;
    assert!(tree.contains(&longest));
    for name in [String::new(), longest + "x"] {
        assert_eq!(kind(tree.build(|b| b.create_named(&name, ()))), ErrorKind::InvalidName);
        assert_eq!(kind(tree.find(path!([name]))), ErrorKind::InvalidName);
    }
    Ok(())
}

#[test]
fn an_integer_is_its_decimal_spelling() -> Result<()> {
    let mut tree = scene!({
        create(17 = 'a');
        create("017" = 'b');
        create([u128::MAX] = 'c');
        create(-4 = 'd');
    })?;
    assert_eq!(
        [tree["17"], tree["017"], tree[u128::MAX.to_string()], tree["[-4]"]],
        ['a', 'b', 'c', 'd']
    );
    assert_eq!(kind(scene!(tree, { create("17") })), ErrorKind::DuplicateName);
    Ok(())
}

#[test]
fn anonymous_nodes_are_transparent() -> Result<()> {
    let mut tree: Tree<()> =
        scene!({ create(hero, { create(_, { create(_, { create(hand) }) }) }) })?;
    assert_eq!(tree.path_of(tree.find("hero.hand")?).unwrap().to_string(), "root.hero.hand");
    assert!(!tree.contains("hand"));
    assert_eq!(kind(scene!(tree, { with(hero, { create(hand) }) })), ErrorKind::DuplicateName);
    Ok(())
}

#[test]
fn a_name_is_free_again_at_once() -> Result<()> {
    let mut tree = scene!({ create(a = 1, { create(inner) }) })?;
    scene!(tree, {
        delete(a);
        create(a = 2);
    })?;
    assert_eq!((layout(&tree).as_str(), tree["a"]), ("a", 2));
    Ok(())
}

#[test]
fn every_path_value_leads_to_the_same_node() -> Result<()> {
    const HAND: PathRef<'_> = path!(root.npc[3].hand);
    let tree: Tree<()> = scene!({ create(npc, { create(3, { create(hand) }) }) })?;
    let (id, npc) = (tree.find("npc.3.hand")?, tree.find("npc")?);
    let number = 2;
    let kept = path!(npc[number + 1].hand);
    let found = [
        tree.find(HAND)?,
        tree.find(kept)?,
        tree.find(id)?,
        tree.find((npc, "3.hand"))?,
        tree.find((id, "self"))?,
    ];
    assert_eq!(found, [id; 5]);
    Ok(())
}

#[test]
fn ids_survive_bits_and_clones_and_stale_ones_stay_stale() -> Result<()> {
    let mut tree = Tree::new();
    let stale = tree.build(|b| b.create(1))?;
    tree.build(|b| b.delete(stale))?;
    let mut copy = tree.clone();
    let live = tree.build(|b| b.create(2))?;
    copy.build(|b| b.create(3))?;
    assert_eq!((size_of::<NodeId>(), size_of::<Option<NodeId>>()), (8, 8));
    assert_eq!(tree.clone()[NodeId::from_bits(live.to_bits())], 2);
    assert_eq!([kind(tree.find(stale)), kind(copy.find(stale))], [ErrorKind::StaleId; 2]);
    assert_eq!(tree.get(NodeId::from_bits(u64::MAX)), None);
    Ok(())
}

#[test]
fn text_after_an_id_that_could_mean_a_keyword_or_a_child_is_refused() -> Result<()> {
    let mut tree: Tree<u8> = scene!({
        create(fox, {
            create("root", { create(tail) });
            create("self");
        });
        create(barn);
    })?;
    let (fox, barn) = (tree.find("fox")?, tree.find("barn")?);
    assert_eq!(
        tree_tests::message(scene!(tree, { clear(&(fox, "root.tail")) })),
        "`root.tail` could mean two nodes, since `root.fox` has a child named `root`; for that child, \
         write `[\"root\"].tail`; for the root, pass `root.tail` without the id"
    );
    for text in ["root", "root.barn", "root[1]", "self"] {
        assert_eq!(kind(scene!(tree, { clear(&(fox, text)) })), ErrorKind::InvalidPath);
        assert!(tree.get((fox, text)).is_none());
    }
    assert_eq!(layout(&tree), "fox(root(tail) self) barn");

    assert_eq!(tree.parent(tree.find((fox, r#"["root"]"#))?), Some(fox));
    assert_eq!(tree.find((fox, path!(root.barn)))?, barn);
    assert_eq!((tree.find((barn, "root.fox"))?, tree.find((barn, "self"))?), (fox, barn));
    Ok(())
}

#[test]
fn a_path_after_an_anonymous_id_finds_only_nodes_below_it() -> Result<()> {
    let (mut first, mut second) = (None, None);
    let mut tree: Tree<u8> = scene!({
        first = Some(create(_, { create(_, { create(label, { create(icon) }) }) }));
        second = Some(create());
        create("root");
    })?;
    let (first, second, icon) = (first.unwrap(), second.unwrap(), tree.find("label.icon")?);
    assert_eq!(tree.find((first, "label.icon"))?, icon);
    assert_eq!(tree.find((second, "root.label.icon"))?, icon);
    assert_eq!(tree.find((second, "self"))?, second);
    let owned: tree_core::Path = "label".parse()?;
    assert!(!tree.contains((second, "label.icon")) && !tree.contains((second, "self.label")));
    assert!(!tree.contains((second, path!(label))) && !tree.contains((second, &owned)));
    assert_eq!(
        message(tree.find((second, "label.icon"))),
        "no node `label` below the anonymous node #5v0 under `root`; `root.label` is not below it"
    );
    assert_eq!(kind(scene!(tree, { delete(&(second, "label")) })), ErrorKind::NotFound);
    Ok(())
}
