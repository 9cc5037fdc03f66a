use fastrand::Rng;
use tree_core::glam::camera::rh::proj::{directx, opengl};
use tree_core::glam::{Affine3A, Mat3, Mat4, Quat, Vec3};
use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
use tree_core::{ErrorKind, NodeId, Result, Tree, scene};
use tree_tests::{kind, layout, message};

#[derive(Clone, Default)]
struct Node(Transform, Option<Aabb>);

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.0
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.0
    }

    fn bounds(&self) -> Option<Aabb> {
        self.1
    }
}

fn cube(transform: Transform) -> Node {
    Node(transform, Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE)))
}

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| rng.f32() * 2.0 - 1.0))
}

/// Turned, stretched unevenly, and mirrored half of the time.
fn any_transform(rng: &mut Rng) -> Transform {
    let stretch = vector(rng);
    Transform::from_translation(vector(rng) * 10.0)
        .with_rotation(Quat::from_scaled_axis(vector(rng) * 3.0))
        .with_scale(stretch.signum() * 0.7 + stretch * 0.7)
}

fn any_tree(rng: &mut Rng, len: usize) -> Result<(Tree<Node>, Vec<NodeId>)> {
    let mut tree = Tree::with_root(Node(any_transform(rng), None));
    let mut ids = vec![tree.root()];
    while ids.len() < len {
        let node =
            if rng.bool() { cube(any_transform(rng)) } else { Node(any_transform(rng), None) };
        ids.push(tree.build(|b| b.with(ids[rng.usize(..ids.len())], |b| b.create(node)))?);
    }
    Ok((tree, ids))
}

#[track_caller]
fn assert_near(a: Affine3A, b: Affine3A) {
    let size = a.to_cols_array().into_iter().fold(1.0, |size, entry| entry.abs().max(size));
    assert!(a.abs_diff_eq(b, 1e-4 * size), "{a} is not {b}");
}

#[test]
fn every_matrix_has_a_transform_even_a_flat_one() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..5000 {
        let mut columns = [(); 3].map(|()| vector(&mut rng));
        for _ in 0..rng.u8(..3) {
            columns[rng.usize(..3)] = columns[rng.usize(..3)] * f32::from(rng.i8(-1..=2));
        }
        let matrix = Affine3A::from_mat3(Mat3::from_cols(columns[0], columns[1], columns[2]));
        let transform = Transform::from_affine(matrix);
        assert!(transform.rotation.is_normalized());
        assert_near(matrix, transform.local());
    }
    assert_eq!(Transform::from_affine(any_transform(&mut rng).local()).shear, Vec3::ZERO);
}

#[test]
fn a_move_keeps_the_world_transform_under_mirrored_and_stretched_parents() -> Result<()> {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let (mut tree, ids) = any_tree(&mut rng, 12)?;
        tree.update_transforms();
        let before: Vec<_> = ids.iter().map(|id| tree[id].0.world()).collect();
        let (node, parent) = (ids[rng.usize(1..12)], ids[rng.usize(..12)]);
        match tree.move_keeping_world(node, parent) {
            Ok(()) => assert_eq!(tree.parent(node), Some(parent)),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Cycle),
        }
        tree.update_transforms();
        ids.iter().zip(before).for_each(|(id, world)| assert_near(world, tree[id].0.world()));
    }
    Ok(())
}

#[test]
fn a_zero_scale_above_the_new_parent_is_an_error_that_changes_nothing() -> Result<()> {
    let turned = Transform::IDENTITY.with_rotation(Quat::from_rotation_z(0.3));
    let tiny = turned.with_scale(Vec3::splat(1e-30));
    let mut tree = scene!({
        create(flat = turned.with_scale(Vec3::new(1.0, 0.0, 1.0)), { create(hand = turned) });
        create(speck = tiny, { create(hand = tiny) });
        create(cup = Transform::from_xyz(1.0, 2.0, 3.0));
    })?;
    assert_eq!(
        message(tree.move_keeping_world("cup", "flat.hand")),
        "cannot keep the world transform of `root.cup`: `root.flat` has a zero scale"
    );
    assert_eq!(kind(tree.move_keeping_world("cup", "speck.hand")), ErrorKind::Other);
    assert_eq!(layout(&tree), "flat(hand) speck(hand) cup");
    assert_eq!(tree["cup"], Transform::from_xyz(1.0, 2.0, 3.0));

    // The node that moves may be flat itself.
    tree.update_transforms();
    let before = tree["flat.hand"].world();
    tree.move_keeping_world("flat.hand", "cup")?;
    tree.update_transforms();
    assert_near(before, tree["cup.hand"].world());
    Ok(())
}

#[test]
fn culling_finds_what_testing_every_node_finds() -> Result<()> {
    let mut rng = Rng::with_seed(3);
    let (mut seen, mut culled) = (0, 0);
    for _ in 0..40 {
        let (mut tree, ids) = any_tree(&mut rng, 300)?;
        tree.update_transforms();
        // Moves under newer parents must not upset the pass from the leaves up.
        for _ in 0..20 {
            let _ = tree.move_keeping_world(ids[rng.usize(..300)], ids[rng.usize(..300)]);
        }
        tree.update_bounds();
        let view = Affine3A::from_translation(vector(&mut rng) * 30.0);
        let frustum =
            Frustum::from_view_projection(directx::perspective(1.5, 1.5, 0.1, 60.0) * view);
        let in_view = |node: &Node| {
            node.1.is_some_and(|it| frustum.intersects(it.transformed(node.0.world())))
        };
        let expected: Vec<_> =
            tree.descendants(tree.root()).filter(|id| in_view(&tree[id])).collect();
        assert_eq!(tree.visible(&frustum).map(|(id, _)| id).collect::<Vec<_>>(), expected);
        seen += expected.len();
        culled += tree.iter().filter(|(_, node)| node.1.is_some()).count() - expected.len();
    }
    assert!(seen > 500 && culled > 500);
    Ok(())
}

#[test]
fn each_plane_of_each_kind_of_projection_culls() {
    let cameras = [
        (Frustum::from_view_projection(directx::perspective(1.0, 1.0, 2.0, 50.0)), false),
        (Frustum::from_view_projection_gl(opengl::perspective(1.0, 1.0, 2.0, 50.0)), false),
        (Frustum::from_view_projection(directx::perspective_infinite_reverse(1.0, 1.0, 2.0)), true),
    ];
    for (frustum, is_endless) in cameras {
        let sees = |x, y, z| {
            frustum.intersects(Aabb::from_center_size(Vec3::new(x, y, z), Vec3::splat(0.1)))
        };
        assert!(sees(0.0, 0.0, -2.1) && sees(5.0, -5.0, -10.0) && sees(0.0, 0.0, -49.0));
        assert!(!sees(0.0, 0.0, -1.9) && !sees(0.0, 0.0, 5.0));
        assert!(
            [-6.0, 6.0].iter().all(|&aside| !sees(aside, 0.0, -10.0) && !sees(0.0, aside, -10.0))
        );
        assert_eq!(sees(0.0, 0.0, -51.0), is_endless);
    }
}

#[test]
fn a_node_at_nan_hides_no_other() -> Result<()> {
    let mut tree = scene!({
        create(_ = cube(Transform::from_xyz(f32::NAN, 0.0, 0.0)));
        create(ahead = cube(Transform::from_xyz(0.0, 0.0, -5.0)));
        create(behind = cube(Transform::from_xyz(0.0, 0.0, 5.0)));
    })?;
    tree.update_transforms();
    tree.update_bounds();
    let frustum = Frustum::from_view_projection(directx::perspective(1.0, 1.0, 0.1, 50.0));
    assert!(tree.visible(&frustum).filter_map(|(id, _)| tree.name(id)).eq(["ahead"]));
    Ok(())
}

#[test]
fn assigning_a_transform_hides_nothing_below_it() -> Result<()> {
    let ahead = Transform { translation: Vec3::NEG_Z * 5.0, ..Default::default() };
    let mut tree = scene!({ create(ship = cube(ahead), { create(_ = cube(ahead)) }) })?;
    tree.update_transforms();
    tree.update_bounds();
    tree["ship"].0 = ahead;
    tree.update_transforms();
    let frustum = Frustum::from_view_projection(directx::perspective(1.0, 1.0, 0.1, 50.0));
    assert_eq!((tree.visible(&frustum).count(), tree["ship"].0.subtree_bounds()), (2, None));
    Ok(())
}

/// A number whose magnitude is anywhere between two powers of ten.
fn magnitude(rng: &mut Rng, from: f32, to: f32) -> f32 {
    10_f32.powf(from + rng.f32() * (to - from))
}

#[test]
fn culling_is_right_at_every_angle_among_nodes_of_every_size_and_distance() -> Result<()> {
    let mut rng = Rng::with_seed(4);
    let (mut certain, mut culled) = (0, 0);
    for _ in 0..400 {
        let size = magnitude(&mut rng, -3.0, 5.0);
        let mut tree = Tree::<Node>::new();
        let mut groups = vec![tree.root()];
        for _ in 0..60 {
            let far = magnitude(&mut rng, 0.0, 30.0);
            let at = vector(&mut rng) * size * if rng.u8(..4) == 0 { far } else { 10.0 };
            let mut bounds = Aabb::from_center_size(Vec3::ZERO, vector(&mut rng) * size);
            if rng.u8(..8) == 0 {
                bounds.min[rng.usize(..3)] *= far;
            }
            let (is_group, parent) = (rng.u8(..5) == 0, groups[rng.usize(..groups.len())]);
            let node = if is_group {
                Node::default()
            } else {
                Node(Transform::from_translation(at), Some(bounds))
            };
            let id = tree.build(|b| b.with(parent, |b| b.create(node)))?;
            groups.extend(is_group.then_some(id));
        }
        tree.update_transforms();
        tree.update_bounds();
        let turn = Quat::from_scaled_axis(vector(&mut rng) * 3.0);
        let view = Affine3A::from_rotation_translation(turn, vector(&mut rng) * size * 5.0);
        let camera: Mat4 = directx::perspective(1.5, 1.5, size * 0.1, size * 100.0) * view;
        let frustum = Frustum::from_view_projection(camera);
        let visible: Vec<_> = tree.visible(&frustum).map(|(id, _)| id).collect();
        for (id, node) in tree.iter() {
            let Some(bounds) = node.1 else { continue };
            let alone = frustum.intersects(bounds.transformed(node.0.world()));
            assert_eq!(visible.contains(&id), alone);
            // In double precision, and with no planes: is the box's high corner on the screen?
            let corner = Vec3::as_dvec3(node.0.translation) + bounds.max.as_dvec3();
            let clip = camera.as_dmat4() * corner.extend(1.0);
            if clip.truncate().abs().max_element() < 0.995 * clip.w && clip.z > 0.005 * clip.w {
                assert!(alone, "{bounds:?} at {} is lost", node.0.translation);
                certain += 1;
            }
            culled += usize::from(!alone);
        }
    }
    assert!(certain > 1000 && culled > 1000, "{certain} and {culled}");
    Ok(())
}

/// Moves a node from the root to a parent, and returns its new transform.
fn moved_under(parent: Transform, own: Transform) -> Result<Transform> {
    let mut tree = scene!({
        create(hand = parent);
        create(cup = own);
    })?;
    tree.move_keeping_world("cup", "hand")?;
    assert_near(own.local(), parent.local() * tree["hand.cup"].local());
    Ok(tree["hand.cup"])
}

#[test]
fn a_move_keeps_each_part_of_a_transform_that_need_not_change() -> Result<()> {
    let mut rng = Rng::with_seed(5);
    for _ in 0..2000 {
        let mut own = any_transform(&mut rng);
        own.shear = vector(&mut rng) * f32::from(rng.u8(..2));
        own.scale *= Vec3::from_array([(); 3].map(|()| f32::from(rng.u8(..4) > 0)));
        let shifted = Transform::from_translation(vector(&mut rng));

        let new = moved_under(shifted, own)?;
        assert_eq!((new.rotation, new.scale, new.shear), (own.rotation, own.scale, own.shear));
        let new = moved_under(shifted.with_rotation(any_transform(&mut rng).rotation), own)?;
        assert_eq!(new.scale, own.scale);
        assert!(new.shear.abs_diff_eq(own.shear, 1e-4), "{own:?} {new:?}");
        let new = moved_under(shifted.with_scale(Vec3::splat(4.0)), own)?;
        assert!(new.rotation == own.rotation && new.scale.abs_diff_eq(own.scale / 4.0, 1e-6));

        // Any parent at all keeps the world transform, even of a flat node.
        moved_under(any_transform(&mut rng), own)?;
    }
    let mirror = Transform::IDENTITY.with_scale(Vec3::new(1.0, -1.0, 1.0));
    assert_eq!(moved_under(mirror, Transform::IDENTITY)?, mirror);
    Ok(())
}
