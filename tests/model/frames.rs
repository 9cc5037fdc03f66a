//! Changes a tree in every way between its updates, and holds each update to a full pass.
//!
//! The test keeps its own notes of what it has touched. From those it knows which nodes `moved`
//! and `drain_written` must list, and which they may.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use tree_core::editor::Position;
use tree_core::engine::Flow;
use tree_core::glam::{Affine3A, Quat, Vec3};
use tree_core::lua::{LuaNode, Runtime};
use tree_core::spatial::{Aabb, Spatial, Transform};
use tree_core::{Error, NodeId, Result, Tree, scene};
use tree_tests::Mirror;

#[derive(Clone, Debug, Default, PartialEq, LuaNode, serde::Serialize, serde::Deserialize)]
struct Node {
    transform: Transform,
    size: Option<f32>,
}

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }

    fn bounds(&self) -> Option<Aabb> {
        self.size.map(|size| Aabb::from_center_size(Vec3::ZERO, Vec3::splat(size)))
    }
}

fn node(rng: &mut Rng) -> Node {
    // Few different numbers, so that several children often share a side of their parent's box.
    let [x, y, z] = [(); 3].map(|()| f32::from(rng.i8(-9..=9)));
    let turn = if rng.bool() { Quat::from_rotation_y(rng.f32()) } else { Quat::IDENTITY };
    Node {
        transform: Transform::from_xyz(x, y, z).with_rotation(turn),
        size: (rng.u8(..4) > 0).then(|| f32::from(rng.u8(1..4))),
    }
}

const SCRIPT: &str = "
    function read() return with(here, function(self) return self.transform.translation.x end) end
    function write(x) with(here, function(self) self.transform.translation.x = x end) end
    function turn() with(here, function(self) self.transform:rotate_y(0.5) end) end
";

/// What a renderer would keep, from the record, `drain_written` and `moved` alone.
struct Renderer {
    structure: Mirror,
    values: HashMap<NodeId, (Node, Affine3A)>,
}

struct Game {
    rng: Rng,
    tree: Tree<Node>,
    lua: Runtime<Node>,
    /// Nodes with many children.
    crowds: Vec<NodeId>,
    /// Lent for writing since the last `drain_written`.
    written: HashSet<NodeId>,
    /// Written, created, moved or restored since the last update of either kind.
    touched: HashSet<NodeId>,
    /// All that an update may have recomputed since `moved` was last read.
    may_have_moved: HashSet<NodeId>,
    renderer: Option<Renderer>,
    /// While the history is on, the tree after each step, and how many steps are done. A step is
    /// then always open.
    snapshots: Option<(Vec<Tree<Node>>, usize)>,
    /// Whether a step was taken back or made again since the last frame.
    has_travelled: bool,
    /// Transforms from earlier frames, with the matrices and boxes that they had then.
    kept: Vec<(NodeId, Transform)>,
    has_been_updated: bool,
}

pub(crate) fn run(seed: u64) {
    let (mut rng, mut tree, mut lua) = (Rng::with_seed(seed), Tree::new(), Runtime::new().unwrap());
    lua.run(&mut tree, "script", SCRIPT).unwrap();
    let mut crowds = Vec::new();
    scene!(tree, {
        for _ in 0..2 {
            create(_ = node(&mut rng), |_, id| {
                crowds.push(id);
                for _ in 0..rng.u8(60..80) {
                    create(_ = node(&mut rng), { create(_ = node(&mut rng)) });
                }
            });
        }
    })
    .unwrap();
    let (touched, [written, may_have_moved]) = ([tree.root()].into(), Default::default());
    let (renderer, snapshots, has_travelled, kept, has_been_updated) = Default::default();
    let mut game = Game {
        rng,
        tree,
        lua,
        crowds,
        written,
        touched,
        may_have_moved,
        renderer,
        snapshots,
        has_travelled,
        kept,
        has_been_updated,
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        (0..600).for_each(|_| game.step());
    }));
    assert!(outcome.is_ok(), "failed with MODEL_SEED={seed}");
}

impl Game {
    fn step(&mut self) {
        match self.rng.u8(..54) {
            0..12 => self.write(),
            12..14 => self.read(),
            14..27 => self.edit(),
            27 => self.whole_tree(),
            28..30 => self.update_transforms(),
            30 => self.tree.update_bounds(),
            31..37 => self.use_history(),
            37..42 => self.assign_kept(),
            42..44 => self.spawn(),
            44 => {
                self.expect_update();
                self.tree.update_spatial();
            }
            _ => self.frame(),
        }
    }

    fn id(&mut self) -> NodeId {
        let crowd = self.rng.choice(&self.crowds).filter(|&id| self.tree.contains(id));
        let any = self.tree.iter().nth(self.rng.usize(..self.tree.len())).unwrap().0;
        crowd.filter(|_| self.rng.u8(..12) == 0).map_or(any, |&crowd| crowd)
    }

    fn lent(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        for id in ids {
            self.written.insert(id);
            self.touched.insert(id);
        }
    }

    fn script(&mut self, id: NodeId, function: &str) {
        let x = self.rng.i8(..);
        self.tree.build(|b| b.with(id, |b| self.lua.call::<()>(b, function, x))).unwrap();
    }

    fn write(&mut self) {
        let (id, other, new, way) = (self.id(), self.id(), node(&mut self.rng), self.rng.u8(..12));
        let (tree, mut lent) = (&mut self.tree, vec![id]);
        match way {
            0 => tree[id] = new,
            1 => tree.get_mut(id).unwrap().size = new.size,
            2 => scene!(tree, { with(&id, |node| *node = new) }).unwrap(),
            3 => {
                let failed = tree.build(|b| {
                    b.with(id, |b| Ok(std::mem::replace(b.value_mut(), new)))?;
                    b.delete("nobody")
                });
                assert!(failed.is_err());
            }
            4 => tree.edit(|editor| Ok(std::mem::replace(&mut editor[id], new))).map(drop).unwrap(),
            5 if id != other => {
                let [a, b] = tree.get_disjoint_mut([id, other]).unwrap();
                std::mem::swap(a, b);
                lent.push(other);
            }
            6 => {
                lent.clear();
                for (id, node) in tree.iter_mut().take(3) {
                    node.transform.translation.y += 1.0;
                    lent.push(id);
                }
            }
            7 => {
                let walked = tree.walk_mut(id, |_, id, node| {
                    node.transform.translation.z += 0.5;
                    lent.push(id);
                    if lent.len() > 6 { Flow::Stop } else { Flow::Continue }
                });
                walked.unwrap();
            }
            8 => {
                tree.propagate_from(id, |parent, child| child.size = parent.size).unwrap();
                lent.extend(tree.descendants(id));
                lent.retain(|&id| id != tree.root());
            }
            9 => self.script(id, "turn"),
            _ => self.script(id, "write"),
        }
        self.lent(lent);
    }

    /// Keeps a node's transform, and assigns one that was kept: mostly to the node that it came from.
    fn assign_kept(&mut self) {
        let any = self.id();
        self.kept.push((any, self.tree[any].transform));
        let (owner, kept) =
            *self.rng.choice(&self.kept[self.kept.len().saturating_sub(6)..]).unwrap();
        let id = if self.tree.contains(owner) && self.rng.u8(..4) > 0 { owner } else { any };
        if self.rng.bool() {
            // So the kept matrix is right for the node, though no longer for its children.
            self.tree[id].transform.translation.x += 1.0;
            self.lent([id]);
            self.update_transforms();
        }
        self.tree[id].transform = kept;
        self.lent([id]);
    }

    fn spawn(&mut self) {
        let (parent, [top, below]) = (self.id(), [(); 2].map(|()| node(&mut self.rng)));
        let mut ids = vec![parent];
        scene!(self.tree, {
            with(&parent, {
                create(_ = top, |_, id| {
                    ids.push(id);
                    create(_ = below, |_, id| ids.push(id));
                });
            });
        })
        .unwrap();
        for pair in ids.windows(2).filter(|_| self.has_been_updated) {
            let (parent, node) = (self.tree[pair[0]].transform, self.tree[pair[1]].transform);
            assert_eq!(bits(node.world()), bits(parent.world() * node.local()));
        }
        self.touched.insert(ids[1]);
    }

    fn read(&mut self) {
        let id = self.id();
        self.script(id, "read");
        let mut size = None;
        scene!(self.tree, { with(&id, |node: &Node| size = node.size) }).unwrap();
        assert_eq!(size, self.tree[id].size);
    }

    fn edit(&mut self) {
        let (mut touched, mut lent) = (Vec::new(), Vec::new());
        let ids: Vec<_> = (0..self.rng.u8(1..4)).map(|_| (self.id(), self.id())).collect();
        let (rng, before) = (&mut self.rng, self.tree.clone());
        let edited = self.tree.edit(|editor| {
            for (id, other) in ids {
                let to = rng.choice([Position::LastIn(other), Position::After(other)]).unwrap();
                let is_small = editor.descendants(id).nth(8).is_none();
                let detached = editor.detached().next();
                let done = match (rng.u8(..10), detached) {
                    (0, _) if is_small => editor.delete(id),
                    (1, _) => editor.detach(id),
                    (2 | 3, Some(top)) => editor.restore_at(top, to).map(|()| touched.push(top)),
                    (4, _) => editor.move_to(id, to).map(|()| touched.push(id)),
                    (5, _) if editor.parent(id) != Some(other) => editor
                        .move_keeping_world(id, Position::FirstIn(other))
                        .map(|()| lent.push(id)),
                    (6, _) if is_small => scene!(editor, { clear(&id) }),
                    (7, _) => editor.sort_children_by(id, |a, b| {
                        a.transform.translation.x.total_cmp(&b.transform.translation.x)
                    }),
                    _ => editor.create(to, node(rng)).map(|id| touched.push(id)),
                };
                drop(done);
            }
            if rng.u8(..4) == 0 { Err(Error::other("injected")) } else { Ok(()) }
        });
        assert!(edited.is_ok() || self.tree == before);
        self.touched.extend(touched);
        self.lent(lent);
    }

    fn whole_tree(&mut self) {
        let tree = std::mem::take(&mut self.tree);
        let way = self.rng.u8(..6);
        self.tree = match way {
            0 => tree.clone(),
            1 => postcard::from_bytes(&postcard::to_stdvec(&tree).unwrap()).unwrap(),
            2 => tree.map(|_, node| node),
            _ => tree,
        };
        match way {
            0 => (self.renderer, self.snapshots) = (None, None),
            1 | 2 => {
                (self.renderer, self.snapshots) = (None, None);
                self.touched.insert(self.tree.root());
                self.has_been_updated = false;
            }
            3 => {
                self.tree.propagate(|_, child| child.transform.translation.x += 1.0);
                self.lent(self.tree.descendants(self.tree.root()).collect::<Vec<_>>());
                self.touched.insert(self.tree.root());
            }
            _ => self.tree.shrink_to_fit(),
        }
    }

    fn use_history(&mut self) {
        let tree = &mut self.tree;
        let (snapshots, done) = self.snapshots.get_or_insert_with(|| {
            tree.start_history(usize::MAX);
            (vec![tree.clone()], 0)
        });
        let way = self.rng.u8(..6);
        if way == 0 {
            tree.cancel_step();
        }
        tree.end_step();
        if tree.undo_labels().count() > *done {
            *done += 1;
            snapshots.truncate(*done);
            snapshots.push(tree.clone());
        }
        for _ in 0..self.rng.u8(1..4) {
            match way {
                1 | 2 => *done -= usize::from(tree.undo()),
                3 => *done += usize::from(tree.redo()),
                _ => {}
            }
        }
        let expected = &snapshots[*done];
        assert!(tree == expected && tree.detached().eq(expected.detached()));
        assert!(tree.descendants(tree.root()).eq(expected.descendants(tree.root())));
        tree.begin_step("step");
        if way < 4 {
            self.has_travelled = true;
            self.touched.insert(tree.root());
        }
    }

    /// Notes what the next update may recompute.
    fn expect_update(&mut self) {
        self.has_been_updated = true;
        for id in self.touched.drain() {
            self.may_have_moved.extend(self.tree.descendants(id).chain([id]));
        }
    }

    fn update_transforms(&mut self) {
        self.expect_update();
        self.tree.update_transforms();
        for (id, world) in full_pass(&self.tree).0 {
            assert_eq!(bits(self.tree[id].transform.world()), bits(world));
        }
    }

    fn frame(&mut self) {
        let id = self.id();
        let foreseen = self.tree.world_transform(id).unwrap();
        self.expect_update();
        self.tree.update_spatial();
        let tree = &mut self.tree;
        tree_core::__private::verify(tree);
        assert_eq!(bits(foreseen), bits(tree[id].transform.world()));

        let (worlds, bounds) = full_pass(tree);
        for (id, node) in tree.iter() {
            assert_eq!(bits(node.transform.world()), bits(worlds[&id]));
            let corners = |it: Aabb| [it.min, it.max].map(|it| it.to_array().map(f32::to_bits));
            assert_eq!(node.transform.subtree_bounds().map(corners), bounds[&id].map(corners));
        }
        let moved: HashSet<_> = tree.moved().collect();
        assert_eq!(moved.len(), tree.moved().count());
        assert!(moved.is_subset(&std::mem::take(&mut self.may_have_moved)));

        let mut written = std::mem::take(&mut self.written);
        written.retain(|id| tree.contains(id));
        let has_travelled = std::mem::take(&mut self.has_travelled);
        let drained: Vec<_> = tree.drain_written().collect();
        let Some(renderer) = &mut self.renderer else {
            assert!(drained.is_empty());
            self.renderer = Some(Renderer::of(tree));
            return;
        };
        let is_exact =
            drained.len() == written.len() && drained.iter().all(|id| written.contains(id));
        assert!(is_exact || has_travelled);
        renderer.catch_up(tree, &drained).unwrap();
    }
}

impl Renderer {
    fn of(tree: &mut Tree<Node>) -> Self {
        let values = tree.iter().map(|(id, node)| (id, (node.clone(), node.transform.world())));
        Self { values: values.collect(), structure: Mirror::of(tree) }
    }

    fn catch_up(&mut self, tree: &mut Tree<Node>, written: &[NodeId]) -> Result<()> {
        self.structure.catch_up(tree);
        for id in self.structure.take_arrivals().iter().chain(written) {
            if let Some(node) = tree.get(id) {
                self.values.entry(*id).or_default().0 = node.clone();
            }
        }
        for id in tree.moved() {
            self.values.get_mut(&id).unwrap().1 = tree[id].transform.world();
        }
        for (id, node) in tree.iter() {
            assert_eq!(self.values[&id], (node.clone(), tree.world_transform(id)?));
        }
        Ok(())
    }
}

fn bits(matrix: Affine3A) -> [u32; 12] {
    matrix.to_cols_array().map(f32::to_bits)
}

/// Returns each node's world transform and subtree bounds, from the local transforms alone.
fn full_pass(tree: &Tree<Node>) -> (HashMap<NodeId, Affine3A>, HashMap<NodeId, Option<Aabb>>) {
    let ids: Vec<_> = [tree.root()].into_iter().chain(tree.descendants(tree.root())).collect();
    let (mut worlds, mut bounds) = (HashMap::<_, Affine3A>::new(), HashMap::new());
    for &id in &ids {
        let local = tree[id].transform.local();
        worlds.insert(id, tree.parent(id).map_or(local, |parent| worlds[&parent] * local));
    }
    for &id in ids.iter().rev() {
        let own = tree[id].bounds().map(|own| own.transformed(worlds[&id]));
        let all = tree.children(id).filter_map(|child| bounds[&child]).chain(own);
        bounds.insert(id, all.reduce(Aabb::union));
    }
    (worlds, bounds)
}
