//! Any text is a path that prints and parses back and finds its node, or is refused everywhere.

#![no_main]

use tree_core::{Path, Tree};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut tree = Tree::<()>::new();
    let root = tree.root();
    match text.parse::<Path>() {
        Ok(path) => {
            assert_eq!(path.to_string().parse::<Path>().unwrap(), path);
            let built = tree.build(|b| {
                path.names().try_fold(root, |at, name| b.with(at, |b| b.create_named(name, ())))
            });
            assert_eq!(tree.find(text).unwrap(), built.unwrap());
        }
        Err(error) => {
            // With every word of the text in the tree, a lenient lookup would get to its end.
            let words = text.split(['.', '[', ']', '"']).filter(|word| !word.is_empty());
            let built = tree.build(|b| {
                { words }.try_fold(root, |at, name| b.with(at, |b| b.create_named(name, ())))
            });
            built.unwrap();
            assert_eq!(tree.find(text).unwrap_err().kind(), error.kind());
        }
    }
    if let Ok(path) = Path::default().join(text) {
        assert_eq!(path.to_string().parse::<Path>().unwrap(), path);
    }
});
