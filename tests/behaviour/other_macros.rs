//! Scene code inside the arguments of other macros, and under `#[cfg]`.

use tree_core::{Prefab, Result, Tree, path, prefab, scene};
use tree_tests::{layout, values};

#[test]
fn verbs_run_in_a_repeated_vec_and_in_a_guard() -> Result<()> {
    let tree: Tree<i32> = scene!({
        create(a, |a| {
            assert_eq!(vec![exists(root.a); 2], [true, true]);
            let ids = vec![create(_ = 7); usize::from(exists(root.a)) + 1];
            assert_eq!(ids[0], ids[1]);
            if matches!(Some(1), Some(ref one) if *one + *a == 1 && exists(root.a) && *a == 0,) {
                create(b);
            }
            assert!(matches!(exists(b), _found @ true));
        });
    })?;
    assert_eq!(layout(&tree), "a(_ b)");
    Ok(())
}

#[test]
fn a_users_loop_macro_takes_break_and_continue() -> Result<()> {
    macro_rules! times {
        ($count:expr, $index:ident, $body:block) => {
            for $index in 0..$count $body
        };
    }
    let tree = scene!({
        create(list = 0, |count| {
            for _ in 0..2 {
                times!(9, index, {
                    *count += 1;
                    create(_ = index, {
                        if index == 1 {
                            continue;
                        }
                    });
                    if index == 2 {
                        break;
                    }
                });
                *count += 10;
            }
        });
        times!(2, index, {
            if index == 0 {
                continue;
            }
            create(last = index);
        });
    })?;
    assert_eq!(values(&tree), [26, 0, 1, 2, 0, 1, 2, 1]);
    Ok(())
}

#[derive(Default)]
struct Node {
    hp: usize,
    #[cfg(any())]
    label: &'static str,
}

#[prefab]
fn Hand() -> impl Prefab<Node> {
    create(finger);
}

#[prefab]
fn Camp() -> impl Prefab<Node> {
    create(
        field = Node {
            #[cfg(any())]
            label: "",
            hp: 1,
        },
        { mount(Hand()) },
    );
    create(
        element = Node {
            hp: [
                1,
                #[cfg(any())]
                2,
            ]
            .len(),
        },
        { mount(Hand()) },
    );
    create(
        argument = Node {
            hp: usize::max(
                1,
                #[cfg(any())]
                2,
                0,
            ),
        },
        { mount(Hand()) },
    );
    match Node::default() {
        Node {
            #[cfg(any())]
            label,
            ..
        } => create(pattern, { mount(Hand()) }),
    }
    #[cfg_attr(all(), cfg(any()))]
    mount(NotInThisBuild());
}

#[test]
fn a_cfg_applies_only_to_what_it_is_on() -> Result<()> {
    let tree = scene!({ mount(Camp()) })?;
    tree.find(path!(Camp, field.finger))?;
    tree.find(path!(Camp, element.finger))?;
    tree.find(path!(Camp, argument.finger))?;
    tree.find(path!(Camp, pattern.finger))?;
    assert_eq!(tree["element"].hp, 1);
    Ok(())
}
