//! A user's crate that a test writes, and then compiles against the library as Cargo has built it
//! for the tests.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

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
    /// Makes the crate `name` in `parent`.
    #[must_use]
    pub fn new(parent: &str, name: &str) -> Self {
        let folder = Path::new(parent).join(name);
        fs::create_dir_all(folder.join("src")).unwrap();
        Self { folder }
    }

    /// Writes a file of the crate.
    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.join(file), content).unwrap();
    }

    fn compile(&self, option: &str) -> Output {
        let library = library();
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        rustc.args(["src/main.rs", "--edition=2024", "--error-format=short", option]);
        rustc.arg(format!("-Ldependency={}", library.parent().unwrap().display()));
        rustc.arg(format!("--extern=tree_core={}", library.display())).output().unwrap()
    }

    /// Returns what `cargo check` would say of `src/main.rs`.
    #[must_use]
    pub fn check(&self) -> Vec<Diagnostic> {
        let output = self.compile("--emit=metadata");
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
        self.expect_silence(&self.compile("--crate-type=bin"));
        self.expect_silence(&Command::new(self.folder.join("main")).output().unwrap());
    }

    /// Builds `source` as a library, and returns its file.
    #[must_use]
    pub fn build_library(&self, source: &str) -> PathBuf {
        self.write("src/main.rs", source);
        self.expect_silence(&self.compile("--crate-type=rlib"));
        self.folder.join("libmain.rlib")
    }

    fn expect_silence(&self, output: &Output) {
        let (text, folder) = (String::from_utf8_lossy(&output.stderr), self.folder.display());
        assert!(output.status.success() && text.is_empty(), "in {folder}:\n{text}");
    }
}

/// Returns the newest build of `tree-core` with the feature `gltf`. Cargo has just brought one up to date.
fn library() -> PathBuf {
    let files = env::current_exe().unwrap().parent().unwrap().read_dir().unwrap();
    let builds = files.filter_map(|file| {
        let file = file.unwrap().path();
        let stem = file.file_name()?.to_str()?.strip_prefix("lib")?.strip_suffix(".rlib")?;
        let list =
            stem.starts_with("tree_core-").then(|| file.with_file_name(format!("{stem}.d")))?;
        fs::read_to_string(list).ok()?.contains("skinned.rs").then_some(file)
    });
    builds.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap()
}
