//! A block's parameter is used exactly where the compiler says that its name means it.

#![allow(clippy::semicolon_if_nothing_returned, clippy::uninlined_format_args)]

use tree_core::{ErrorKind, Result, Tree, scene};
use tree_tests::kind;

struct Pair {
    outer: i32,
}

/// Runs `$code` where a use of the outer parameter would fail with `Locked`.
macro_rules! on_one_node {
    (|$outer:ident, $inner:ident| $($code:tt)*) => {
        scene!({
            create(a = 0, |$outer| {
                *$outer = 1;
                with(self, |$inner| { $($code)* });
            });
        })
        .map(|tree| tree["a"])
    };
}

#[test]
fn every_kind_of_shadowing_hides_a_parameter() -> Result<()> {
    let five = || Some(5);
    let results = [
        on_one_node!(|outer, inner| let outer = 5; *inner += outer),
        on_one_node!(|outer, inner| let Some(outer) = five() else { panic!() }; *inner += outer),
        on_one_node!(|outer, inner| if let Some(outer) = five()
            && outer > 0
        {
            *inner += outer
        }),
        on_one_node!(|outer, inner| while let Some(outer) = five().filter(|_| *inner < 6) {
            *inner += outer
        }),
        on_one_node!(|outer, inner| for outer in 2..4 {
            *inner += outer
        }),
        on_one_node!(|outer, inner| match five() {
            Some(outer) if outer > 0 => *inner += outer,
            _ => {}
        }),
        on_one_node!(|outer, inner| *inner += five().map_or(0, |outer| outer)),
        on_one_node!(|outer, inner| let Pair { outer } = Pair { outer: 5 }; *inner += outer),
        on_one_node!(|outer, inner| assert!(matches!(five(), Some(outer) if outer == 5)); *inner += 5),
        on_one_node!(|outer, inner| assert_eq!(Pair { outer: 5 }.outer, 5); *inner += 5),
        on_one_node!(|outer, inner| assert_ne!(format!("{{outer}} {outer}", outer = 5), ""); *inner += 5),
        on_one_node!(|outer, inner| assert_ne!(stringify!(outer), ""); *inner += 5),
        on_one_node!(|outer, inner| debug_assert_ne!([1].map(|outer| outer), [0]); *inner += 5),
        on_one_node!(|node, node| *node += 5),
    ];
    for (case, result) in results.into_iter().enumerate() {
        assert_eq!(result?, 6, "case {case}");
    }
    Ok(())
}

#[test]
fn a_parameter_is_back_where_its_shadow_ends() {
    let results = [
        on_one_node!(|outer, inner| {
            let outer = 5;
            *inner += outer;
        } * outer += 1),
        on_one_node!(|outer, inner| let outer = *outer + 1; *inner += outer),
        on_one_node!(|outer, inner| if let Some(outer) = None::<i32> {
            *inner += outer
        } else {
            *outer += 1
        }),
        on_one_node!(|outer, inner| #[cfg(any())] let outer = &mut 5; *inner += *outer),
    ];
    for result in results {
        assert_eq!(kind(result), ErrorKind::Locked);
    }
}

#[test]
fn a_macros_parameter_and_its_callers_are_two_variables() -> Result<()> {
    macro_rules! pair {
        ($outer:ident, $then:expr) => {
            scene!({
                create(a, |$outer| {
                    create(b, |node| {
                        create(c);
                        *node = 1;
                        $then;
                    });
                    with(self, |node| {
                        *node += 10;
                        create(d);
                        $then;
                    });
                })
            })
        };
    }
    let tree: Tree<i32> = pair!(node, *node += 2)?;
    assert_eq!((tree["a"], tree["a.b"]), (14, 1));
    Ok(())
}

#[test]
fn a_format_string_may_capture_a_parameter_in_any_spelling() -> Result<()> {
    macro_rules! mine {
        ($($tokens:tt)*) => { format!($($tokens)*) };
    }
    let mut seen = Vec::new();
    scene!({
        create(a = 3_usize, |r#type| {
            create(b = 4, |n| {
                create();
                seen.push(format!("{type}"));
                create();
                seen.push(format!("{n }"));
                create();
                seen.push(mine!("{\x6e:?}"));
                create();
                seen.push(format!("{}", r#n));
                create();
                let n = *n;
                seen.push(format!("{:0n$}", 1));
            });
        });
    })?;
    assert_eq!(seen, ["3", "4", "4", "4", "0001"]);
    Ok(())
}
