//! A user's crate that a test writes, and then has Cargo check or run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A crate that depends on `tree-core` with the feature `gltf`.
#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
}

/// A warning or an error in a crate's `main.rs`.
#[derive(Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Counted from 1.
    pub line: usize,
    /// Otherwise it is a warning.
    pub is_error: bool,
    /// Its first line.
    pub message: String,
}

#[expect(clippy::missing_panics_doc, reason = "any failure fails the test")]
impl Scratch {
    /// Makes the crate `name` in `parent`. The crates in one folder share their dependencies' builds.
    #[must_use]
    pub fn new(parent: &str, name: &str) -> Self {
        let (folder, workspace) =
            (Path::new(parent).join(name), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        let (scratch, library) = (Self { folder }, workspace.join("tree-core"));
        let package = format!("[workspace]\n[package]\nname = '{name}'\nedition = '2024'\n");
        let dependency =
            format!("tree-core = {{ path = '{}', features = ['gltf'] }}", library.display());
        scratch.write("Cargo.toml", format!("{package}[dependencies]\n{dependency}"));
        scratch
    }

    /// Writes a file of the crate.
    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.join(file), content).unwrap();
    }

    fn cargo(&self, command: &str) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([command, "--quiet", "--offline", "--color=never", "--message-format=short"]);
        cargo
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.with_file_name("scratch-target"));
        cargo.output().unwrap()
    }

    /// Returns what `cargo check` says of `src/main.rs`.
    #[must_use]
    pub fn check(&self) -> Vec<Diagnostic> {
        let output = self.cargo("check");
        let text = String::from_utf8_lossy(&output.stderr);
        let parse = |line: &str| {
            let (line, rest) = line.strip_prefix("src/main.rs:")?.split_once(':')?;
            let (level, message) = rest.split_once(": ")?.1.split_once(": ")?;
            Some(Diagnostic {
                line: line.parse().ok()?,
                is_error: level != "warning",
                message: message.to_owned(),
            })
        };
        let found: Vec<_> = text.lines().filter_map(parse).collect();
        assert_eq!(output.status.success(), found.iter().all(|it| !it.is_error), "{text}");
        found
    }

    /// Runs `source` as the crate's `main.rs`. It must build with no warning, and succeed.
    pub fn run(&self, source: &str) {
        self.write("src/main.rs", source);
        let output = self.cargo("run");
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success() && text.is_empty(),
            "in {}:\n{text}",
            self.folder.display()
        );
    }
}
