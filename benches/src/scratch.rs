//! A crate in a temporary folder, for timing the compiler.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::timed;

/// Returns the line of a manifest that depends on `tree-core` with these features.
pub fn ours(features: &[&str]) -> String {
    format!(
        "tree-core = {{ path = '{}/../tree-core', features = {features:?} }}",
        env!("CARGO_MANIFEST_DIR")
    )
}

/// It is removed when it is dropped.
pub struct Crate(PathBuf);

impl Crate {
    pub fn new(name: &str, dependency: &str) -> Self {
        let folder =
            std::env::temp_dir().join(format!("tree-benches-{}-{name}", std::process::id()));
        std::fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependency}"
        );
        std::fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        let created = Self(folder);
        created.run("fetch", "fn main() {}");
        created
    }

    /// Returns the seconds that Cargo takes for `command`, with `source` as the whole crate.
    pub fn run(&self, command: &str, source: &str) -> f64 {
        std::fs::write(self.0.join("src/main.rs"), source).unwrap();
        let mut cargo = Command::new(Path::new(env!("CARGO")));
        cargo.args(command.split(' ')).arg("--quiet").current_dir(&self.0);
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", self.0.join("target"));
        let (seconds, status) = timed(|| cargo.status().unwrap());
        assert!(status.success());
        seconds
    }

    pub fn clean_build(&self) -> f64 {
        self.run("clean", "fn main() {}");
        self.run("build", "fn main() {}")
    }

    /// Returns the bytes of a release build of `source`, without its symbols.
    pub fn binary_size(&self, name: &str, source: &str) -> u64 {
        self.run("build --release --config profile.release.strip=true", source);
        self.0.join("target/release").join(name).metadata().unwrap().len()
    }
}

impl Drop for Crate {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
