use tree_core::{ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{kind, layout, values};

#[derive(Clone, Default)]
struct Node {
    hp: u32,
    name: String,
    friend: Option<NodeId>,
}

#[test]
fn a_block_may_take_its_nodes_id() -> Result<()> {
    let tree = scene!({
        let hero = create(hero, |target, id| *target = Some(id));
        create(wolf, |target| *target = Some(with(root.hero, |_, id| id)));
        assert_eq!(with(wolf, |target| *target), Some(hero));
    })?;
    assert_eq!(tree["hero"], Some(tree.find("hero")?));
    Ok(())
}

#[test]
fn a_builder_finds_and_reads_only_what_is_within_reach() -> Result<()> {
    let mut tree = scene!({
        create(secret = 1);
        create(room, { create(chest = 2) });
    })?;
    let secret = tree.find("secret")?;
    tree.build(|b| {
        assert_eq!(b.get(secret), Some(&1));
        b.with("room", |b| {
            b.mount(|b: &mut tree_core::Builder<u8>| {
                assert_eq!(
                    (b.find("root")?, b.get("chest"), b.get(secret)),
                    (b.id(), Some(&2), None)
                );
                assert_eq!(b.find(secret).unwrap_err().kind(), tree_core::ErrorKind::Locked);
                assert!(
                    b.find("chets").unwrap_err().to_string().ends_with("did you mean `chest`?")
                );
                Ok(())
            })
        })
    })
}

#[test]
fn node_works_before_after_and_inside_nested_verbs() -> Result<()> {
    let tree = scene!({
        create(a = 1, |outer| {
            *outer += 1;
            create(b = *outer * 10, |inner| {
                *inner += *outer;
                create(c, { *outer += 1 });
                *outer += *inner;
            });
            if exists(b) && *outer > 0 {
                assert_eq!(format!("{outer}"), "25");
            }
        });
    })?;
    assert_eq!(values(&tree), [25, 22, 0]);
    Ok(())
}

#[test]
fn the_return_type_tells_the_body_what_a_node_is() -> Result<()> {
    fn build() -> Result<Tree<Node>> {
        scene!({ create(a, |node| node.hp = 3) })
    }
    let annotated = scene!({ create(a, |node: &mut Node| node.hp = 4) })?;
    assert_eq!((build()?["a"].hp, annotated["a"].hp), (3, 4));
    Ok(())
}

#[test]
fn names_and_paths_may_come_from_the_node() -> Result<()> {
    let tree = scene!({
        create(a, |node: &mut Node| {
            (node.name, node.hp) = ("a rather long name".into(), 7);
            node.friend = Some(create([node.name]));
            create([node.hp]);
            move_to([node.hp], &node.friend.unwrap());
            with([node.name][node.hp], |inner| inner.hp = node.hp + 1);
        });
    })?;
    assert_eq!(tree["a.a rather long name[7]"].hp, 8);
    Ok(())
}

#[test]
fn a_local_may_shadow_node() -> Result<()> {
    let tree = scene!({
        create(a = 1, |node| {
            {
                let node = "shadow";
                create([node]);
            }
            create(b = 2, |node| *node += 1);
            *node += 10;
        });
    })?;
    assert_eq!(values(&tree), [11, 0, 3]);
    Ok(())
}

#[test]
fn break_and_continue_cross_blocks() -> Result<()> {
    let tree = scene!({
        create(list = 0, |list| {
            'all: for id in 0..5 {
                *list += 1;
                create([id], {
                    anonymous({
                        create(hidden);
                        if id == 0 {
                            continue;
                        }
                    });
                    create(_, |_| {
                        if id == 2 {
                            break 'all;
                        }
                    });
                });
            }
            *list *= 10;
            create(last);
        });
    })?;
    assert_eq!((layout(&tree).as_str(), tree["list"]), ("list(0(_) 1(_ _) 2(_ _) last)", 30));
    Ok(())
}

#[test]
fn two_blocks_cannot_use_one_value_at_once() -> Result<()> {
    let mut tree = scene!({ create(a = 1) })?;
    scene!(tree, {
        with(a, |outer| {
            with(self, |inner| *inner += 1);
            *outer *= 5;
        });
    })?;
    assert_eq!(tree["a"], 10);
    assert_eq!(
        kind(scene!(tree, { with(a, |outer| with(self, |inner| *inner += *outer)) })),
        ErrorKind::Locked
    );
    Ok(())
}

#[test]
fn each_expression_runs_once_in_source_order() -> Result<()> {
    let mut log = Vec::new();
    let mut note = |number: u8| {
        log.push(number);
        number
    };
    scene!({
        create([note(1)] = note(2), { create([note(3)] = note(4)) });
        create([note(5)]);
        move_to([note(1)][note(3)], [note(5)]);
    })?;
    assert_eq!(log, [1, 2, 3, 4, 5, 1, 3, 5]);
    Ok(())
}
