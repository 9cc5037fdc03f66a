//! A saved `Live` opens in every later release, and a broken one is refused.

use serde_json::{Value, json};
use tree_core::live::{Live, MapIds, Merge, Template};
use tree_core::{Builder, Result, Tree, scene};

use crate::sketch::{Game, Node, build, show};

type SavedGame = (Tree<Node>, Live<Node>);

/// The source of the samples. `door` aims at `key`.
fn level(width: u32) -> impl FnOnce(&mut Builder<Node>) -> Result<()> {
    move |b| {
        build(b, &format!("1(door={width}) 2(3) key cave(4)"))?;
        let key = b.find("key")?;
        b.with("door", |b| Ok(b.value_mut().target.replace(key))).map(drop)
    }
}

#[test]
fn format_1_opens_in_each_format_and_takes_a_patch() -> Result<()> {
    let json: SavedGame = serde_json::from_str(include_str!("../saved/live-1.json")).unwrap();
    let binary: SavedGame =
        postcard::from_bytes(include_bytes!("../saved/live-1.postcard")).unwrap();
    let ron: SavedGame = ron::from_str(include_str!("../saved/live-1.ron")).unwrap();
    // One that is saved again before its first `apply` must still have its source.
    let again = postcard::from_bytes(&postcard::to_stdvec(&binary).unwrap()).unwrap();
    for (mut tree, mut live) in [json, binary, ron, again] {
        assert_eq!(show(&tree, tree.root()), "1*(door=1*) 2*(3*) hero(key*)");
        assert!(live.apply(&mut tree, "root", level(1))?.is_empty());
        (tree, live) =
            serde_json::from_str(&serde_json::to_string(&(tree, live)).unwrap()).unwrap();
        assert_eq!(live.apply(&mut tree, "root", level(2))?.to_string(), "updated 1: `door`");
        assert_eq!(show(&tree, tree.root()), "1*(door=2*) 2*(3*) hero(key*)");
        assert_eq!(tree["door"].target, Some(tree.find("hero.key")?));
    }
    Ok(())
}

fn lamp(power: u32) -> Template<Node> {
    Template::new("lamp", |b: &mut Builder<Node>| {
        build(b, &format!("1(bulb={power})"))?;
        b.value_mut().target = b.find("bulb").ok();
        Ok(())
    })
    .unwrap()
}

/// The game of the samples of format 2. It has a `Live`, two instances, a bag and a history.
fn game() -> Result<SavedGame> {
    let mut game = Game::new("cave");
    game.play("delete cave");
    game.live.apply(&mut game.tree, "root", level(1))?;
    scene!(game.tree, {
        create(porch, { mount(lamp(40)) });
        create(spare, { anonymous({ mount(lamp(60)) }) });
        create(ghost);
    })?;
    game.tree["porch.bulb"].is_marked = true;
    game.tree.start_history(1);
    game.tree.begin_step("");
    game.play("detach spare, delete ghost");
    Ok((game.tree, game.live))
}

/// Never change the samples or this test: users have files like them.
#[test]
fn format_2_opens_in_each_format() -> Result<()> {
    let samples: [SavedGame; 3] = [
        serde_json::from_str(include_str!("../saved/v2.json")).unwrap(),
        ron::from_str(include_str!("../saved/v2.ron")).unwrap(),
        postcard::from_bytes(include_bytes!("../saved/v2.postcard")).unwrap(),
    ];
    for (mut tree, mut live) in samples {
        assert_eq!(live.apply(&mut tree, "root", level(2))?.to_string(), "updated 1: `door`");
        assert_eq!(tree.reload(&lamp(99))?.updated().len(), 2);
        let spare = tree.detached().next().unwrap();
        tree.edit(|editor| editor.restore(spare))?;
        assert_eq!(show(&tree, tree.root()), "1(door=2) 2(3) key porch(1(bulb=99*)) spare(1(99))");
        assert_eq!(tree["porch"].target, tree.find("porch.bulb").ok());
    }
    Ok(())
}

#[test]
fn what_is_written_is_format_2() -> Result<()> {
    let sample: Value = serde_json::from_str(include_str!("../saved/v2.json")).unwrap();
    assert_eq!(serde_json::to_value(game()?).unwrap(), sample);
    assert_eq!(postcard::to_stdvec(&game()?).unwrap(), include_bytes!("../saved/v2.postcard"));
    Ok(())
}

#[test]
fn a_damaged_link_is_refused_with_its_cause() {
    let cases = [
        ("/links/1/source", json!(9), "link 1: there is no source 9"),
        ("/links/1/ids", json!([]), "link 1: it has 0 ids, and its source has 3 nodes"),
        ("/links/1/ids/0", json!("#7v9"), "link 1: its node #7v9 is not in the tree"),
        ("/links/1/ids/0", json!("#0v0"), "link 1: its node #0v0 has another link"),
        ("/links/1/ids/1", json!("#0v0"), "link 1: #0v0 is the root"),
        ("/links/1/ids/1", json!("#99v0"), "#99v0 is an id that the tree has never given out"),
        ("/links/0/ids/1", json!("#2v0"), "link 0: #2v0 stands for two of its source's nodes"),
        ("/links/1/live", json!(0), "link 1: it must be either an instance"),
        ("/sources/1/nodes", json!([]), "source 1: node 0 must be there"),
        (
            "/sources/1/nodes/1/parent",
            json!(2),
            "source 1: node 1: its parent is no node before it",
        ),
        ("/sources/0/nodes/4/parent", json!(1), "source 0: node 3 is not in depth-first order"),
        ("/detached/0/id", json!("#0v0"), "has no parent, and is neither the root nor detached"),
        ("/detached/0/id", json!("#2v0"), "node #2v0 `door` is detached, and has a parent"),
        ("/reserved", json!(["#2v0"]), "which is listed twice"),
    ];
    for (pointer, value, expected) in cases {
        let mut file: Value = serde_json::from_str(include_str!("../saved/v2.json")).unwrap();
        *file[0].pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<SavedGame>(file).unwrap_err().to_string();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn a_live_of_format_1_that_does_not_fit_its_tree_is_refused() {
    for (id, why) in [("#0v9", "never given out"), ("#40v0", "never given out")] {
        let mut file: Value = serde_json::from_str(include_str!("../saved/live-1.json")).unwrap();
        file[1]["source"]["nodes"][2]["id"] = json!(id);
        let (mut tree, mut live): SavedGame = serde_json::from_value(file).unwrap();
        assert!(live.apply(&mut tree, "root", level(2)).unwrap_err().to_string().contains(why));
    }
}

#[derive(Clone, Debug, Default, PartialEq, MapIds, Merge, serde::Serialize, serde::Deserialize)]
struct Chest {
    colour: u8,
    /// JSON reads an infinity back as `None`.
    limit: Option<f32>,
    items: Vec<Item>,
}

#[derive(Clone, Debug, Default, PartialEq, MapIds, Merge, serde::Serialize, serde::Deserialize)]
struct Item {
    gold: u8,
    #[serde(skip)]
    icon: u8,
}

fn chests(colour: u8, gold: u8) -> impl FnOnce(&mut Builder<Chest>) -> Result<()> {
    move |b| {
        let chest =
            |icon| Chest { colour, limit: Some(f32::INFINITY), items: vec![Item { gold, icon }] };
        (1..=2).try_for_each(|icon| b.create(chest(icon)).map(drop))
    }
}

fn through_json<S: serde::Serialize + serde::de::DeserializeOwned>(saved: &S) -> S {
    serde_json::from_str(&serde_json::to_string(saved).unwrap()).unwrap()
}

#[test]
fn what_a_save_has_lost_of_a_source_is_no_change_of_it() -> Result<()> {
    let (mut tree, mut live) = (Tree::new(), Live::new());
    live.apply(&mut tree, "root", chests(0, 50))?;
    let first = tree.children(tree.root()).next().unwrap();
    tree[first] = Chest { colour: 0, limit: Some(1.0), items: Vec::new() };
    let mut game = (tree, live);
    for colour in [0, 0, 1, 1] {
        game = through_json(&game);
        let before = game.0.clone();
        let report = game.1.apply(&mut game.0, "root", chests(colour, 50))?;
        assert_eq!(game.0[first], Chest { colour, limit: Some(1.0), items: Vec::new() });
        assert!(before[first].colour != colour || (report.is_empty() && game.0 == before));
    }
    // A real change of that very part still arrives.
    game = through_json(&game);
    game.1.apply(&mut game.0, "root", chests(1, 60))?;
    assert_eq!(game.0[first].items, [Item { gold: 60, icon: 1 }]);
    Ok(())
}

#[test]
fn what_a_save_has_lost_of_an_instance_is_no_override() -> Result<()> {
    let mut tree = through_json(&scene!({ mount(Template::new("chests", chests(0, 50))?) })?);
    assert!(tree.reload(&Template::new("chests", chests(0, 50))?)?.is_empty());
    for (colour, gold) in [(1, 50), (1, 60)] {
        let template = Template::new("chests", chests(colour, gold))?;
        assert!(
            tree.reload(&template)?.conflicts().is_empty() && tree.overrides("root")?.is_empty()
        );
        assert_eq!(tree, scene!({ mount(&template) })?);
    }
    Ok(())
}

#[test]
fn a_change_that_a_fingerprint_ignores_arrives_after_a_load() -> Result<()> {
    #[derive(Clone, Default, MapIds, serde::Serialize, serde::Deserialize)]
    struct Opaque(u8);
    impl Merge for Opaque {
        fn is_same(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    let level = |number| {
        let value = vec![(Opaque(number), Item { gold: 0, icon: 7 })];
        move |b: &mut Builder<_>| b.create_named("a", value).map(drop)
    };
    let (mut tree, mut live) = (Tree::new(), Live::new());
    live.apply(&mut tree, "root", level(1))?;
    let (mut tree, mut live) = through_json(&(tree, live));
    live.apply(&mut tree, "root", level(2))?;
    assert_eq!(tree["a"][0].0.0, 2);
    Ok(())
}

#[test]
fn a_live_that_has_applied_nothing_is_saved_too() {
    let text = ron::to_string(&Live::<()>::new()).unwrap();
    assert_eq!(ron::from_str::<Live<()>>(&text).unwrap().node(), None);
}

#[test]
fn a_broken_file_is_refused_with_the_node_that_is_wrong() {
    let top = json!({ "id": "#0v0", "value": 0 });
    let node = |parent, name| json!({ "parent": parent, "name": name, "value": 0 });
    for (nodes, why) in [
        (json!([]), "node 0 must be there, with an id"),
        (json!([top, top]), "two of its nodes have the id #0v0"),
        (json!([top, node(1, "a")]), "node 1: its parent is no node before it"),
        (json!([top, node(0, "")]), "node 1: a name cannot be empty"),
        (
            json!([top, node(0, "a"), node(0, "a")]),
            "node 2: there is already a node `a` under `root`",
        ),
    ] {
        let file = json!({ "version": 1, "source": { "start": 0, "nodes": nodes } });
        let error = serde_json::from_value::<Live<u8>>(file).unwrap_err();
        assert_eq!(error.to_string(), format!("the saved `Live` is broken: {why}"));
    }
    let newer = serde_json::from_str::<Live<u8>>(r#"{"version": 3, "other": 1}"#).unwrap_err();
    assert!(newer.to_string().starts_with("the `Live` was saved in format version 3"));
}
