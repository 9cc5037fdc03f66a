//! The files of the storage, the builder, `live`, `lua` and the macros' parser import each other in one direction.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Returns the files in `folder` and below, each with the files there that it imports from.
fn imports(top: &Path, folder: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let from_crate = format!("use crate::{}::", top.file_name().unwrap().display());
    let mut found = BTreeMap::new();
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_dir() {
            found.append(&mut imports(top, &file));
            continue;
        }
        let mut used = Vec::new();
        for line in fs::read_to_string(&file).unwrap().lines() {
            let starts = [("use super::", folder), (&from_crate, top), ("mod ", folder)];
            let Some((rest, base)) =
                starts.iter().find_map(|(start, base)| Some((line.strip_prefix(start)?, base)))
            else {
                continue;
            };
            let paths =
                rest.strip_prefix('{').map_or(vec![rest], |list| list.split(", ").collect());
            for name in paths.iter().map(|path| path.split([':', ';', '}']).next().unwrap()) {
                let homes = [format!("{name}.rs"), format!("{name}/mod.rs"), "mod.rs".to_owned()];
                let home = homes.iter().map(|it| base.join(it)).find(|it| it.exists());
                used.extend(home.filter(|_| !rest.ends_with(" {")));
            }
        }
        found.insert(file, used);
    }
    found
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in [
        "tree-core/src/storage",
        "tree-core/src/live",
        "tree-core/src/builder",
        "tree-core/src/lua",
        "tree-macros/src/syntax",
    ] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
        let mut left = imports(&folder, &folder);
        assert!(left.values().flatten().count() > left.len(), "the imports were not found");
        while let Some((leaf, _)) =
            left.iter().find(|(_, used)| !used.iter().any(|file| left.contains_key(file)))
        {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "there is a circle among {:#?}", left.keys());
    }
}
