use std::io::Write;
use std::process::{Command, Stdio};
use std::task::{Context, Poll, Waker};

use tree_core::{Result, Tree, scene};
use tree_tests::{layout, values};

#[test]
fn the_macros_work_renamed_without_a_prelude_in_edition_2021() -> Result<()> {
    let tree = tree_foreign::every_verb(7)?;
    assert_eq!((layout(&tree).as_str(), values(&tree)), ("a(_ board 7) _", vec![5, 1, 3, 9, 0]));
    Ok(())
}

#[test]
fn the_macros_work_inside_macro_rules() -> Result<()> {
    macro_rules! doubled {
        ($name:ident = $value:expr, $path:expr, $extra:block) => {
            scene!({
                create($name = $value * 2, |node| {
                    create(inner, $extra);
                    *node += 1;
                });
                clear($path);
            })
        };
    }
    let tree = doubled!(hero = 1 + 2, hero.inner.a, { create(a, { create(b) }) })?;
    assert_eq!((layout(&tree).as_str(), tree["hero"]), ("hero(inner(a))", 7));
    Ok(())
}

#[test]
fn a_local_macro_may_use_node() -> Result<()> {
    let tree = scene!({
        create(a = 0, |node| {
            macro_rules! bump {
                () => {
                    *node += 1
                };
            }
            create(b);
            bump!();
        });
    })?;
    assert_eq!(tree["a"], 1);
    Ok(())
}

#[test]
fn a_scene_may_await_and_its_future_is_send() {
    async fn build(name: &str) -> Result<Tree<u8>> {
        scene!({ create([name] = async { 1 }.await, |node| *node += async { 2 }.await) })
    }
    let mut future: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = Box::pin(build("a"));
    let Poll::Ready(tree) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("pending")
    };
    assert_eq!(tree.unwrap()["a"], 3);
}

fn clear(number: u8) -> u8 {
    number + 1
}

#[test]
fn the_users_names_are_the_users() -> Result<()> {
    let (scene, tree, result, operand0) = (1, 2, 3, 4);
    let built = scene!({
        'scene: for value in [scene, tree, result, operand0] {
            let nested = |value| scene!({ create(inner = value) });
            create(_ = self::clear(nested(value)?["inner"]));
            if value == 3 {
                break 'scene;
            }
        }
    })?;
    assert_eq!(values(&built), [2, 3, 4]);
    Ok(())
}

#[test]
fn rustfmt_reformats_a_messy_body() {
    let messy = "fn f() { scene!(tree as V,{create(_=1,|n|{n.x=2;create([id]);});with( npc[ 1 ].a as C,{clear(&p);move_to(a,root.b);});}); }";
    let tidy = "\
fn f() {
    scene!(tree as V, {
        create(_ = 1, |n| {
            n.x = 2;
            create([id]);
        });
        with(npc[1].a as C, {
            clear(&p);
            move_to(a, root.b);
        });
    });
}
";
    let mut rustfmt = Command::new("rustfmt")
        .current_dir(std::env::temp_dir())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("rustfmt is installed");
    rustfmt.stdin.take().unwrap().write_all(messy.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(rustfmt.wait_with_output().unwrap().stdout).unwrap(), tidy);
}

#[test]
fn values_coerce_to_the_type_that_is_expected_of_the_result() -> Result<()> {
    fn declared() -> Result<Tree<Box<dyn ToString>>> {
        scene!(root = Box::new(1), { create(a = Box::new('a')) })
    }
    let cast = scene!(root = Box::new(1) as Box<dyn ToString>, { create(a = Box::new('a')) })?;
    for tree in [declared()?, cast] {
        assert_eq!(tree["root"].to_string() + &tree["a"].to_string(), "1a");
    }
    assert_eq!(scene!(root = String::from("temporary").as_str(), {})?["root"], "temporary");
    Ok(())
}
