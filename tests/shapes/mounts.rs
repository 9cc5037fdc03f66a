//! Paths below a mount that must compile.

use tree_core::{Builder, Prefab, Result, Tree, path, prefab, scene};
use tree_tests::layout;

#[prefab]
fn Character() -> impl Prefab<u8> {
    create(left_hand, { create(ring) });
}

fn cape(b: &mut Builder<u8>) -> Result<()> {
    b.create_named("cape", 0).map(drop)
}

#[test]
fn a_scope_that_is_only_partly_known_is_not_checked() -> Result<()> {
    let name = "cape";
    let trees = [
        scene!({
            create(a, {
                mount(Character());
                mount(cape);
            });
            delete(a.cape);
        })?,
        scene!({
            create(a, {
                mount(Character());
                create([name]);
            });
            delete(a.cape);
        })?,
        scene!({
            create(a, { mount(Character()) });
            mount(|b: &mut Builder<u8>| b.with("a.left_hand", cape));
            delete(a.left_hand.cape);
        })?,
        scene!({
            create(a, { mount(Character()) });
            with([char::from(97).to_string()], { create(cape) });
            delete(a.cape);
        })?,
    ];
    assert!(trees.iter().all(|tree| layout(tree) == "a(left_hand(ring))"));
    let mut tree = scene!({ create(e, { create(cape) }) })?;
    scene!(tree, {
        with(e, {
            mount(Character());
            delete(cape);
        });
    })?;
    assert!(!layout(&tree).contains("cape"));
    Ok(())
}

#[test]
fn names_that_arrive_by_id_or_by_a_move_are_not_missing() -> Result<()> {
    let tree = scene!({
        let hero = create(hero, { mount(Character()) });
        with(&hero, { create(cape) });
        delete(hero.cape);
    })?;
    let moved = scene!({
        create(hero, { mount(Character()) });
        create(thief);
        let group = create(_, { create(cape) });
        move_to(&group, hero);
        delete(hero.cape);
        move_to(hero.left_hand, thief);
        delete(thief.left_hand.ring);
    })?;
    assert_eq!(
        [layout(&tree), layout(&moved)],
        ["hero(left_hand(ring))", "hero(_) thief(left_hand)"]
    );
    Ok(())
}

#[test]
fn brackets_and_tested_paths_are_not_checked() {
    let failed: Result<Tree<u8>> = scene!({
        create(hero, { mount(Character()) });
        if exists(hero.cape) {
            clear(hero.cape.pin);
        }
        clear(hero["hat"].feather);
    });
    assert!(failed.unwrap_err().to_string().contains("`hat`"));
}

macro_rules! many {
    ($($prefab:ident $name:ident)*) => {
        $(#[prefab] fn $prefab() -> impl Prefab<u8> { create($name, { create(tip) }); })*

        #[prefab]
        fn Many() -> impl Prefab<u8> {
            $(mount($prefab());)*
            $(with($name.tip, { create(added) });)*
        }

        #[test]
        fn a_variant_reaches_the_last_of_many_mounts() -> Result<()> {
            let tree = scene!({ mount(Many()) })?;
            $(tree.find(path!(Many, $name.tip.added))?;)*
            Ok(())
        }
    };
}

many!(A a B b C c D d E e F f G g H h I i J j K k L l M m N n O o P p Q q R r S s T t U u V v W w X x Y y Z z);
