//! A saved `Live` opens in every later release, and a broken one is refused.

use serde_json::{Value, json};
use tree_core::live::Live;
use tree_core::{Builder, Result, Tree};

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
fn format_1_opens_as_json_and_as_postcard_and_takes_a_patch() -> Result<()> {
    let json: SavedGame = serde_json::from_str(include_str!("../saved/live-1.json")).unwrap();
    let binary: SavedGame =
        postcard::from_bytes(include_bytes!("../saved/live-1.postcard")).unwrap();
    for (mut tree, mut live) in [json, binary] {
        assert_eq!(show(&tree, tree.root()), "1*(door=1*) 2*(3*) hero(key*)");
        assert!(live.apply(&mut tree, "root", level(1))?.is_empty());
        assert_eq!(live.apply(&mut tree, "root", level(2))?.to_string(), "updated 1: `door`");
        assert_eq!(show(&tree, tree.root()), "1*(door=2*) 2*(3*) hero(key*)");
        assert_eq!(tree["door"].target, Some(tree.find("hero.key")?));
    }
    Ok(())
}

#[test]
fn what_is_written_is_still_format_1() -> Result<()> {
    let mut game = Game::new("cave");
    game.play("delete cave");
    game.live.apply(&mut game.tree, "root", level(1))?;
    game.tree.iter_mut().for_each(|(_, node)| node.is_marked = true);
    game.play("add hero to root, move key to hero");
    let saved = (&game.tree, &game.live);
    let sample: Value = serde_json::from_str(include_str!("../saved/live-1.json")).unwrap();
    assert_eq!(serde_json::to_value(&game.live).unwrap(), sample[1]);
    assert_eq!(postcard::to_stdvec(&saved).unwrap(), include_bytes!("../saved/live-1.postcard"));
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
        (json!([]), "node 0 must have an id, and no parent or name"),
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
    let newer = serde_json::from_str::<Live<u8>>(r#"{"version": 2, "other": 1}"#).unwrap_err();
    assert!(newer.to_string().starts_with("the `Live` was saved in format version 2"));
}
