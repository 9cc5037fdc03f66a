//! A *source* is what one run of a prefab has built. A *link* ties a node of a tree to a source, and
//! says which node of the tree each of the source's nodes has become.
//!
//! Many links share a source, so its values cannot hold the ids of their nodes. They hold
//! [`own_id`]s instead, which a link [translates](Link::game_id).

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use crate::id::{NodeId, SlabKey};
use crate::name::Name;

/// The number of a node in its source, in depth-first order. So a subtree is a range of numbers.
pub(crate) type At = u32;

/// The node that the prefab was mounted on.
pub(crate) const TOP: At = 0;

/// The generations of sources, and of the trees that they are built in. They are far above those of
/// a game's tree, so an id tells which it belongs to.
pub(crate) const SOURCE_GENERATIONS: Range<u32> = 3 << 30..(3 << 30) + (1 << 28);

/// Returns the id by which a source's values refer to its node `at`.
#[inline]
pub(crate) fn own_id(at: At) -> NodeId {
    NodeId { key: SlabKey::from(at), generation: SOURCE_GENERATIONS.start }
}

/// The inverse of [`own_id`], for a source of `len` nodes.
#[inline]
pub(crate) fn own_node(id: NodeId, len: At) -> Option<At> {
    Some(id.key.number()).filter(|&at| at < len && id.generation == SOURCE_GENERATIONS.start)
}

/// One item for each node of a source.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct PerNode<X>(pub(crate) Vec<X>);

impl<X: Clone> PerNode<X> {
    pub(crate) fn new(layout: &Layout, item: X) -> Self {
        Self(vec![item; layout.nodes.0.len()])
    }
}

impl<X> Index<At> for PerNode<X> {
    type Output = X;

    #[inline]
    fn index(&self, at: At) -> &X {
        &self.0[at as usize]
    }
}

impl<X> IndexMut<At> for PerNode<X> {
    #[inline]
    fn index_mut(&mut self, at: At) -> &mut X {
        &mut self.0[at as usize]
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    /// The top is its own parent and its own owner.
    pub(crate) parent: At,
    /// The named node, or the top, in whose scope it is.
    pub(crate) owner: At,
    /// One past the number of the last node in its subtree.
    pub(crate) end: At,
    pub(crate) name: Option<Name>,
}

/// A source without its values. Its address identifies the source.
#[derive(Clone, PartialEq)]
pub(crate) struct Layout {
    /// The name of the template, or `None` for the source of a `Live`.
    pub(crate) template: Option<String>,
    pub(crate) nodes: PerNode<Entry>,
}

impl Layout {
    #[inline]
    pub(crate) fn len(&self) -> At {
        self.nodes[TOP].end
    }

    #[inline]
    pub(crate) fn children(&self, parent: At) -> impl Iterator<Item = At> + Clone {
        let inside = move |at| Some(at).filter(|&at| at < self.nodes[parent].end);
        std::iter::successors(inside(parent + 1), move |&child| inside(self.nodes[child].end))
    }
}

/// Hashes of the parts of each value, as the prefab built it. After a load they tell which parts
/// the save has lost, and whether a new source has those parts unchanged.
#[derive(Clone)]
pub(crate) enum Prints<T> {
    /// The values are as they were built, so this function can work out their prints.
    Of(fn(&T) -> Vec<u32>),
    Saved(PerNode<Vec<u32>>),
}

#[derive(Clone)]
pub(crate) struct Content<T> {
    /// The value that the top had before the prefab ran.
    pub(crate) start: T,
    pub(crate) values: PerNode<T>,
    /// `false` for a value that is known to hold no id.
    pub(crate) may_hold_ids: PerNode<bool>,
    pub(crate) prints: Prints<T>,
}

impl<T> Content<T> {
    pub(crate) fn prints_of(&self, at: At) -> Vec<u32> {
        match &self.prints {
            Prints::Of(prints) => prints(&self.values[at]),
            Prints::Saved(prints) => prints[at].clone(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Source<T> {
    pub(crate) layout: Arc<Layout>,
    pub(crate) content: Content<T>,
}

impl<T> Source<T> {
    #[inline]
    pub(crate) fn len(&self) -> At {
        self.layout.len()
    }

    /// Converts the values. The result is another source, so it gets another identity.
    pub(crate) fn map<U>(self, mut f: impl FnMut(At, T) -> U) -> Source<U> {
        let prints = (0..self.len()).map(|at| self.content.prints_of(at)).collect();
        let (layout, Content { start, values, .. }) = (Layout::clone(&self.layout), self.content);
        let content = Content {
            start: f(TOP, start),
            values: PerNode((0..).zip(values.0).map(|(at, value)| f(at, value)).collect()),
            may_hold_ids: PerNode::new(&layout, true),
            prints: Prints::Saved(PerNode(prints)),
        };
        Source { layout: Arc::new(layout), content }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Instance,
    /// An instance that was mounted in an `anonymous` block, so its nodes get no names.
    NamelessInstance,
    /// The node of a `Live`. The number tells apart the `Live`s that the node has had.
    Live(u32),
}

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) layout: Arc<Layout>,
    /// For each node of the source, its node in the tree. That may be gone, or never have been made.
    pub(crate) ids: Arc<[NodeId]>,
    pub(crate) kind: LinkKind,
}

impl Link {
    /// Returns the tree's id for an id in one of the source's values.
    #[inline]
    pub(crate) fn game_id(ids: &[NodeId], id: NodeId) -> NodeId {
        let at = own_node(id, At::MAX).and_then(|at| ids.get(at as usize));
        at.copied().unwrap_or(id)
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.layout, &other.layout)
            && (&self.ids, self.kind) == (&other.ids, other.kind)
    }
}
