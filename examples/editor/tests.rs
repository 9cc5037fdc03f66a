//! The commands, without a window.

use std::fs;
use std::path::PathBuf;

use stage::draw::Ray;
use tree_core::editor::Position;
use tree_core::glam::Vec3;
use tree_core::{ErrorKind, Result};

use crate::document::Adjustment::{Colour, Translation};
use crate::document::{Command, Document};

const LAMP: &str = "create('bulb', { mesh = 'box', colour = 1, hp = 3 })
    function on_tick(me) me.hp = me.hp + 1 with(me, function() create() end) end";

/// A folder that is removed at the end of the test.
struct Folder(PathBuf);

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

/// A level with `lamp` at x = 1 and `lamp_2` at x = 5, which is selected.
fn two_lamps(test: &str) -> Result<(Folder, Document)> {
    let folder = Folder(std::env::temp_dir().join(format!("editor-{}-{test}", std::process::id())));
    fs::create_dir_all(&folder.0).unwrap();
    fs::write(folder.0.join("lamp.lua"), LAMP).unwrap();
    let mut document = Document::new(&folder.0, &folder.0.join("level.json"), "")?;
    document.run(Command::Place("lamp.lua".into(), Vec3::X))?;
    document.run(Command::Place("lamp.lua".into(), Vec3::X * 5.0))?;
    Ok((folder, document))
}

fn latest(document: &Document) -> &str {
    document.tree.undo_labels().next().unwrap()
}

#[test]
fn each_command_is_one_step_that_can_be_undone_and_redone() -> Result<()> {
    let (_folder, mut document) = two_lamps("steps")?;
    let [first, second] = ["lamp", "lamp_2"].map(|path| document.tree.find(path).unwrap());
    document.run(Command::Copy(first))?;
    let mut states = vec![document.tree.clone()];
    for (command, label, path) in [
        (Command::Duplicate(first), "Duplicate lamp", "lamp_3.bulb"),
        (Command::Paste, "Paste", "lamp_4.bulb"),
        (Command::Rename(first, "porch".into()), "Rename lamp", "porch.bulb"),
        (Command::Reparent(second, Position::LastIn(first)), "Reparent lamp_2", "porch.lamp_2"),
        (Command::Lua("delete('porch.bulb')".into()), "delete('porch.bulb')", "porch"),
        (Command::Revert(first), "Revert porch", "porch.bulb"),
        (Command::Delete(first), "Delete porch", "lamp_3"),
    ] {
        document.run(command)?;
        assert!(latest(&document) == label && document.tree.contains(path), "{label}");
        states.push(document.tree.clone());
    }
    for state in states.iter().rev().skip(1) {
        document.run(Command::Undo)?;
        assert_eq!(&document.tree, state);
    }
    for state in &states[1..] {
        document.run(Command::Redo)?;
        assert_eq!(&document.tree, state);
    }
    Ok(())
}

#[test]
fn a_new_parent_keeps_the_node_in_its_place_and_a_wrong_one_leaves_no_step() -> Result<()> {
    let (_folder, mut document) = two_lamps("parent")?;
    let [first, second] = ["lamp", "lamp_2"].map(|path| document.tree.find(path).unwrap());
    document.run(Command::Reparent(second, Position::LastIn(first)))?;
    assert_eq!(document.tree[second].transform.translation, Vec3::X * 4.0);
    let error = document.run(Command::Reparent(first, Position::LastIn(second))).unwrap_err();
    assert_eq!((error.kind(), latest(&document)), (ErrorKind::Cycle, "Reparent lamp_2"));
    Ok(())
}

#[test]
fn a_drag_is_one_step_and_can_be_cancelled() -> Result<()> {
    let (_folder, mut document) = two_lamps("drag")?;
    let id = document.tree.find("lamp")?;
    for (height, end) in [(1.0, Command::Release), (2.0, Command::Cancel)] {
        for x in [2.0, 3.0, 4.0] {
            document.run(Command::Adjust(id, Translation(Vec3::new(x, height, 0.0))))?;
        }
        document.run(end)?;
    }
    assert_eq!(document.tree[id].transform.translation, Vec3::new(4.0, 1.0, 0.0));
    assert!(document.tree.undo_labels().eq(["Move lamp", "Place lamp", "Place lamp"]));
    Ok(())
}

#[test]
fn a_saved_template_updates_its_instances_and_a_broken_one_changes_nothing() -> Result<()> {
    let (folder, mut document) = two_lamps("reload")?;
    let bulbs = ["lamp.bulb", "lamp_2.bulb"].map(|path| document.tree.find(path).unwrap());
    document.run(Command::Adjust(bulbs[0], Colour(9)))?;
    let before = document.tree.clone();
    fs::write(folder.0.join("lamp.lua"), LAMP.replace("1, hp = 3", "2, hp = 4")).unwrap();
    document.run(Command::Reload)?;
    assert_eq!(bulbs.map(|id| (document.tree[id].colour, document.tree[id].hp)), [(9, 4), (2, 4)]);
    assert_eq!(document.tree.template_value(bulbs[0]).map(|it| it.colour), Some(2));

    let after = document.tree.clone();
    for (broken, cause) in [("", "builds nothing"), ("create('bulb') oops()", "lamp.lua:1")] {
        fs::write(folder.0.join("lamp.lua"), broken).unwrap();
        fs::write(folder.0.join("model.glb"), broken).unwrap();
        document.run(Command::Reload)?;
        let error = |file: &str| document.palette.items[file].error.as_ref().unwrap().to_string();
        assert!(error("lamp.lua").contains(cause) && error("model.glb").contains("model.glb"));
        assert_eq!(document.tree, after);
    }
    assert_eq!(latest(&document), "Reload lamp.lua");
    document.run(Command::Undo)?;
    assert_eq!(document.tree, before);
    Ok(())
}

#[test]
fn whatever_ends_a_play_puts_the_level_back() -> Result<()> {
    let (folder, mut document) = two_lamps("play")?;
    document.run(Command::Undo)?;
    let (before, file) = (document.tree.clone(), folder.0.join("played.json"));
    fs::write(folder.0.join("new.lua"), LAMP).unwrap();
    for end in [Command::Cancel, Command::Undo, Command::Reload, Command::Save(file.clone())] {
        for command in [Command::Play, Command::Tick(0.1), Command::Release, Command::Tick(0.1)] {
            document.run(command)?;
        }
        assert_eq!((document.tree["lamp"].hp, document.tree.len()), (2, before.len() + 2));
        document.run(end)?;
        assert!(!document.is_playing() && document.tree == before);
        assert!(document.tree.redo_labels().eq(["Place lamp"]));
    }
    document.run(Command::Open(file))?;
    assert_eq!(document.tree, before);
    Ok(())
}

#[test]
fn a_level_opens_with_its_instances_and_a_bad_file_changes_nothing() -> Result<()> {
    let (folder, mut document) = two_lamps("files")?;
    let (file, bad) = (folder.0.join("level.json"), folder.0.join("bad.json"));
    assert!(document.run(Command::Save(folder.0.join("no/such.json"))).is_err());
    assert!(!document.is_saved());
    document.run(Command::Save(file.clone()))?;
    fs::write(&bad, &fs::read(&file).unwrap()[..300]).unwrap();
    assert!(document.run(Command::Open(bad)).unwrap_err().message().contains("bad.json: "));
    assert!(document.is_saved() && document.file == file && latest(&document) == "Place lamp");

    assert!(Document::new(&folder.0, &file, "")?.tree.undo_labels().next().is_none());
    fs::write(folder.0.join("lamp.lua"), LAMP.replace("hp = 3", "hp = 4")).unwrap();
    assert_eq!(Document::new(&folder.0, &file, "")?.tree["lamp_2.bulb"].hp, 4);
    Ok(())
}

#[test]
fn the_console_prints_and_a_line_that_fails_leaves_no_step() -> Result<()> {
    let (_folder, mut document) = two_lamps("console")?;
    let line = "create('x', function() mount('lamp.lua') end) print(ref(root.x.bulb).hp, 'hp')";
    document.run(Command::Lua(line.into()))?;
    assert!(document.printed().eq(["3  hp"]) && document.tree.template_of("x").is_some());
    assert!(document.run(Command::Lua("delete('x') error('no')".into())).is_err());
    assert!(document.tree.contains("x") && latest(&document) == line);

    let before = document.tree.clone();
    let error = document.run(Command::Lua("mount('lamp.lua')".into())).unwrap_err();
    assert!(error.message().contains("a node of its own") && document.tree == before);
    let twice = "with('x', function() mount('lamp.lua') end)";
    let error = document.run(Command::Lua(twice.into())).unwrap_err().message();
    assert!(error.starts_with(r#"console:1: in the prefab "lamp.lua": cannot mount"#), "{error}");
    Ok(())
}

#[test]
fn the_first_level_plays_and_a_ray_finds_its_model() -> Result<()> {
    let new_level = include_str!("new_level.lua");
    let mut document = Document::new(crate::ASSETS.as_ref(), "no such file".as_ref(), new_level)?;
    document.run(Command::Play)?;
    document.run(Command::Tick(1.0))?;
    assert!(document.is_playing() && !document.is_saved());
    document.tree.update_spatial();
    let ray = Ray { origin: Vec3::new(-3.01, 9.0, -2.02), direction: Vec3::NEG_Y };
    let (id, point) = document.palette.meshes.hit(&document.tree, ray).unwrap();
    assert!(document.instance_of(id) == document.tree.find("figure").ok() && point.y > 1.0);
    Ok(())
}

#[test]
fn a_paste_follows_the_newest_template_and_points_at_no_node_of_another_level() -> Result<()> {
    let (folder, mut document) = two_lamps("paste")?;
    document.run(Command::Lua("ref(root.lamp).target = root.lamp_2".into()))?;
    document.run(Command::Copy(document.tree.find("lamp")?))?;
    fs::write(folder.0.join("lamp.lua"), LAMP.replace("hp = 3", "hp = 4")).unwrap();
    let file = document.file.clone();
    for command in
        [Command::Reload, Command::Save(file.clone()), Command::Open(file), Command::Paste]
    {
        document.run(command)?;
    }
    assert_eq!(document.tree["lamp_3.bulb"].hp, 4);
    assert!(!document.tree.contains(document.tree["lamp_3"].target.unwrap()));
    Ok(())
}

#[test]
fn a_node_whose_parent_has_left_its_template_opens_in_its_place() -> Result<()> {
    let (folder, mut document) = two_lamps("rescue")?;
    let line = "ref(root.lamp.bulb).transform.translation.x = 10 move_keeping_world('lamp_2', 'lamp.bulb')";
    document.run(Command::Lua(line.into()))?;
    document.run(Command::Save(document.file.clone()))?;
    fs::write(folder.0.join("lamp.lua"), "create('post')").unwrap();
    let opened = Document::new(&folder.0, &document.file, "")?;
    assert_eq!(Vec3::from(opened.tree.world_transform("lamp.lamp_2")?.translation), Vec3::X * 5.0);
    Ok(())
}

#[test]
fn a_model_with_malformed_indices_shows_an_error() -> Result<()> {
    let (folder, mut document) = two_lamps("model")?;
    let mut model: serde_json::Value =
        serde_json::from_str(include_str!("../assets/figure.gltf")).unwrap();
    let primitive = &mut model["meshes"][0]["primitives"][0];
    primitive["indices"] = primitive["attributes"]["POSITION"].clone();
    fs::write(folder.0.join("bad.gltf"), model.to_string()).unwrap();
    document.run(Command::Reload)?;
    assert!(
        document.palette.items["bad.gltf"].error.as_ref().unwrap().message().contains("malformed")
    );
    Ok(())
}

#[test]
fn a_reload_that_was_undone_stays_so_until_its_own_file_changes() -> Result<()> {
    let (folder, mut document) = two_lamps("undone")?;
    fs::write(folder.0.join("lamp.lua"), LAMP.replace("hp = 3", "hp = 4")).unwrap();
    document.run(Command::Reload)?;
    document.run(Command::Undo)?;
    for (file, text) in [("pine.lua", "create()"), ("lamp.lua", "oops(")] {
        fs::write(folder.0.join(file), text).unwrap();
        document.run(Command::Reload)?;
        assert_eq!(document.tree["lamp.bulb"].hp, 3);
        assert!(document.tree.redo_labels().eq(["Reload lamp.lua"]));
    }
    Ok(())
}

#[test]
fn a_template_follows_the_files_that_it_mounts_and_a_circle_is_an_error() -> Result<()> {
    let (folder, mut document) = two_lamps("nested")?;
    for (file, inner) in [("a", "z"), ("z", "m"), ("m", "lamp"), ("x", "y"), ("y", "x")] {
        let script = format!("create('{inner}', function() mount('{inner}.lua') end)");
        fs::write(folder.0.join(format!("{file}.lua")), script).unwrap();
    }
    document.run(Command::Reload)?;
    document.run(Command::Place("a.lua".into(), Vec3::ZERO))?;
    fs::write(folder.0.join("lamp.lua"), LAMP.replace("hp = 3", "hp = 4")).unwrap();
    document.run(Command::Reload)?;
    assert_eq!(document.tree["a.z.m.lamp.bulb"].hp, 4);
    let broken = document.palette.items.iter().filter(|(_, item)| item.error.is_some());
    assert!(broken.map(|(name, _)| name).eq(["x.lua", "y.lua"]));
    Ok(())
}

#[test]
fn a_file_that_was_changed_elsewhere_is_foreign() -> Result<()> {
    let (_folder, mut document) = two_lamps("foreign")?;
    let file = document.file.clone();
    assert!(!document.is_foreign(&file));
    document.run(Command::Save(file.clone()))?;
    assert!(!document.is_foreign(&file));
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("lamp_2", "porch")).unwrap();
    assert!(document.is_foreign(&file));
    document.run(Command::Open(file.clone()))?;
    assert!(!document.is_foreign(&file) && document.tree.contains("porch"));
    Ok(())
}
