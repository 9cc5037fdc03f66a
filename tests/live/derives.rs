//! `#[derive(Merge, MapIds)]` on the kinds of field that games have.

#![forbid(unused, unreachable_patterns)]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use tree_core::NodeId;
use tree_core::glam::{Quat, Vec3};
use tree_core::live::{MapIds, Merge};
use tree_core::spatial::Transform;

/// Has neither trait.
#[derive(Clone, Debug, Default, PartialEq)]
struct Colour(f32, f32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Hand {
    Left,
}

#[derive(Clone, Debug, Default, PartialEq, Merge, MapIds)]
enum Kind {
    #[default]
    Nothing,
    Door {
        width: u8,
        is_open: bool,
    },
    Lamp(u8, u8),
}

#[derive(Clone, Debug, Default, PartialEq, Merge, MapIds)]
struct Wrapper<X>(X, u8);

#[derive(Clone, Merge, MapIds)]
enum Never {}

#[derive(Clone, Debug, Default, PartialEq, Merge, MapIds)]
#[merge(crate = tree_core)]
struct Node {
    transform: Transform,
    kind: Kind,
    extra: Option<Box<Wrapper<(u8, u8)>>>,
    colour: Colour,
    list: Vec<f32>,
    #[merge(skip)]
    handle: u8,
}

fn merged<T: Merge>(mut game: T, old: &T, new: &T) -> (T, bool) {
    let is_conflict = game.merge(old, new);
    (game, is_conflict)
}

#[test]
fn fields_merge_one_by_one_through_structs_options_boxes_and_transforms() {
    let node = |game: u8, source: u8| Node {
        transform: Transform::from_xyz(game.into(), 0.0, 0.0)
            .with_rotation(Quat::from_rotation_y(source.into())),
        kind: Kind::Door { width: source, is_open: game > 0 },
        extra: Some(Box::new(Wrapper((game, source), source))),
        colour: Colour(0.0, source.into()),
        list: vec![game.into()],
        handle: game,
    };
    assert_eq!(
        merged(node(1, 0), &node(0, 0), &Node { handle: 9, ..node(0, 2) }),
        (node(1, 2), false)
    );
    assert!(None::<Never>.is_same(&None));
}

#[test]
fn vectors_lists_foreign_types_and_other_variants_are_replaced_whole() {
    assert_eq!(merged(Vec3::X, &Vec3::ZERO, &Vec3::Y), (Vec3::Y, true));
    assert_eq!(merged(vec![1, 0], &vec![0, 0], &vec![0, 1]), (vec![0, 1], true));
    assert_eq!(
        merged(Kind::Nothing, &Kind::Lamp(0, 0), &Kind::Lamp(0, 1)),
        (Kind::Lamp(0, 1), true)
    );
    assert_eq!(merged(Kind::Nothing, &Kind::Lamp(0, 0), &Kind::Lamp(0, 0)), (Kind::Nothing, false));
    let node = |colour| Node { colour, ..Node::default() };
    let (game, new) = (node(Colour(1.0, 0.0)), node(Colour(0.0, 1.0)));
    assert_eq!(merged(game, &Node::default(), &new), (new.clone(), true));
    assert_eq!(merged(new.clone(), &Node::default(), &new), (new, false));
}

#[test]
fn two_nans_are_the_same_and_hide_no_change_beside_them() {
    let node = |nan: f32, other: f32| Node {
        transform: Transform::from_xyz(nan, other, 0.0),
        colour: Colour(nan, other),
        list: vec![nan, other],
        ..Node::default()
    };
    let print = |node: Node| {
        let mut hasher = DefaultHasher::new();
        node.fingerprint(&mut hasher);
        hasher.finish()
    };
    assert!(node(f32::NAN, 1.0).is_same(&node(-f32::NAN, 1.0)));
    assert_eq!(print(node(f32::NAN, 0.0)), print(node(-f32::NAN, -0.0)));
    assert_ne!(print(node(f32::NAN, 0.0)), print(node(f32::NAN, 1.0)));
    let (game, _) = merged(node(0.0, 1.0), &node(f32::NAN, 1.0), &node(f32::NAN, 2.0));
    assert_eq!(format!("{game:?}"), format!("{:?}", node(f32::NAN, 2.0)));
}

trait Behaviour: MapIds {
    fn target(&self) -> NodeId;
}

impl Behaviour for NodeId {
    fn target(&self) -> NodeId {
        *self
    }
}

type Route = Vec<Option<NodeId>>;

#[derive(MapIds)]
struct Links<'a, const N: usize> {
    route: Route,
    nested: Wrapper<[NodeId; N]>,
    by_hand: Option<HashMap<Hand, Vec<(Colour, NodeId)>>>,
    by_id: BTreeMap<NodeId, Colour>,
    seen: HashSet<NodeId>,
    behaviour: Box<dyn Behaviour>,
    callback: Box<dyn Fn() -> u8 + Send + 'a>,
    #[map_ids(skip)]
    shared: Rc<NodeId>,
}

#[test]
fn ids_are_found_in_containers_also_beside_foreign_types() {
    let [old, new] = [1, 2].map(NodeId::from_bits);
    let links = |id| Links {
        route: vec![None, Some(id)],
        nested: Wrapper([id], 0),
        by_hand: Some([(Hand::Left, vec![(Colour::default(), id)])].into()),
        by_id: [(id, Colour::default())].into(),
        seen: [id].into(),
        behaviour: Box::new(id),
        callback: Box::new(|| 7),
        shared: Rc::new(old),
    };
    let parts = |it: Links<'_, 1>| {
        (
            it.route,
            it.nested,
            it.by_hand,
            it.by_id,
            it.seen,
            it.behaviour.target(),
            (it.callback)(),
            it.shared,
        )
    };
    let mut mapped = links(old);
    mapped.map_ids(&mut |_| new);
    assert_eq!(parts(mapped), parts(links(new)));
}
