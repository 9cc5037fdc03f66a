//! Whatever loads is a sound tree, which saves and loads again and can be edited. A `Live` that
//! loads beside it can be applied.

#![no_main]

use tree_core::__private::verify;
use tree_core::live::Live;
use tree_core::{Builder, Tree};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loaded = [serde_json::from_slice::<Tree<u8>>(bytes).ok(), postcard::from_bytes(bytes).ok()];
    for mut tree in loaded.into_iter().flatten() {
        verify(&tree);
        let copy: Tree<u8> = postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap();
        assert!(copy == tree && copy.descendants(copy.root()).eq(tree.descendants(tree.root())));
        for _ in 0..3 {
            let old: Vec<_> = tree.descendants(tree.root()).collect();
            tree.build(|b| b.clear("root")).unwrap();
            tree.build(|b| (0..8).try_for_each(|value| b.create(value).map(drop))).unwrap();
            assert!(old.iter().all(|id| !tree.contains(id)));
            verify(&tree);
        }
    }

    let games = [
        serde_json::from_slice::<(Tree<u8>, Live<u8>)>(bytes).ok(),
        postcard::from_bytes(bytes).ok(),
    ];
    for (mut tree, mut live) in games.into_iter().flatten() {
        let (before, top) = (tree.clone(), live.node().unwrap_or(tree.root()));
        let applied = live.apply(&mut tree, top, |b: &mut Builder<u8>| {
            let group = b.create(1)?;
            b.with(group, |b| b.create_named("a", 2))?;
            b.create_named("b", 3).map(drop)
        });
        assert!(applied.is_ok() || tree == before);
        verify(&tree);
    }
});
