//! Runs a level that is written in Lua.
//!
//! `scripted [--watch] [FILE]` plays `level.lua`, or `FILE`, for twelve ticks. With `--watch` it goes
//! on, and reloads the level each time that a script is saved. `--definitions` prints the file that
//! editors read, `game.d.lua`.

use std::collections::BTreeSet;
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
    for _ in 0..12 {
        tick(&mut level, &mut tree, 1.0)?;
    }
    Ok(())
}

fn follow(file: &Path) -> Result<(), Box<dyn Error>> {
    let mut tree = Tree::new();
    let (mut level, mut watch) = (load(&mut tree, file)?, Watch::new(file)?);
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
        if let Err(error) = tick(&mut level, &mut tree, 0.25) {
            eprintln!("{error}\n`on_tick` rests until the next save.");
        }
    }
}

fn show(tree: &Tree<Node>) {
    println!("A level of {} nodes:", tree.len());
    println!("{}", tree.outline().labels(|_, node| &node.mesh).max_depth(2).max_children(4));
}

/// Lets the script play, and says who came and went.
fn tick(level: &mut Level, tree: &mut Tree<Node>, seconds: f32) -> tree_core::Result<()> {
    let before = villagers(tree);
    level.tick(tree, seconds)?;
    let after = villagers(tree);
    after.difference(&before).for_each(|id| println!("npc[{id}] arrives: {} nodes", tree.len()));
    before.difference(&after).for_each(|id| println!("npc[{id}] leaves: {} nodes", tree.len()));
    Ok(())
}

fn villagers(tree: &Tree<Node>) -> BTreeSet<String> {
    let ids = tree.find(path!(Hamlet, npc)).into_iter().flat_map(|layer| tree.children(layer));
    ids.filter_map(|id| tree.name(id)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn villagers_come_and_go() -> tree_core::Result<()> {
        let mut tree = Tree::new();
        let mut level = load(&mut tree, LEVEL.as_ref())?;
        (0..12).try_for_each(|_| level.tick(&mut tree, 1.0))?;
        assert_eq!(Vec::from_iter(villagers(&tree)), ["3", "4", "5", "6"]);
        Ok(())
    }

    #[test]
    fn a_reload_keeps_what_the_game_made_and_a_broken_edit_keeps_all() -> Result<(), Box<dyn Error>>
    {
        let folder = std::env::temp_dir().join(format!("scripted-{}", std::process::id()));
        std::fs::create_dir_all(&folder)?;
        let (path, mut tree) = (folder.join("level.lua"), Tree::new());
        std::fs::write(&path, "create('old') function on_tick() create('ticked') end")?;
        let mut level = Level::load(&mut tree, &path)?;

        std::fs::write(&path, "create('new')\ndelete('nobody')")?;
        assert!(level.reload(&mut tree).unwrap_err().to_string().contains("level.lua:2:"));
        level.tick(&mut tree, 1.0)?;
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
