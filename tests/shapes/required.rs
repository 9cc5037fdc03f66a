//! Which names of a prefab `check_shape` requires.

use tree_core::{Prefab, Result, SceneShape, Tree, prefab, scene};

/// Returns the paths, among those of all named nodes, that the shape cannot do without.
fn required<S: SceneShape>(tree: &Tree<u8>) -> Vec<String> {
    tree.check_shape::<S>("root").unwrap();
    let is_required = |id: &_| {
        let mut without = tree.clone();
        without.build(|b| b.delete(id)).unwrap();
        without.check_shape::<S>("root").is_err()
    };
    let named = tree.descendants(tree.root()).filter(|&id| tree.name(id).is_some());
    named
        .filter(is_required)
        .map(|id| tree.path_of(id).unwrap().to_string()["root.".len()..].to_owned())
        .collect()
}

#[prefab]
fn Body() -> impl Prefab<u8> {
    create(hand, { create(glove) });
    create(cape);
    create(hat);
}

#[prefab]
fn Sword() -> impl Prefab<u8> {
    create(blade);
}

#[prefab]
fn Branches(flag: bool) -> impl Prefab<u8> {
    create(_, { create(always) });
    if flag {
        create(both);
        create(sometimes, { mount(Sword()) });
    } else {
        create(both);
    }
    create(crowd, {
        for id in 0..2 {
            create([id], { mount(Sword()) });
        }
    });
    'rest: {
        if !flag {
            break 'rest;
        }
        create(late);
    }
    create(leaves);
    if !flag {
        delete(leaves);
    }
    if u8::from(flag) > 1 {
        return Err("never");
    }
    create(slot as Sword);
}

#[test]
fn a_name_is_required_if_every_run_creates_it_and_leaves_it() -> Result<()> {
    scene!({ mount(Branches(false)) })?.check_shape::<Branches>("root")?;
    let tree = scene!({ mount(Branches(true)) })?;
    assert_eq!(required::<Branches>(&tree), ["always", "both", "crowd", "slot"]);
    Ok(())
}

#[prefab]
fn Undress() -> impl Prefab<u8> {
    delete(["hat"]);
}

#[prefab]
fn Variant() -> impl Prefab<u8> {
    mount(Body());
    clear(hand);
    with(hand, { mount(Sword()) });
    move_to(cape, hand);
    mount(Undress());
}

#[test]
fn a_variant_does_not_require_what_it_takes_from_its_base() -> Result<()> {
    let tree = scene!({ mount(Variant()) })?;
    assert_eq!(required::<Variant>(&tree), ["hand", "hand.blade", "hand.cape"]);
    assert_eq!(
        required::<Body>(&scene!({ mount(Body()) })?),
        ["hand", "hand.glove", "cape", "hat"]
    );
    Ok(())
}

#[prefab]
fn Unlucky(victim: &str) -> impl Prefab<u8> {
    create(kept);
    create(party, { mount(Body()) });
    delete(party[victim]);
    with(party, { create(newcomer) });
}

#[test]
fn a_computed_deletion_may_take_any_name_of_its_scope() -> Result<()> {
    let tree = scene!({ mount(Unlucky("cape")) })?;
    assert_eq!(required::<Unlucky>(&tree), ["kept", "party", "party.newcomer"]);
    Ok(())
}

#[test]
fn a_name_that_an_earlier_pass_of_a_loop_removes_is_not_required() -> Result<()> {
    #[prefab]
    fn Early(last: u32) -> impl Prefab<u8> {
        create(a);
        'all: {
            for pass in 0..3 {
                if pass == last {
                    break 'all;
                } else if pass == 0 {
                    delete(a);
                }
            }
            clear(root);
            create(a);
        }
    }
    let tree = scene!({ mount(Early(1)) })?;
    assert!(!tree.contains("a"));
    tree.check_shape::<Early>("root")
}
