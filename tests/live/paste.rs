//! Copy and paste whose inner ids follow the copy.

use tree_core::editor::Position;
use tree_core::{ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{Mirror, kind};

use crate::sketch::{Node, build, show};

/// The knight aims at its own bone, the bone at the knight, and the sword at the wolf.
fn world() -> Result<Tree<Node>> {
    let mut tree = Tree::new();
    tree.build(|b| build(b, "knight(1(bone) sword) wolf"))?;
    for (from, to) in
        [("knight", "knight.bone"), ("knight.bone", "knight"), ("knight.sword", "wolf")]
    {
        tree[from].target = Some(tree.find(to)?);
    }
    Ok(tree)
}

fn targets(tree: &Tree<Node>, top: &str) -> [String; 3] {
    ["", ".bone", ".sword"].map(|path| {
        let target = tree[format!("{top}{path}")].target.and_then(|id| tree.path_of(id));
        target.map_or("nothing".to_owned(), |path| path.to_string().replace("root.", ""))
    })
}

#[test]
fn inner_ids_follow_each_copy_and_outer_ids_stay() -> Result<()> {
    let mut tree = world()?;
    let (mut mirror, knight) = (Mirror::of(&mut tree), tree.find("knight")?);
    let copy = tree.copy(knight)?;
    tree.edit(|editor| {
        let second = editor.duplicate(knight)?;
        editor.duplicate(second)?;
        editor.delete(knight)?;
        editor.paste(Position::FirstIn(editor.find("wolf")?), &copy)
    })?;
    mirror.catch_up(&mut tree);
    let knight = "(1(bone) sword)";
    assert_eq!(
        show(&tree, tree.root()),
        format!("knight_2{knight} knight_3{knight} wolf(knight{knight})")
    );
    assert_eq!(targets(&tree, "knight_3"), ["knight_3.bone", "knight_3", "wolf"]);
    assert_eq!(targets(&tree, "wolf.knight"), ["wolf.knight.bone", "wolf.knight", "wolf"]);
    Ok(())
}

#[test]
fn in_another_tree_an_outer_id_can_be_made_stale() -> Result<()> {
    let mut copy = world()?.copy("knight")?;
    copy.forget_outside_ids();
    let tree: Tree<Node> = scene!({
        for id in 0..9 {
            create([id]);
        }
        mount(&copy)
    })?;
    assert_eq!(targets(&tree, "knight"), ["knight.bone", "knight", "nothing"]);
    Ok(())
}

#[test]
fn a_paste_that_fails_half_way_changes_nothing() -> Result<()> {
    let mut tree = world()?;
    let (before, group) = (tree.clone(), tree.parent(tree.find("knight.bone")?).unwrap());
    tree.edit(|editor| {
        assert_eq!(kind(editor.duplicate(group)), ErrorKind::DuplicateName);
        assert_eq!(kind(editor.duplicate(editor.root())), ErrorKind::Root);
        Ok(())
    })?;
    assert_eq!(tree, before);
    Ok(())
}

#[test]
fn the_ids_in_a_mounted_tree_lead_to_the_copies_or_nowhere() -> Result<()> {
    let foreign = NodeId::from_bits(40);
    let mut template: Tree<Vec<NodeId>> = scene!({
        create(orc, { create(club) });
        create(lost);
        create(stored);
    })?;
    let ids = ["root", "orc.club", "lost", "stored"].map(|path| template.find(path).unwrap());
    template["orc"] = [&ids[..], &[foreign]].concat();
    template.edit(|editor| editor.delete(ids[2]).and(editor.detach(ids[3])))?;

    let tree = scene!({
        for _ in 0..40 {
            create();
        }
        create(camp, { mount(&template) });
    })?;
    let found = tree["camp.orc"].iter().map(|&id| tree.find(id).ok());
    assert!(found.eq([
        tree.find("camp").ok(),
        tree.find("camp.orc.club").ok(),
        None,
        None,
        Some(foreign)
    ]));
    Ok(())
}

#[test]
fn a_duplicate_counts_on_from_its_own_number() -> Result<()> {
    let long = "é".repeat(32_767);
    let mut tree: Tree<u8> = scene!({
        for name in ["door_007", "door_008", "door_099", "oak", "a_+1", "b_99999999999", &long] {
            create([name]);
        }
    })?;
    let mut duplicate = |name: &str| {
        let copy =
            tree.edit(|editor| editor.duplicate(editor.find(tree_core::path!([name]))?)).unwrap();
        tree.name(copy).unwrap().to_owned()
    };
    let copies = ["door_007", "door_099", "a_+1", "b_99999999999"].map(&mut duplicate);
    assert_eq!(copies, ["door_009", "door_100", "a_+1_2", "b_99999999999_2"]);
    assert!(duplicate(&long).ends_with("é_2"));
    assert!((2..300).all(|number| duplicate("oak") == format!("oak_{number}")));
    Ok(())
}
