use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tree_core::glam::{Quat, Vec3};
use tree_core::spatial::{Aabb, Transform};
use tree_core::{ErrorKind, NodeId, Path, Result, Tree, scene};
use tree_tests::{kind, layout, values};

/// The samples hold every type that this crate can save.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Node {
    transform: Transform,
    bounds: Option<Aabb>,
    follows: Option<NodeId>,
    home: Option<Path>,
}

const JSON: &str = include_str!("../saved/v1.json");

fn samples() -> [Tree<Node>; 3] {
    [
        serde_json::from_str(JSON).unwrap(),
        ron::from_str(include_str!("../saved/v1.ron")).unwrap(),
        postcard::from_bytes(include_bytes!("../saved/v1.postcard")).unwrap(),
    ]
}

fn id(index: u64, generation: u64) -> NodeId {
    NodeId::from_bits(generation << 32 | index)
}

/// Never change the samples or this test: users have files like them.
#[test]
fn the_samples_of_version_1_open() -> Result<()> {
    for mut tree in samples() {
        assert_eq!(layout(&tree), "hero(_(hand.r)) 17");
        let mut transform =
            Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::new(-1.0, 1.0, 1.0));
        (transform.rotation, transform.shear.x) = (Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), 0.5);
        let bounds = Some(Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let home = Some(r#"root.hero["hand.r"]"#.parse()?);
        assert_eq!(tree["hero"], Node { transform, bounds, follows: Some(id(1, 3)), home });
        assert_eq!(tree.find("17")?, id(1, 3));
        let new = [(); 2].map(|()| tree.build(|b| b.create(Node::default())).unwrap());
        assert_eq!(new, [id(3, 2), id(7, 0)]);
    }
    Ok(())
}

#[test]
fn a_tree_of_version_1_is_saved_again_whole() {
    let [tree, ..] = samples();
    let (old, new) =
        (serde_json::from_str::<Value>(JSON).unwrap(), serde_json::to_value(&tree).unwrap());
    assert!(["nodes", "vacant", "retired"].iter().all(|field| old[field] == new[field]));
    assert_eq!(ron::from_str::<Tree<Node>>(&ron::to_string(&tree).unwrap()).unwrap(), tree);
}

#[test]
fn stale_ids_stay_stale_and_detached_nodes_come_back() -> Result<()> {
    let mut tree: Tree<u8> = scene!({
        create(deleted);
        create(detached, { create(below) });
        create(kept = 7);
    })?;
    let ids =
        ["deleted", "detached", "detached.below", "kept"].map(|path| tree.find(path).unwrap());
    let json = tree.edit(|editor| {
        editor.delete(ids[0])?;
        editor.detach(ids[1])?;
        Ok(serde_json::to_string(&**editor).unwrap())
    })?;
    for json in [json, serde_json::to_string(&tree).unwrap()] {
        let mut copy: Tree<u8> = serde_json::from_str(&json).unwrap();
        copy.build(|b| (0..2).try_for_each(|_| b.create(1).map(drop)))?;
        copy.edit(|editor| editor.restore(ids[1]))?;
        assert_eq!(
            (kind(copy.find(ids[0])), copy.find("detached.below")?),
            (ErrorKind::StaleId, ids[2])
        );
        assert_eq!(values(&copy), [0, 0, 7, 1, 1]);
    }
    Ok(())
}

#[test]
fn a_copy_gives_its_next_nodes_the_ids_that_the_original_gives() -> Result<()> {
    for (has_history, is_shrunk) in [(false, false), (true, false), (false, true)] {
        let mut tree: Tree<u8> = scene!({
            for id in 0..9 {
                create([id]);
            }
        })?;
        for id in [8, 3, 7, 1, 5] {
            if has_history && id == 1 {
                tree.start_history(5);
                tree.begin_step("Delete");
            }
            scene!(tree, { delete([id]) })?;
        }
        if is_shrunk {
            tree.shrink_to_fit();
        }
        let loaded: Tree<u8> = postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap();
        let [loaded, clone, original] = [loaded, tree.clone(), tree]
            .map(|mut tree| [(); 9].map(|()| tree.build(|b| b.create(0)).unwrap()));
        assert_eq!([loaded, clone], [original; 2]);
    }
    Ok(())
}

#[test]
fn a_file_that_is_cut_short_anywhere_says_so() {
    let file = JSON.trim_end();
    assert!(
        (0..file.len())
            .all(|end| serde_json::from_str::<Tree<Node>>(&file[..end]).unwrap_err().is_eof())
    );
}

#[test]
fn a_broken_file_is_refused_with_the_cause_and_the_node() {
    let cases = [
        ("/version", json!(3), "saved in format version 3, and this release reads up to version 2"),
        ("/version", json!(0), "there is no format version 0"),
        ("/nodes", json!([]), "it has no root"),
        ("/nodes/0/name", json!("top"), "node #0v0 `top` comes first, and is not the root"),
        ("/nodes/0/id", json!("#0v1"), "node #0v1 comes first"),
        ("/nodes/0/parent", json!("#0v0"), "node #0v0 comes first"),
        ("/nodes/4/name", json!("hero"), "node #1v3: there is already a node `hero` under `root`"),
        ("/nodes/4/name", json!(""), "node #1v3: a name cannot be empty"),
        ("/nodes/4/name", json!("x".repeat(65_536)), "has 65536 bytes, and the limit is 65535"),
        ("/nodes/4/parent", json!(null), "node #1v3 `17` has no parent"),
        ("/nodes/4/parent", json!("#1v3"), "node #1v3 `17` has the parent #1v3, which is no node"),
        ("/nodes/4/parent", json!("#2v9"), "has the parent #2v9"),
        ("/nodes/4/parent", json!("#6v4294967295"), "has the parent #6v4294967295"),
        ("/nodes/1/parent", json!("#4v0"), "node #2v0 `hero` has the parent #4v0"),
        ("/nodes/4/id", json!("#2v1"), "#2v1 has the index 2, which is listed twice"),
        ("/nodes/4/id", json!("#4000000000v0"), "but only 7 indices are listed"),
        ("/nodes/4/id", json!("1"), "expected the id of a node, such as"),
        ("/vacant", json!([]), "has the index 6, but only 6 indices are listed"),
        ("/retired", json!([u32::MAX]), "but only 7 indices are listed"),
        ("/nodes/1/value/home", json!("a..b"), "`a..b` is not a path"),
    ];
    for (pointer, value, expected) in cases {
        let mut file: Value = serde_json::from_str(JSON).unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Tree<Node>>(file).unwrap_err().to_string();
        assert!(error.contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn a_newer_version_is_named_whatever_its_layout() {
    let json = serde_json::from_str::<Tree<u8>>(r#"{"version": 7, "forest": 1}"#);
    assert!(json.unwrap_err().to_string().contains("version 7"));
    let typo = JSON.replacen(r#""name": "hero""#, r#""nmae": "hero""#, 1);
    assert!(serde_json::from_str::<Tree<Node>>(&typo).unwrap_err().to_string().contains("`nmae`"));
}

#[test]
fn a_deep_chain_saves_and_loads() -> Result<()> {
    let depth = tree_tests::depth();
    let mut tree = Tree::with_root(0_u32);
    let root = tree.root();
    let tip = tree.build(|b| (1..depth).try_fold(root, |at, n| b.with(at, |b| b.create(n))))?;
    let copy: Tree<u32> = postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap();
    assert!(copy == tree && copy[tip] == depth - 1);
    Ok(())
}

#[test]
fn the_manual_shows_what_is_written_and_an_id_can_be_a_key() -> Result<()> {
    let mut tree = scene!({
        create(hero = 100, { create(_ = 5) });
        create(ghost);
    })?;
    scene!(tree, { delete(ghost) })?;
    let shown =
        include_str!("../../docs/saving.md").split("```").find_map(|it| it.strip_prefix("json"));
    assert_eq!(
        serde_json::to_value(&tree).unwrap(),
        serde_json::from_str::<Value>(shown.unwrap()).unwrap()
    );

    let bodies = std::collections::HashMap::from([(tree.find("hero")?, 7)]);
    assert_eq!(serde_json::to_string(&bodies).unwrap(), r##"{"#1v0":7}"##);
    assert_eq!(serde_json::from_str(r##"{"#1v0":7}"##).ok(), Some(bodies));
    Ok(())
}

#[test]
fn a_transform_or_a_box_that_is_not_finite_loads_from_every_format() -> Result<()> {
    let mut transform = Transform::from_xyz(f32::INFINITY, 2.0, f32::NAN);
    (transform.rotation.w, transform.scale.y, transform.shear.z) =
        (f32::NAN, f32::NEG_INFINITY, f32::NAN);
    let bounds = Some(Aabb { min: Vec3::new(f32::NEG_INFINITY, 0.0, 0.1), max: Vec3::INFINITY });
    let tree = scene!({ create(ball = Node { transform, bounds, ..Node::default() }) })?;
    let json = serde_json::to_string(&tree).unwrap();
    assert!(json.contains(r#""translation":[null,2.0,null]"#), "{json}");

    let from_json: Tree<Node> = serde_json::from_str(&json).unwrap();
    let expected = format!("{transform:?}").replace("-inf", "NaN").replace("inf", "NaN");
    assert_eq!(format!("{:?}", from_json["ball"].transform), expected);
    assert_eq!(from_json["ball"].bounds, bounds);

    let from_ron: Tree<Node> = ron::from_str(&ron::to_string(&tree).unwrap()).unwrap();
    let from_bytes: Tree<Node> =
        postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap();
    for copy in [from_ron, from_bytes] {
        assert_eq!(format!("{copy:?}"), format!("{tree:?}"));
    }
    Ok(())
}

#[test]
fn an_error_in_a_value_names_its_node() -> Result<()> {
    let json = serde_json::to_string(&scene!({ create(ball = f32::NAN) })?).unwrap();
    assert_eq!(
        serde_json::from_str::<Tree<f32>>(&json).unwrap_err().to_string(),
        "in the value of node #1v0 `ball`: invalid type: null, expected f32 at line 1 column 129"
    );
    let ron = ron::to_string(&scene!({ create(_ = 300) })?).unwrap();
    assert!(ron::from_str::<Tree<u8>>(&ron).unwrap_err().to_string().contains("node #1v0: "));

    let no_value = r##"{"version":1,"nodes":[{"id":"#0v0"}],"vacant":[],"retired":[]}"##;
    assert_eq!(serde_json::from_str::<Tree<Option<u8>>>(no_value).unwrap()["root"], None);
    let error = serde_json::from_str::<Tree<u8>>(no_value).unwrap_err().to_string();
    assert!(error.contains("node #0v0: missing field `value`"), "{error}");
    Ok(())
}
