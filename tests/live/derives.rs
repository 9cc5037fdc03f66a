//! `#[derive(Merge, MapIds)]` on the kinds of field that games have.

#![forbid(unused, unreachable_patterns)]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use tree_core::NodeId;
use tree_core::glam::{Quat, Vec3};
use tree_core::live::{MapIds, Merge};
use tree_core::spatial::Transform;

/// Has no `Merge`.
#[derive(Clone, Debug, Default, PartialEq, MapIds)]
struct Colour(f32, f32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, MapIds)]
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
    #[merge(whole)]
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
    #[map_ids(skip)]
    callback: Box<dyn Fn() -> u8 + Send + 'a>,
    #[map_ids(skip)]
    shared: Rc<NodeId>,
}

#[test]
fn ids_are_found_in_containers() {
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

#[test]
fn a_shared_value_stays_shared_unless_an_id_in_it_changes() {
    let [a, b] = [1, 2].map(NodeId::from_bits);
    let original = Rc::new(vec![a]);
    let mut copy = Rc::clone(&original);
    copy.map_ids(&mut |id| id);
    assert!(Rc::ptr_eq(&copy, &original));
    copy.map_ids(&mut |_| b);
    assert_eq!((original[0], copy[0]), (a, b));
}

#[derive(Clone, Default, Merge, MapIds)]
#[expect(clippy::type_complexity, reason = "the types are what is tested")]
struct Standard {
    time: (std::time::Duration, Option<std::time::Instant>, Option<std::num::NonZeroU8>),
    text: (std::path::PathBuf, Box<str>, Rc<str>, std::borrow::Cow<'static, str>, &'static [u8]),
    sets: (HashSet<NodeId>, std::collections::BTreeSet<u8>, std::ops::Range<f32>),
    shared: (std::sync::Arc<[f32]>, Rc<std::cell::RefCell<u8>>, std::cell::Cell<u8>, Box<[u8]>),
    other: (Option<Result<u8, String>>, std::marker::PhantomData<str>, std::num::Wrapping<u8>),
    ranges: Option<(std::ops::RangeFrom<u8>, std::ops::RangeTo<u8>, std::ops::Bound<NodeId>)>,
    paths: Option<(Box<std::path::Path>, std::borrow::Cow<'static, std::path::Path>)>,
    glam: (tree_core::glam::BVec3, tree_core::glam::DMat4, tree_core::glam::EulerRot),
    long: (u8, u8, u8, u8, u8, u8),
}

#[test]
fn types_of_the_standard_library_need_no_attribute_and_a_long_tuple_merges_by_item() {
    let (mut game, mut new) = (Standard::default(), Standard::default());
    (game.long.0, new.long.5, new.text.1) = (1, 2, "new".into());
    game.shared.2.set(3);
    let (game, is_conflict) = merged(game, &Standard::default(), &new);
    assert_eq!((game.long, &*game.text.1, game.shared.2.get()), ((1, 0, 0, 0, 0, 2), "new", 3));
    assert!(!is_conflict);
}

#[derive(Clone, Merge, MapIds)]
struct Button<Style> {
    #[merge(whole)]
    #[map_ids(skip)]
    style: Style,
    #[merge(source)]
    #[map_ids(skip)]
    on_click: Rc<dyn Fn() -> u8>,
    clicks: u8,
}

#[test]
fn a_callback_is_the_sources_even_if_nothing_else_has_changed() -> tree_core::Result<()> {
    type Row = Vec<Option<Button<Hand>>>;
    let row = |answer| {
        let button = Button { style: Hand::Left, on_click: Rc::new(move || answer), clicks: 0 };
        move |b: &mut tree_core::Builder<Row>| b.create_named("ok", vec![Some(button)]).map(drop)
    };
    let (mut tree, mut live) = (tree_core::Tree::new(), tree_core::live::Live::new());
    live.apply(&mut tree, "root", row(1))?;
    assert!(live.apply(&mut tree, "root", row(2))?.is_empty());
    assert_eq!(tree["ok"][0].as_ref().map(|it| (it.on_click)()), Some(2));
    Ok(())
}

#[test]
fn a_field_may_have_any_type_name_and_a_phantom_needs_no_trait() {
    #[derive(Clone, Debug, PartialEq, Merge)]
    struct Parts(u8);
    #[derive(Clone, Merge)]
    struct Handle<T>(Parts, std::marker::PhantomData<T>);
    #[derive(Clone)]
    struct Mesh;

    let handle = |number| Handle::<Mesh>(Parts(number), std::marker::PhantomData);
    let mut own = handle(1);
    own.merge(&handle(1), &handle(2));
    assert_eq!(own.0, Parts(2));
}
