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
            let text = doctests(&fs::read_to_string(&page)?, name == "tutorial");
            let name = name.to_lowercase().replace('-', "_");
            let _ = writeln!(modules, "#[doc = {text:?}] mod {name} {{}}");
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join("manual.rs"), modules)
}

/// A listing without a `main` is the body of one. Those of a tutorial continue one another.
fn doctests(page: &str, is_one_program: bool) -> String {
    let (mut text, mut program) = (String::new(), String::new());
    let listings = page.split("```rust").skip(1).filter_map(|rest| rest.split_once("```"));
    for (options, code) in listings.filter_map(|(listing, _)| listing.split_once('\n')) {
        let whole = match program.rsplit_once("Ok(())") {
            Some((start, end)) => format!("{start}\n{code}\nOk(()){end}"),
            None if code.contains("fn main") => code.to_owned(),
            None => format!("{code}{OK}"),
        };
        let _ = writeln!(text, "```rust{options}\n{whole}```\n");
        if is_one_program && options.is_empty() {
            program = whole;
        }
    }
    text
}
