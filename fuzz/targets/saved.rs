//! Whatever loads is a sound tree, which saves and loads again and can be edited. Its instances can be
//! reloaded and reverted, and a `Live` that loads beside it can be applied.

#![no_main]

use tree_core::__private::verify;
use tree_core::live::{Live, Template};
use tree_core::{Builder, Result, Tree};

fn level(b: &mut Builder<u8>) -> Result<()> {
    let group = b.create(1)?;
    b.with(group, |b| b.create_named("a", 2))?;
    b.create_named("b", 3).map(drop)
}

/// A tree that was saved without an error must load.
fn check(tree: &Tree<u8>) {
    verify(tree);
    let copy: Tree<u8> = postcard::from_bytes(&postcard::to_stdvec(tree).unwrap()).unwrap();
    assert!(copy == *tree && copy.descendants(copy.root()).eq(tree.descendants(tree.root())));
    assert!(copy.detached().eq(tree.detached()));
}

fn use_links(tree: &Tree<u8>) {
    for (id, name) in tree.iter().filter_map(|(id, _)| Some((id, tree.template_of(id)?))).take(4) {
        tree.overrides(id).unwrap();
        let [mut reverted, mut reloaded] = [tree.clone(), tree.clone()];
        assert!(reverted.edit(|editor| editor.revert(id)).is_ok() || reverted == *tree);
        check(&reverted);
        reloaded.reload(&Template::new(name, level).unwrap()).unwrap();
        check(&reloaded);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loaded = [serde_json::from_slice::<Tree<u8>>(bytes).ok(), postcard::from_bytes(bytes).ok()];
    for mut tree in loaded.into_iter().flatten() {
        check(&tree);
        use_links(&tree);
        for top in tree.detached().collect::<Vec<_>>() {
            drop(tree.edit(|editor| editor.restore(top)));
        }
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
        assert!(live.apply(&mut tree, top, level).is_ok() || tree == before);
        check(&tree);
    }
});
