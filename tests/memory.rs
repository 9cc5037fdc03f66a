//! What the tree allocates, as a counting allocator sees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use tree_core::live::Template;
use tree_core::{Builder, Prefab, Result, Tree, path, prefab, scene};

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CALLS.set(CALLS.get() + 1);
        BYTES.set(BYTES.get() + layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[prefab]
fn Npc() -> impl Prefab<u32> {
    create(_ = 1, { create(left_hand, { create() }) });
}

#[test]
fn editing_a_warm_tree_allocates_nothing() -> Result<()> {
    let mut tree = scene!({
        create(cellar);
        create(npc, {
            for id in 0..100 {
                create([id], { mount(Npc()) });
            }
        });
    })?;
    let mut edit = |id: u32| -> Result<()> {
        scene!(tree, {
            clear(npc[id].left_hand);
            with(npc[id].left_hand, |hand| {
                create([*hand] = 2);
                anonymous({ create(gem) });
            });
            move_to(npc[id], cellar);
            delete(cellar[id]);
            with(npc, { create([id], { mount(Npc()) }) });
        })?;
        assert!(tree.contains(path!(npc[id].left_hand)) && !tree.contains("npc.nobody"));
        Ok(())
    };
    (0..2000).try_for_each(|round| edit(round % 100))?;
    let before = CALLS.get();
    (0..2000).try_for_each(|round| edit(round % 100))?;
    assert_eq!(CALLS.get() - before, 0);
    Ok(())
}

#[test]
fn one_long_build_that_creates_and_deletes_stays_the_same_size() -> Result<()> {
    let mut tree: Tree<u32> = scene!({ create(old) })?;
    let (mut early, padding) = (0, "a name that does not fit inline");
    scene!(tree, {
        // Each node is born under the one before it, so no hole in front of it can be reused.
        let mut last = create();
        for round in 0..100_000 {
            let next = with(&last, { create([format!("{padding} {round}")], { mount(Npc()) }) });
            move_to(&next, root);
            move_to(old, &next);
            move_to(&(next, "old"), root);
            delete(&last);
            last = next;
            if round == 1000 {
                early = BYTES.get();
            }
        }
        assert!(BYTES.get() - early < 4096, "grew by {} bytes", BYTES.get() - early);
    })
}

#[test]
fn moving_back_and_forth_between_passes_stays_the_same_size() -> Result<()> {
    let mut tree: Tree<tree_core::spatial::Transform> = scene!({
        for side in ["a", "b"] {
            create([side], {
                for _ in 0..500 {
                    create();
                }
            });
        }
    })?;
    let mut early = 0;
    for round in 0..200 {
        for (inner, outer) in [("a", "b"), ("b", "a")] {
            scene!(tree, { move_to([inner], [outer]) })?;
            tree.update_bounds();
            scene!(tree, { move_to([outer][inner], root) })?;
        }
        if round == 20 {
            early = BYTES.get();
        }
    }
    assert_eq!(BYTES.get(), early);
    Ok(())
}

#[test]
fn shrinking_frees_what_a_cleared_tree_has_kept() -> Result<()> {
    let empty = BYTES.get();
    let mut tree: Tree<tree_core::spatial::Transform> = scene!({
        for id in 0..50_000 {
            create([id], { create() });
        }
    })?;
    tree.update_spatial();
    scene!(tree, { clear(root) })?;
    tree.update_spatial();
    assert!(BYTES.get() - empty > 10_000_000);
    tree.shrink_to_fit();
    assert!(BYTES.get() - empty < 2000, "kept {} bytes", BYTES.get() - empty);
    Ok(())
}

#[test]
fn saving_a_value_allocates_only_what_its_clone_does() -> Result<()> {
    let mut tree = scene!({
        for id in 0..100 {
            create([id] = vec![0_u8]);
        }
    })?;
    let mut write_each_twice = || {
        scene!(tree, {
            for id in (0..100).chain(0..100) {
                with([id], |bytes| bytes[0] += 1);
            }
        })
    };
    write_each_twice()?;
    let before = CALLS.get();
    write_each_twice()?;
    assert_eq!(CALLS.get() - before, 100);
    Ok(())
}

#[test]
fn the_heap_stays_flat_over_many_steps() -> Result<()> {
    let mut tree = scene!({
        for id in 0..100 {
            create([id], { mount(Npc()) });
        }
    })?;
    tree.start_history(100);
    let (mut rng, mut peaks) = (fastrand::Rng::with_seed(0), [0; 10]);
    for round in 0..100_000 {
        let id = rng.u32(..100);
        tree.begin_step("Replace an NPC");
        scene!(tree, {
            delete([id]);
            create([id] = round, { mount(Npc()) });
        })?;
        tree["root"] = round;
        match rng.u8(..10) {
            0 => tree.cancel_step(),
            1 => assert!(tree.undo()),
            2 => assert!(tree.undo() && tree.redo()),
            _ => {}
        }
        let peak = &mut peaks[round as usize / 10_000];
        *peak = BYTES.get().max(*peak);
    }
    assert!(peaks[9] < peaks[0] + peaks[0] / 10, "{peaks:?}");
    Ok(())
}

#[test]
fn a_long_step_keeps_one_old_value_and_no_node_that_came_and_went() -> Result<()> {
    let mut tree = scene!({ create(handle = vec![0_u8; 1000]) })?;
    tree.start_history(10);
    tree.begin_step("Play");
    let (mut early, mut spark) = (0, tree.build(|b| b.create(Vec::new()))?);
    for frame in 0..10_000 {
        tree["handle"][0] ^= 1;
        scene!(tree, {
            with(handle, |bytes| bytes[1] ^= 1);
            delete(&spark);
            spark = create(_ = vec![0; 1000]);
        })?;
        // The second half of the frames joins the step after its end.
        if frame == 5000 {
            tree.end_step();
        }
        if frame == 100 {
            early = BYTES.get();
        }
    }
    assert!(BYTES.get() - early < 4096, "grew by {} bytes", BYTES.get() - early);
    Ok(())
}

#[test]
fn a_link_is_small_and_a_version_that_nothing_uses_is_freed() -> Result<()> {
    let template = |version: u32| {
        let npc = |b: &mut Builder<u32>| (1..20).try_for_each(|_| b.create(version).map(drop));
        Template::new("npc", npc)
    };
    let bytes_of = |npc: &dyn Fn(&mut Builder<u32>) -> Result<()>| {
        let start = BYTES.get();
        let mut tree = scene!({
            for _ in 0..2000 {
                create(_, { mount(npc) });
            }
        })
        .unwrap();
        tree.shrink_to_fit();
        (BYTES.get() - start, tree)
    };
    let first = template(0)?;
    let (plain, _) = bytes_of(&|b| (1..20).try_for_each(|_| b.create(0).map(drop)));
    let (linked, _) = bytes_of(&|b| b.mount(&first));
    assert!(linked - plain <= 16 * 40_000, "{} bytes a node", (linked - plain) / 40_000);

    let (mut tree, mut early) = (scene!({ mount(first) })?, 0);
    tree.start_history(5);
    for version in 1..1000 {
        tree.begin_step("Reload");
        tree.reload(&template(version)?)?;
        if version == 100 {
            early = BYTES.get();
        }
    }
    assert!(BYTES.get() - early < 4096, "grew by {} bytes", BYTES.get() - early);
    Ok(())
}

#[test]
fn a_build_after_reserve_does_not_grow_the_nodes_storage() -> Result<()> {
    let mut tree = Tree::with_root([0_u8; 100]);
    tree.reserve(10_000);
    let before = BYTES.get();
    tree.build(|b| (0..10_000).try_for_each(|_| b.create([1; 100]).map(drop)))?;
    // Only the journal's list of new ids grows.
    assert!(BYTES.get() - before < 10_000 * 16, "{}", BYTES.get() - before);
    Ok(())
}
