//! Right programs that look wrong. Each must compile, and then run.

use tree_core::{Prefab, Result, Tree, prefab, scene};
use tree_tests::layout;

#[test]
fn one_name_may_be_created_in_both_arms() -> Result<()> {
    for day in [true, false] {
        let tree = scene!({
            if day {
                create(light = 1);
            } else {
                create(light = 2);
            }
            with(light, { create(glow) });
        })?;
        assert_eq!(tree["light"], if day { 1 } else { 2 });
    }
    Ok(())
}

#[test]
fn a_loop_may_create_a_name_that_the_next_pass_will_not_meet() -> Result<()> {
    let tree: Tree<()> = scene!({
        for pass in 0..3 {
            create(scratch);
            delete(scratch);
            if pass == 0 {
                create(first);
            }
            with(first, { create([pass], { create(hat) }) });
            if !exists(once) {
                create(once);
            }
            if pass > 0 {
                delete(previous);
            }
            create(previous);
        }
        for pass in 0..3 {
            if pass == 2 {
                create(found);
                break;
            }
        }
    })?;
    assert_eq!(layout(&tree), "first(0(hat) 1(hat) 2(hat)) once previous found");
    Ok(())
}

#[test]
fn a_computed_name_may_equal_a_constant_one() -> Result<()> {
    let name = "hero";
    let tree: Tree<()> = scene!({
        create([name], { create(cape) });
        delete(hero.cape);
        with([name], { create(hat) });
        clear(hero.hat);
        create(horse);
        delete(&"horse");
        create(horse);
    })?;
    assert_eq!(layout(&tree), "hero(hat) horse");
    Ok(())
}

#[test]
fn cfg_twins_create_one_name() -> Result<()> {
    let tree = scene!({
        #[cfg(test)]
        create(level = 1);
        #[cfg(not(test))]
        create(level = 2);
        #[cfg(not(test))]
        with(missing, { mount(NotDefined()) });
        with(level, |level| *level += 10);
    })?;
    assert_eq!(tree["level"], 11);
    Ok(())
}

#[test]
fn another_macro_may_hide_a_jump() -> Result<()> {
    macro_rules! skip_if {
        ($condition:expr) => {
            if $condition {
                continue;
            }
        };
    }
    let tree: Tree<()> = scene!({
        for pass in 0..3 {
            skip_if!(pass != 1);
            create(middle);
        }
    })?;
    assert_eq!(layout(&tree), "middle");
    Ok(())
}

#[test]
fn a_prefab_reaches_older_names_by_brackets_or_exists() -> Result<()> {
    #[prefab]
    fn Disarm() -> impl Prefab<()> {
        clear(["left"]);
        if exists(right.shield) {
            delete(right.shield);
        }
    }
    let tree = scene!({
        create(left, { create(sword) });
        create(right, { create(shield) });
        mount(Disarm());
        with(left, { create(sword) });
    })?;
    assert_eq!(layout(&tree), "left(sword) right");
    Ok(())
}

#[test]
#[should_panic(expected = "not yet implemented")]
fn a_pass_that_ends_in_a_panic_has_no_next_one() {
    let _: Result<Tree<()>> = scene!({
        #[allow(clippy::never_loop)]
        for _ in 0..3 {
            create(guard);
            todo!();
        }
    });
}
