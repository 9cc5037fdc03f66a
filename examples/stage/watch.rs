//! Tells when files have been saved.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tree_core::{Error, Result};

/// An editor saves a file in several steps. This is how long the last one must be over.
const QUIET: Duration = Duration::from_millis(100);

/// The extensions of scripts, models and their buffers.
const SOURCES: [&str; 4] = ["lua", "gltf", "glb", "bin"];

/// Watches a folder, and all folders below it.
#[derive(Debug)]
pub struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
}

impl Watch {
    /// Starts to watch for saves of scripts and models.
    ///
    /// # Errors
    ///
    /// If the system cannot watch the folder.
    pub fn new(folder: &Path) -> Result<Self> {
        let (sender, changes) = channel();
        let on_event = move |event: notify::Result<Event>| {
            // A reload reads the files, and must not set off another.
            let paths = event.ok().filter(|it| !it.kind.is_access()).map(|it| it.paths);
            let mut extensions = paths.iter().flatten().filter_map(|path| path.extension());
            if extensions.any(|it| SOURCES.iter().any(|source| it.eq_ignore_ascii_case(source))) {
                let _ = sender.send(Instant::now());
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(Error::other)?;
        watcher.watch(folder, RecursiveMode::Recursive).map_err(Error::other)?;
        Ok(Self { _watcher: watcher, changes, last_change: None })
    }

    /// Returns `true` once for each save.
    pub fn was_saved(&mut self) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        self.last_change.take_if(|change| change.elapsed() >= QUIET).is_some()
    }
}

#[test]
fn a_save_is_reported_once() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::temp_dir().join(format!("watch-{}", std::process::id()));
    std::fs::create_dir_all(folder.join("props"))?;
    let mut watch = Watch::new(&folder)?;
    std::fs::write(folder.join("props/house.lua"), "return 1")?;
    let mut look = |_| {
        std::thread::sleep(QUIET);
        watch.was_saved()
    };
    assert!((0..300).any(&mut look));
    std::fs::read(folder.join("props/house.lua"))?;
    std::fs::write(folder.join("notes.txt"), "")?;
    assert!(!(0..3).any(look));
    Ok(std::fs::remove_dir_all(folder)?)
}
