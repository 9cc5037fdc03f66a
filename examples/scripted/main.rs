//! Runs a level that is written in Lua.
//!
//! `scripted [--watch] [FILE]` plays `level.lua`, or `FILE`, for twelve ticks, with a save and a load half way. With `--watch` it goes
//! on, and reloads the level each time that a script is saved. `--definitions` prints the file that
//! editors read, `game.d.lua`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use stage::{Hamlet, Level, Node, Watch};
use tree_core::{Tree, path};

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripted/level.lua");

fn main() -> ExitCode {
    stage::report(run())
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut file, mut watch) = (PathBuf::from(LEVEL), false);
    for argument in std::env::args_os().skip(1) {
        match argument.to_str() {
            Some("--watch") => watch = true,
            Some("--definitions") => {
                print!("{}", stage::runtime()?.definitions_for::<Hamlet>());
                return Ok(());
            }
            Some(flag) if flag.starts_with('-') => {
                return Err("usage: scripted [--watch] [FILE] | --definitions".into());
            }
            _ => file = argument.into(),
        }
    }
    if watch { follow(&file) } else { play(&file) }
}

/// The example's own level is held to a shape. Another file may build anything.
fn load(tree: &mut Tree<Node>, file: &Path) -> tree_core::Result<Level> {
    if file == Path::new(LEVEL) { Level::load_hamlet(tree, file) } else { Level::load(tree, file) }
}

fn play(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut tree = Tree::new();
    let mut level = load(&mut tree, file)?;
    show(&tree);
    for second in 1..=12 {
        tick(&mut level, &mut tree, 1.0);
        println!("{second:2} s: {}", state(&tree));
        if second == 6 {
            let saved = level.save(&tree)?;
            (level, tree) = level.restore(&saved)?;
            println!("The game is saved in {} bytes, and loaded into a new Lua.", saved.len());
        }
    }
    Ok(())
}

fn follow(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut tree = Tree::new();
    let (mut level, mut watch) = (load(&mut tree, file)?, Watch::new(stage::folder_of(file))?);
    show(&tree);
    println!("Watching {}. Press Ctrl-C to stop.", file.display());
    loop {
        std::thread::sleep(Duration::from_millis(250));
        match watch.was_saved().then(|| level.reload(&mut tree)) {
            Some(Ok(report)) => println!("{report}"),
            Some(Err(error)) => {
                eprintln!("{error}\nThe old level stays, with {} nodes.", tree.len());
            }
            None => {}
        }
        tick(&mut level, &mut tree, 0.25);
    }
}

fn show(tree: &Tree<Node>) {
    println!("A level of {} nodes:", tree.len());
    println!("{}", tree.outline().labels(|_, node| &node.mesh).max_depth(2).max_children(4));
}

fn tick(level: &mut Level, tree: &mut Tree<Node>, seconds: f32) {
    for error in level.tick(tree, seconds) {
        println!("A script has failed, and the others go on: {error}");
    }
}

/// Says where each villager is, the stage of its quest, and whether the gate is open.
fn state(tree: &Tree<Node>) -> String {
    let villagers = tree.find(path!(Hamlet, npc)).into_iter().flat_map(|npc| tree.children(npc));
    let places = villagers.map(|id| {
        let at = tree[id].transform.translation;
        let stage = tree[id].data.get("quest").and_then(|quest| quest.get("stage")?.as_i64());
        let name = tree.name(id).unwrap_or("_");
        format!("{name} ({:.0}, {:.0}) at stage {}", at.x, at.z, stage.unwrap_or(0))
    });
    let is_open = tree.get(path!(Hamlet, gate)).is_some_and(|it| it.transform.translation.y > 0.0);
    places.chain(is_open.then(|| "the gate is open".to_owned())).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_villager_fails_and_another_goes_on_to_open_the_gate() -> tree_core::Result<()> {
        let mut tree = Tree::new();
        let mut level = load(&mut tree, LEVEL.as_ref())?;
        let errors: Vec<_> = (0..12).flat_map(|_| level.tick(&mut tree, 1.0)).collect();
        assert!(
            matches!(&errors[..], [error] if error.to_string().contains("`inn`")),
            "{errors:?}"
        );
        assert!(
            state(&tree).ends_with("cat (-5, 2) at stage 2, the gate is open"),
            "{}",
            state(&tree)
        );
        assert!(!tree.contains(path!(Hamlet, plate)));
        Ok(())
    }

    #[test]
    fn a_quest_goes_on_after_a_save_and_a_load() -> tree_core::Result<()> {
        let mut tree = Tree::new();
        let mut level = load(&mut tree, LEVEL.as_ref())?;
        (0..6).for_each(|_| drop(level.tick(&mut tree, 1.0)));
        let (mut level, mut loaded) = level.restore(&level.save(&tree)?)?;
        assert!(loaded == tree && state(&tree).contains("at stage 2, bob"), "{}", state(&loaded));
        (0..6).for_each(|_| drop(level.tick(&mut loaded, 1.0)));
        assert!(state(&loaded).ends_with("the gate is open"), "{}", state(&loaded));
        Ok(())
    }

    #[test]
    fn a_reload_keeps_what_the_game_made_and_a_broken_edit_keeps_all() -> Result<(), Box<dyn Error>>
    {
        let folder = std::env::temp_dir().join(format!("scripted-{}", std::process::id()));
        std::fs::create_dir_all(&folder)?;
        let (path, mut tree) = (folder.join("level.lua"), Tree::new());
        std::fs::write(
            &path,
            "create('old') tasks = { a = coroutine.create(function() create('ticked') end) }",
        )?;
        let mut level = Level::load(&mut tree, &path)?;

        std::fs::write(&path, "create('new')\ndelete('nobody')")?;
        assert!(level.reload(&mut tree).unwrap_err().to_string().contains("level.lua:2:"));
        assert!(level.tick(&mut tree, 1.0).is_empty());
        assert_eq!(tree.outline().to_string(), "root\n├─ old\n└─ ticked");

        std::fs::write(&path, "create('new')")?;
        assert_eq!(level.reload(&mut tree)?.to_string(), "created 1: `new`\ndeleted 1: `old`");
        assert_eq!(tree.outline().to_string(), "root\n├─ ticked\n└─ new");
        Ok(std::fs::remove_dir_all(folder)?)
    }

    #[test]
    fn the_definition_file_is_up_to_date() -> tree_core::Result<()> {
        assert_eq!(stage::runtime()?.definitions_for::<Hamlet>(), include_str!("game.d.lua"));
        Ok(())
    }
}
