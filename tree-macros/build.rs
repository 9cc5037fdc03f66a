//! Tells the macros which release of Rust they run in. `shape/lookup.rs` says why that matters.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Some(minor) = minor_version() {
        println!("cargo::rustc-env=TREE_MACROS_RUST_MINOR={minor}");
    }
}

fn minor_version() -> Option<u32> {
    let output = Command::new(env::var_os("RUSTC")?).arg("--version").output().ok()?;
    String::from_utf8(output.stdout).ok()?.split('.').nth(1)?.parse().ok()
}
