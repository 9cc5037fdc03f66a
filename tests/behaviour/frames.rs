//! An update works on what has changed, and tells the renderer what that was.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tree_core::editor::Position;
use tree_core::glam::{Mat4, Quat, Vec3};
use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
use tree_core::{ErrorKind, NodeId, Result, Tree, mint, scene};
use tree_tests::kind;

thread_local! {
    /// How often a node's transform or box has been asked for.
    static READS: Cell<usize> = const { Cell::new(0) };
    static PANIC_AT_READ: Cell<usize> = const { Cell::new(usize::MAX) };
    static SIZE: Cell<f32> = const { Cell::new(1.0) };
}

#[derive(Clone, Default)]
struct Node(Transform);

fn count_read() {
    READS.set(READS.get() + 1);
    if READS.get() == PANIC_AT_READ.get() {
        std::panic::resume_unwind(Box::new(()));
    }
}

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        count_read();
        &self.0
    }

    fn transform_mut(&mut self) -> &mut Transform {
        count_read();
        &mut self.0
    }

    fn bounds(&self) -> Option<Aabb> {
        count_read();
        Some(Aabb::from_center_size(Vec3::ZERO, Vec3::splat(SIZE.get())))
    }
}

/// A row of NPCs of two nodes each, up to date.
fn crowd(count: u16) -> Result<Tree<Node>> {
    let mut tree = scene!({
        create(npc, {
            for id in 0..count {
                create([id] = Node(Transform::from_xyz(id.into(), 0.0, 0.0)), { create(hand) });
            }
        });
    })?;
    tree.update_spatial();
    assert_eq!(tree.moved().count(), tree.len());
    Ok(tree)
}

fn paths(tree: &Tree<Node>, ids: impl Iterator<Item = NodeId>) -> String {
    let mut paths: Vec<_> = ids.map(|id| tree.path_of(id).unwrap().to_string()).collect();
    paths.sort();
    paths.join(" ").replace("root.", "")
}

fn right_side(tree: &Tree<Node>) -> String {
    tree["root"].0.subtree_bounds().unwrap().max.x.to_string()
}

#[test]
fn a_frame_reads_as_few_nodes_in_a_large_tree_as_in_a_small_one() -> Result<()> {
    let reads = |count| -> Result<[usize; 3]> {
        let mut tree = crowd(count)?;
        Ok([1, 1, 0].map(|writes| {
            (0..writes).for_each(|_| tree["npc[7]"].0.translation.x += 1.0);
            READS.set(0);
            tree.update_spatial();
            READS.get()
        }))
    };
    let [_, small, still] = reads(100)?;
    assert_eq!((&reads(5000)?[1..], still), (&[small, 0][..], 0));
    Ok(())
}

#[test]
fn the_box_of_a_crowd_shrinks_when_its_outermost_member_leaves() -> Result<()> {
    let mut tree = crowd(100)?;
    let (a, b) = (tree.find("npc[98]")?, tree.find("npc[97]")?);
    for step in 0..7 {
        match step {
            0 => tree["npc[99]"].0.translation.x = 500.0,
            1 => tree["npc[99]"].0 = Transform::IDENTITY,
            2 => tree.edit(|editor| editor.delete(a))?,
            3 => tree.edit(|editor| editor.detach(b))?,
            4 => tree.edit(|editor| editor.restore(b))?,
            5 => scene!(tree, { move_to(&b, root) })?,
            _ => scene!(tree, { clear(npc) })?,
        }
        tree.update_spatial();
        let side = tree["npc"].0.subtree_bounds().unwrap().max.x.to_string();
        assert_eq!(side, ["500.5", "98.5", "97.5", "96.5", "97.5", "96.5", "0.5"][step]);
    }
    Ok(())
}

#[test]
fn no_call_hides_a_change_from_another() -> Result<()> {
    let mut tree = crowd(100)?;
    tree.start_recording();
    tree["npc[1]"].0.translation.x = 200.0;
    tree.update_bounds();
    tree.update_transforms();
    tree["npc[2].hand"].0.translation.y = 1.0;
    let written = tree.drain_written();
    assert_eq!(paths(&tree, written), "npc[1] npc[2].hand");
    tree.update_spatial();
    assert_eq!(paths(&tree, tree.moved()), "npc[1] npc[1].hand npc[2].hand");
    assert_eq!((right_side(&tree), tree.drain_written().len()), ("200.5".into(), 0));
    tree.update_spatial();
    assert_eq!(tree.moved().count(), 0);
    Ok(())
}

#[test]
fn a_write_that_moves_nothing_stops_at_the_children() -> Result<()> {
    for count in [3, 300] {
        let mut tree = crowd(count)?;
        tree["npc"].0.scale = Vec3::ONE;
        tree.update_spatial();
        assert_eq!(paths(&tree, tree.moved()), "npc");
    }
    Ok(())
}

#[test]
fn a_kept_transform_moves_the_children_though_its_own_matrix_is_right() -> Result<()> {
    let mut tree = crowd(100)?;
    let kept = tree["npc[5]"].0;
    tree["npc[5]"].0.translation.x = 500.0;
    tree.update_spatial();
    tree["npc[5]"].0 = kept;
    tree.update_spatial();
    assert_eq!(tree["npc[5].hand"].0.world(), kept.world());
    assert_eq!(right_side(&tree), "99.5");
    Ok(())
}

#[test]
fn moved_keeps_growing_until_it_is_read() -> Result<()> {
    let mut tree = crowd(100)?;
    for path in ["npc[1].hand", "npc[2].hand", "npc[1].hand"] {
        tree[path].0.translation.y += 1.0;
        tree.update_spatial();
    }
    assert_eq!(paths(&tree, tree.moved()), "npc[1].hand npc[2].hand");
    assert_eq!(tree.moved().count(), 2);
    tree.update_spatial();
    assert_eq!(tree.moved().count(), 0);
    Ok(())
}

#[test]
fn a_new_node_has_its_world_transform_when_its_transaction_ends() -> Result<()> {
    let mut tree = crowd(10)?;
    let step = || Node(Transform::from_xyz(1.0, 0.0, 0.0));
    scene!(tree, {
        with(npc[7].hand, {
            create(gun = step(), { create(muzzle) });
            with(gun.muzzle, |muzzle| *muzzle = step());
        });
    })?;
    assert_eq!(tree["npc[7].hand.gun.muzzle"].0.world().translation, [9.0, 0.0, 0.0].into());
    Ok(())
}

#[test]
fn a_scene_can_move_a_node_and_keep_its_place_in_the_world() -> Result<()> {
    let mut tree = crowd(10)?;
    scene!(tree, { move_keeping_world(npc[7].hand, npc) })?;
    assert_eq!(tree["npc.hand"].0, Transform::from_xyz(7.0, 0.0, 0.0));
    Ok(())
}

#[test]
fn a_drain_starts_its_list_in_a_tree_that_has_none() -> Result<()> {
    let mut tree = crowd(2)?.clone();
    assert_eq!((tree.drain_written().len(), tree.drain_changes().count()), (0, 5));
    tree["npc[1]"].0.scale *= 2.0;
    scene!(tree, { delete(npc[0].hand) })?;
    assert_eq!((tree.drain_written().len(), tree.drain_changes().count()), (1, 1));
    Ok(())
}

#[test]
fn a_new_node_inherits_no_note_from_the_one_that_it_replaces() -> Result<()> {
    let mut tree = crowd(10)?;
    tree.start_recording();
    tree["npc[1].hand"].0.translation.x = 1.0;
    tree.update_spatial();
    scene!(tree, { delete(npc[1].hand) })?;
    scene!(tree, { create(new) })?;
    assert_eq!((tree.moved().count(), tree.drain_written().len()), (0, 0));
    Ok(())
}

#[test]
fn a_block_notes_a_write_unless_its_parameter_is_shared_or_unnamed() -> Result<()> {
    let mut tree = crowd(4)?;
    tree.start_recording();
    scene!(tree, {
        with(npc[1], |_, _id| {});
        with(npc[2], |outer: &Node| {
            with(hand, |inner| inner.0.scale = outer.0.scale);
        });
        with(npc[3], |_node| {});
    })?;
    let written = tree.drain_written();
    assert_eq!(paths(&tree, written), "npc[2].hand npc[3]");
    Ok(())
}

#[test]
fn update_bounds_sees_what_has_changed_outside_the_nodes() -> Result<()> {
    let mut tree = crowd(100)?;
    for (size, side) in [(1.0, "99.5"), (3.0, "100.5"), (1.0, "99.5")] {
        SIZE.set(size);
        tree.update_bounds();
        tree["npc[5]"].0.translation.y += 1.0;
        tree.update_spatial();
        assert_eq!(right_side(&tree), side);
    }
    Ok(())
}

#[test]
fn an_update_that_panics_loses_no_change() -> Result<()> {
    for read in 1..120 {
        let mut tree = crowd(70)?;
        tree["npc[3]"].0.translation.x = 200.0;
        PANIC_AT_READ.set(READS.get() + read);
        assert!(catch_unwind(AssertUnwindSafe(|| tree.update_spatial())).is_err());
        tree.update_spatial();
        assert_eq!(right_side(&tree), "200.5");
        assert!(paths(&tree, tree.moved()).contains("npc[3].hand"));
    }
    Ok(())
}

#[test]
fn visible_where_leaves_out_whole_subtrees_in_view_and_at_its_edge() -> Result<()> {
    let tree = crowd(20)?;
    // It sees from x = -2.2 to 2.2, so `npc[2]` is at the edge.
    let camera = Frustum::from_view_projection_gl(Mat4::from_scale(Vec3::splat(1.0 / 2.2)));
    let hidden = [tree.find("npc[1]")?, tree.find("npc[2]")?];
    let seen = tree.visible_where(&camera, |id, _| !hidden.contains(&id));
    assert_eq!(paths(&tree, seen.map(|(id, _)| id)), "root npc npc[0] npc[0].hand");
    assert_eq!(tree.visible(&camera).count(), 8);
    Ok(())
}

#[test]
fn a_failed_edit_takes_back_the_transform_of_a_move_that_kept_the_world() -> Result<()> {
    let mut tree = crowd(4)?;
    let [one, two, last] = [1, 2, 3].map(|id| tree.find(format!("npc[{id}]")).unwrap());
    let failed = tree.edit(|editor| {
        editor.move_keeping_world(one, Position::LastIn(last))?;
        assert_eq!(editor[one].0, Transform::from_xyz(-2.0, 0.0, 0.0));
        editor.move_keeping_world(one, Position::LastIn(two))?;
        editor.move_keeping_world(two, Position::LastIn(one))
    });
    assert_eq!(kind(failed), ErrorKind::Cycle);
    assert_eq!(tree["npc[1]"].0, Transform::from_xyz(1.0, 0.0, 0.0));

    tree[two].0.scale = Vec3::ZERO;
    tree.edit(|editor| {
        assert_eq!(kind(editor.move_keeping_world(one, Position::LastIn(two))), ErrorKind::Other);
        Ok(())
    })?;
    assert!(tree.contains("npc[1]"));
    Ok(())
}

#[test]
fn mint_carries_values_from_other_versions_of_glam() {
    let ours = Vec3::from(mint::Vector3::from(engine_glam::vec3(1.0, 2.0, 3.0)));
    assert_eq!(ours, Vec3::new(1.0, 2.0, 3.0));
    let theirs = glam_033::Quat::from(mint::Quaternion::from(Quat::from_rotation_x(1.0)));
    assert!(theirs.abs_diff_eq(glam_033::Quat::from_rotation_x(1.0), 1e-6));
}
