//! The shape of a `#[prefab]`.

use tree_core::{Builder, Prefab, Result, Tree, path, prefab, scene};
use tree_tests::layout;

mod people {
    use tree_core::{Prefab, prefab};

    #[prefab]
    pub(super) fn Character<T: Default>() -> impl Prefab<T> {
        create(_, { create(left_hand, { mount(Glove()) }) });
        create("hand.r", { create(ring) });
    }

    #[prefab]
    fn Glove<T: Default>() -> impl Prefab<T> {
        create(thumb);
    }
}

use people::Character;

struct Shapeless(u8);

impl Prefab<usize> for Shapeless {
    fn mount_into(self, builder: &mut Builder<usize>) -> Result<()> {
        builder.create_named("extra", self.0.into()).map(drop)
    }
}

#[prefab]
fn Knight() -> impl Prefab<usize> {
    mount(people::Character());
    with(left_hand, { create(sword) });
    mount(tree_foreign::Sign("crest"));
    mount(Shapeless(1));
    #[cfg(not(test))]
    mount(NotDefined());
}

#[prefab]
fn Village() -> impl Prefab<usize> {
    create(hero, { mount(Knight()) });
    create(npc, {
        for id in 0..2 {
            create([id], { mount(Character()) });
        }
    });
    create(visitors);
    create(r#box);
    move_to(r#box, visitors);
}

fn village() -> Tree<usize> {
    scene!({ mount(Village()) }).unwrap()
}

#[test]
fn a_shape_has_the_names_of_every_prefab_on_a_node() {
    let tree = village();
    for path in [
        path!(Village, root.hero.left_hand.sword),
        path!(Village, hero.left_hand.thumb),
        path!(Village, hero.board.nail),
        path!(Village, npc[1].left_hand.thumb),
        path!(Village, visitors.r#box),
    ] {
        assert!(tree.contains(path), "{path}");
    }
}

#[test]
fn any_other_bracket_stops_the_checking() {
    let tree = village();
    assert!(
        tree.contains(path!(Village, hero["hand.r"].ring))
            && tree.contains(path!(Village, hero["extra"]))
    );
    assert!(!tree.contains(path!(Village, visitors[3].anything[4].at.all)));
}

#[test]
fn a_body_may_use_what_it_creates_and_mounts_itself() -> Result<()> {
    let mut tree = village();
    scene!(tree as Village, {
        clear(visitors);
        with(visitors, { create([7], { mount(Character()) }) });
        with(visitors[7] as Character, {
            clear(left_hand);
            delete(["hand.r"]);
            create(cape, { create(pin) });
            move_to(cape.pin, root.hero.left_hand);
        });
        with(hero.left_hand.sword, { mount(tree_foreign::Sign("rune")) });
        delete(hero.left_hand.sword.board.nail);
        clear(hero.left_hand.pin);
        delete(npc);
        delete(hero);
    })?;
    assert_eq!(layout(&tree), "visitors(7(_(left_hand) cape))");
    Ok(())
}

#[prefab]
fn Siege() -> impl Prefab<usize> {
    mount(Village());
    create(camp);
    move_to(hero, camp);
    with(camp.hero.left_hand, { create(shield) });
    move_to(camp.hero.left_hand, visitors);
    move_to(camp.hero, root);
}

#[test]
fn a_node_of_a_mounted_prefab_keeps_its_names_when_it_is_moved() -> Result<()> {
    let tree = scene!({ mount(Siege()) })?;
    for path in [
        path!(Siege, hero.board.nail),
        path!(Siege, visitors.left_hand.sword),
        path!(Siege, visitors.left_hand.shield),
        path!(Siege, visitors.r#box),
    ] {
        assert!(tree.contains(path), "{path}");
    }
    assert!(!tree.contains(path!(Siege, camp.hero.board)));
    Ok(())
}

#[test]
fn a_prefab_may_be_called_tail_and_a_capitalised_argument_may_be_mounted() -> Result<()> {
    #[prefab]
    fn Tail() -> impl Prefab<()> {
        create(tip);
    }
    #[prefab]
    fn Dog<P: Prefab<()>>(Extra: fn() -> P) -> impl Prefab<()> {
        create(back, { mount(Tail()) });
        mount(Extra());
    }
    assert!(scene!({ mount(Dog(Tail)) })?.contains(path!(Dog, back.tip)));
    Ok(())
}

#[prefab]
fn Branch(depth: u8) -> impl Prefab<()> {
    if depth > 0 {
        create(_, { mount(Twig(depth)) });
        anonymous({ mount(Branch(depth - 1)) });
    }
}

#[prefab]
fn Twig(depth: u8) -> impl Prefab<()> {
    create(fork, { mount(Branch(depth - 1)) });
    mount(Branch(0));
}

#[test]
fn prefabs_may_mount_each_other() -> Result<()> {
    let tree = scene!({ mount(Branch(3)) })?;
    assert!(tree.contains(path!(Branch, fork.fork.fork)));
    Ok(())
}

#[test]
fn a_prefab_inside_a_function_has_a_shape_too() -> Result<()> {
    #[prefab]
    fn Lid() -> impl Prefab<()> {
        create(knob);
    }
    #[prefab]
    fn Pot() -> impl Prefab<()> {
        create(lid, { mount(Lid()) });
    }
    assert!(scene!({ mount(Pot()) })?.contains(path!(Pot, lid.knob)));
    Ok(())
}
