//! What a user's `macro_rules!` passes in means in scene code what it means in plain Rust.

use tree_core::{Path, Prefab, Result, Tree, path, prefab, scene};

/// Evaluates an expression in plain Rust and in each place that a macro has for one.
macro_rules! everywhere {
    ($expected:expr, $($code:tt)*) => {{
        #[prefab]
        fn part() -> impl Prefab<i32> {
            create(in_prefab = $($code)*);
        }
        let tree = scene!(root = $($code)*, {
            fn item() -> i32 {
                $($code)*
            }
            create(in_value = $($code)*);
            create(in_item = item());
            create(in_macro = { assert!(exists(in_item) && ($($code)*) == $expected); $expected });
            create([$($code)*] = $expected);
            mount(part());
        })?;
        assert_eq!({ $($code)* }, $expected);
        assert_eq!(tree[path!([$($code)*])], $expected);
        assert!(tree.iter().all(|(_, value)| *value == $expected), "{tree:?}");
    }};
}

#[test]
fn an_expression_keeps_its_precedence() -> Result<()> {
    struct Both {
        get: fn() -> i32,
    }
    impl Both {
        fn get(&self) -> i32 {
            (self.get)() + 1
        }
    }
    macro_rules! same {
        ($token:tt) => {
            $token
        };
    }
    const BOTH: Both = Both { get: || 1 };
    macro_rules! cases {
        ($sum:expr, $negative:expr, $literal:literal, $field:expr, $cast:expr, $branch:expr, $made:expr, $negated:expr, $called:expr) => {
            everywhere!(
                -2,
                match $negated {
                    value => value,
                }
            );
            everywhere!(4, { $called });
            everywhere!(6, $sum * 2);
            everywhere!(7, 10 - $sum);
            everywhere!(-3, -$sum);
            everywhere!(4, $negative.pow(2));
            everywhere!(9, $literal.pow(2));
            everywhere!(1, $field());
            everywhere!(1, i32::from($cast < 5));
            everywhere!(0, { $branch });
            everywhere!(
                2,
                match $made {
                    value => value,
                }
            );
            everywhere!(3, i32::try_from([0; $sum * 1].len()).unwrap());
        };
    }
    cases!(
        1 + 2,
        -2_i32,
        -3_i32,
        BOTH.get,
        1_u8 as char as u8,
        if BOTH.get() > 0 { 1 } else { 2 } - 1,
        Both { get: || 1 }.get(),
        -Both { get: || 1 }.get(),
        same! { 5 } - 1
    );
    Ok(())
}

#[test]
fn a_pattern_keeps_its_precedence() -> Result<()> {
    macro_rules! cases {
        ($either:pat, $borrowed:pat, $rest:pat, $low:literal) => {
            everywhere!(
                2,
                match 2 {
                    found @ $either => found,
                    _ => 0,
                }
            );
            everywhere!(
                5,
                match &Some(5) {
                    &$borrowed => 5,
                    _ => 0,
                }
            );
            everywhere!(
                1,
                match [1, 2, 3] {
                    [first, others @ $rest] => first + others[0] - 2,
                }
            );
            everywhere!(
                1,
                match 0 {
                    $low..=0 => 1,
                    _ => 0,
                }
            );
        };
    }
    cases!(1 | 2, None | Some(1..), .., -1);
    Ok(())
}

#[test]
fn a_type_keeps_its_precedence() -> Result<()> {
    macro_rules! cases {
        ($bounds:ty, $number:ty, $life:lifetime) => {
            everywhere!(7, { let shown: &$life $bounds = &7; let shown: &$bounds = shown; shown.to_string().parse::<i32>().unwrap() });
            everywhere!(1, i32::from(true as $number < 100));
        };
    }
    cases!(dyn std::fmt::Display + Send, u8, 'static);
    Ok(())
}

#[test]
fn the_target_keeps_its_precedence() -> Result<()> {
    macro_rules! fill {
        ($trees:expr) => {
            scene!($trees[1], { create(a) })
        };
    }
    let trees = &mut [Tree::<u8>::new(), Tree::new()];
    fill!(*trees)?;
    assert!(trees[1].contains("a"));
    Ok(())
}

#[test]
fn another_macro_gets_a_fragment_as_one_token() {
    macro_rules! one_token {
        ($token:tt) => {
            $token * 2
        };
    }
    macro_rules! outer {
        ($sum:expr) => {
            path!(npc[one_token!($sum)]).to_string()
        };
    }
    assert_eq!(outer!(1 + 2), "npc[6]");
}

#[test]
fn a_number_after_a_dot_means_what_it_means_as_text() -> Result<()> {
    macro_rules! agree {
        ($($path:expr => $text:literal),*) => {$(
            assert_eq!(path!($path).to_string(), $text.parse::<Path>()?.to_string());
        )*};
    }
    agree!(Cube.001 => "Cube.001", a.1 => "a.1", a.1.02.b => "a.1.02.b", a.1.2 => "a.1.2");
    agree!(a.1_000 => "a.1_000", a.0x10 => "a.0x10", a.99999999999 => "a.99999999999");
    assert_eq!(path!(a.2d.00).to_string(), "a.2d.00");

    let tree: Tree<u8> = scene!({
        create(Cube, {
            create("001");
            create(1);
        });
        with(Cube.001, |node| *node = 5);
    })?;
    assert_eq!((tree["Cube.001"], tree["Cube.1"]), (5, 0));
    Ok(())
}

#[test]
#[allow(clippy::zero_prefixed_literal)]
fn a_number_in_brackets_is_a_rust_expression() {
    assert_eq!(path!(npc[017]).to_string(), "npc[17]");
}
