//! Makes the manual's pages ready to run as doctests, so that they need none of the hidden lines that
//! only rustdoc would hide.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const OK: &str = "Ok::<(), Box<dyn std::error::Error>>(())\n";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=../docs\ncargo::rerun-if-changed=../README.md");
    let mut modules = String::new();
    let pages = fs::read_dir("../docs")?.map(|entry| entry.map(|entry| entry.path()));
    for page in pages.chain([Ok("../README.md".into())]) {
        let page = page?;
        if let Some(name) = page.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) {
            let listings = doctests(&fs::read_to_string(&page)?, name == "tutorial");
            let name = name.to_lowercase().replace('-', "_");
            let _ = writeln!(modules, "mod {name} {{ {listings} }}");
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("manual.rs"), modules)
}

/// Returns a module for each listing, which is named after its line.
///
/// A listing without a `main` is the body of one. Those of a tutorial continue one another.
fn doctests(page: &str, is_one_program: bool) -> String {
    let (mut modules, mut program) = (String::new(), String::new());
    for (at, fence) in page.match_indices("```rust") {
        let listing = page[at + fence.len()..].split("```").next().unwrap_or_default();
        let (options, code) = listing.split_once('\n').unwrap_or_default();
        let whole = match program.rsplit_once("Ok(())") {
            Some((start, end)) => format!("{start}\n{code}\nOk(()){end}"),
            None if code.contains("fn main") => code.to_owned(),
            None => format!("{code}{OK}"),
        };
        let (line, text) =
            (page[..at].lines().count() + 1, format!("{fence}{options}\n{whole}```"));
        let _ = writeln!(modules, "#[doc = {text:?}] mod line_{line} {{}}");
        if is_one_program && options.is_empty() {
            program = whole;
        }
    }
    modules
}
