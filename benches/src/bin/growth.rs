//! Times work that could go quadratic at two sizes. Linear work takes ten times as long at ten times
//! the size, and somewhat more once it no longer fits in the cache.

use serde_json::json;
use tree_benches::{compare, heading, take_turns, timed};
use tree_core::gltf::Model;
use tree_core::{NodeId, Result, Tree, path, scene};

type Work = fn(u32) -> Result<f64>;

const ROWS: &[(&str, u32, Work)] = &[
    ("create, find and delete 100,000 named siblings", 100_000, siblings),
    ("a chain of 1,000,000 anonymous nodes, with a name made at each tip", 1_000_000, chain),
    ("move a subtree of 100,000 nodes there and back 100,000 times", 100_000, |n| moves(n, n, 0)),
    ("the same 10 times, with a `propagate` after each move", 100_000, |n| moves(n, 10, 1)),
    ("move an anonymous group of 100,000 names between scopes 10 times", 100_000, regions),
    ("1,000,000 failed `get`s in a scope of 100,000 names", 100_000, |n| misses(n, false)),
    ("the same with `find`, which looks for a near name", 100_000, |n| misses(n, true)),
    ("read and mount a glTF file of 200,000 nodes", 200_000, import),
    ("save and load 200,000 nodes as JSON", 200_000, |n| save(n, true)),
    ("save and load 200,000 nodes with `postcard`", 200_000, |n| save(n, false)),
];

fn main() {
    heading("a tenth of the size", "full size");
    for &(title, size, work) in ROWS {
        let [small, large] =
            take_turns(3, [&mut || work(size / 10).unwrap(), &mut || work(size).unwrap()]);
        compare(title, &small, &large);
    }
}

fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let (seconds, result) = timed(work);
    result.map(|()| seconds)
}

fn crowd(size: u32) -> Result<Tree<u32>> {
    scene!({
        for id in 0..size {
            create([format!("npc {id}")] = id);
        }
    })
}

fn siblings(size: u32) -> Result<f64> {
    seconds(|| {
        let mut tree = crowd(size)?;
        (0..size).try_for_each(|id| scene!(tree, { delete([format!("npc {id}")]) }))
    })
}

fn chain(size: u32) -> Result<f64> {
    let mut tree = Tree::<u32>::new();
    let mut tip = tree.root();
    seconds(|| {
        for depth in 0..size {
            scene!(tree, {
                tip = with(&tip, {
                    create([depth]);
                    create()
                });
            })?;
        }
        tree.find(path!([size - 1])).map(drop)
    })
}

fn moves(size: u32, times: u32, passes: u32) -> Result<f64> {
    let crowd = crowd(size)?;
    let mut tree = scene!({
        create(older, { create(crowd, { mount(&crowd) }) });
        create(newer);
    })?;
    seconds(|| {
        for (from, to) in (0..times).flat_map(|_| [("older", "newer"), ("newer", "older")]) {
            scene!(tree, { move_to([from].crowd, [to]) })?;
            (0..passes).for_each(|_| tree.propagate(|parent, child| *child ^= parent));
        }
        Ok(())
    })
}

fn regions(size: u32) -> Result<f64> {
    let (crowd, mut tree) = (crowd(size)?, Tree::new());
    let group: NodeId = tree.build(|b| {
        b.create_named("a", 0)?;
        b.create_named("b", 0)?;
        let group = b.create(0)?;
        b.with(group, |b| b.mount(&crowd)).map(|()| group)
    })?;
    seconds(|| {
        ["a", "b"].repeat(5).into_iter().try_for_each(|to| scene!(tree, { move_to(&group, [to]) }))
    })
}

fn misses(size: u32, with_message: bool) -> Result<f64> {
    let tree = crowd(size)?;
    let is_missing = |id: &u32| {
        let name = format!("npx {id}");
        if with_message { tree.find(&name).is_err() } else { tree.get(&name).is_none() }
    };
    let (seconds, missed) = timed(|| (0..10 * size).filter(is_missing).count());
    assert_eq!(missed, 10 * size as usize);
    Ok(seconds)
}

fn import(size: u32) -> Result<f64> {
    let node = |at: u32| {
        let children: Vec<_> = (4 * at + 1..=4 * at + 4).filter(|&child| child < size).collect();
        json!({"name": format!("bone {at}"), "translation": [1, 2, 3], "children": children})
    };
    let file = json!({"asset": {"version": "2.0"}, "nodes": Vec::from_iter((0..size).map(node))});
    let file = file.to_string();
    seconds(|| {
        let model = Model::from_slice(file.as_bytes())?;
        let tree = scene!({ mount(model.prefab(|node| node.transform)) })?;
        assert_eq!(tree.len(), size as usize + 1);
        Ok(())
    })
}

fn save(size: u32, as_json: bool) -> Result<f64> {
    let tree = crowd(size)?;
    let (seconds, copy): (_, Tree<u32>) = timed(|| match as_json {
        true => serde_json::from_slice(&serde_json::to_vec(&tree).unwrap()).unwrap(),
        false => postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap(),
    });
    assert!(copy == tree);
    Ok(seconds)
}
