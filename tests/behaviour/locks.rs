use tree_core::{Builder, ErrorKind, Result, Tree, scene};
use tree_tests::{kind, layout, message};

fn world() -> Tree<()> {
    scene!({
        create(a, { create(b, { create(c) }) });
        create(other);
    })
    .unwrap()
}

fn inside_b(verb: impl FnOnce(&mut Builder<()>) -> Result<()>) -> Result<()> {
    world().build(|b| b.with("a.b", verb))
}

#[test]
fn an_open_node_and_its_ancestors_stay_where_they_are() {
    for path in ["self", "root.a"] {
        assert_eq!(kind(inside_b(|b| b.delete(path))), ErrorKind::Locked);
        assert_eq!(kind(inside_b(|b| b.move_to(path, "root.other"))), ErrorKind::Locked);
    }
    assert_eq!(kind(inside_b(|b| b.clear("root.a"))), ErrorKind::Locked);
    assert_eq!(kind(inside_b(|b| b.with("root.other", |b| b.delete("root.a")))), ErrorKind::Locked);
    assert_eq!(
        message(inside_b(|b| b.delete("root.a"))),
        "cannot delete `root.a`: `root.a.b` is open; delete it after that block ends"
    );
    inside_b(|b| b.clear("self")).unwrap();
}

#[test]
fn root_comes_before_cycle_and_cycle_before_locked() {
    assert_eq!(kind(inside_b(|b| b.move_to("root", "c"))), ErrorKind::Root);
    assert_eq!(kind(inside_b(|b| b.delete("root"))), ErrorKind::Root);
    assert_eq!(kind(inside_b(|b| b.move_to("self", "c"))), ErrorKind::Cycle);
    assert_eq!(kind(world().build(|b| b.move_to("a", "a"))), ErrorKind::Cycle);
    assert_eq!(
        message(world().build(|b| b.move_to("a", "a.b.c"))),
        "cannot move `root.a`: `root.a.b.c` is inside it"
    );
}

#[test]
fn clear_self_needs_a_scope_of_its_own() {
    let on_anonymous = inside_b(|b| b.create(()).and_then(|_| b.with_last(|b| b.clear("self"))));
    let in_anonymous = inside_b(|b| b.anonymous(|b| b.clear("self")));
    assert_eq!([kind(on_anonymous), kind(in_anonymous)], [ErrorKind::Locked; 2]);
}

#[test]
fn anonymous_cannot_reach_outside() -> Result<()> {
    let mut tree = world();
    let (other, host) = (tree.find("other")?, tree.root());
    tree.build(|b| {
        b.anonymous(|b| {
            assert_eq!(
                [kind(b.clear("root.other")), kind(b.clear(other)), kind(b.clear((host, "a")))],
                [ErrorKind::Locked; 3]
            );
            assert!(!b.exists(other) && !b.exists("root"));
            let own = b.create(())?;
            b.with(own, |b| b.create_named("other", ()))
        })
    })?;
    assert_eq!(layout(&tree), "a(b(c)) other _(_)");
    Ok(())
}
