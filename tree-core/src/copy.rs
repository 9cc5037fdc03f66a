//! Copies of nodes, whose ids refer to each other and not to the originals.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use crate::builder::{Builder, Destination, Prefab};
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::map_ids::MapIds;
use crate::name::Name;
use crate::path::AsPath;
use crate::storage::{Layout, Link, LinkKind, Source, Store, own_node};
use crate::tree::Tree;

/// A copy of a node and all that is below it, from [`Tree::copy`].
///
/// Each paste creates new nodes. An id in a value that referred to a copied node then refers to
/// that node's new copy, and any other id stays as it is. The copy of an instance follows the same
/// [template](crate::live::Template). A `&Subtree` is also a [`Prefab`], which pastes it as the last
/// child of the current node.
///
/// ```
/// use tree_core::editor::Position;
///
/// // Each value is the node that it looks at.
/// let mut tree = tree_core::scene!({
///     create(owl = None, |owl| *owl = Some(create(chick = None)));
/// })?;
/// let owl = tree.copy("owl")?;
/// tree.edit(|editor| editor.paste_as(Position::LastIn(editor.root()), "twin", &owl))?;
/// assert_eq!(tree["twin"], Some(tree.find("twin.chick")?));
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Subtree<T> {
    /// Depth first.
    nodes: Vec<Copied<T>>,
    /// The index of each node, by the id of its original.
    index_of: HashMap<NodeId, usize>,
    /// The links of the instances among the nodes, with the ids of the originals. Each comes with the
    /// index of its template.
    links: Vec<(Link, usize)>,
    templates: Vec<Source<T>>,
    /// The nodes that those instances have lost. A pasted value and its link must agree on the stale
    /// id for such a node, or the value would count as an override.
    lost: HashSet<NodeId>,
}

#[derive(Clone)]
struct Copied<T> {
    /// 0 for the top.
    depth: usize,
    name: Option<Name>,
    value: T,
}

impl<T: Clone> Tree<T> {
    /// Copies the node at `top`, with its name and all that is below it, for
    /// [`Editor::paste`](crate::editor::Editor::paste).
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = "green"); create(camp) })?;
    /// let orc = tree.copy("orc")?;
    /// tree_core::scene!(tree, { with(camp, { mount(&orc) }) })?;
    /// assert_eq!(tree["camp.orc"], "green");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn copy(&self, top: impl AsPath) -> Result<Subtree<T>> {
        let (store, mut nodes, mut index_of) = (self.store(), Vec::new(), HashMap::new());
        let (mut links, mut templates, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
        for (depth, key) in store.with_depths(self.resolve(&top)?) {
            if let Some(link) = instance_link(store, key) {
                let index = *seen.entry(Arc::as_ptr(&link.layout)).or_insert_with(|| {
                    templates.push(template_in(store, &link.layout));
                    templates.len() - 1
                });
                links.push((link.clone(), index));
            }
            index_of.insert(store.id(key), nodes.len());
            let (name, value) = (store.name(key).cloned(), store.value(key).clone());
            nodes.push(Copied { depth, name, value });
        }
        let members = links.iter().flat_map(|(link, _)| &*link.ids).copied();
        let lost = members.filter(|&id| !store.is_kept(id)).collect();
        Ok(Subtree { nodes, index_of, links, templates, lost })
    }
}

/// Returns the link of `key` if that is an instance. The copy of a `Live`'s node is a plain node.
fn instance_link<T>(store: &Store<T>, key: SlabKey) -> Option<&Link> {
    store.source_link(key).filter(|link| link.layout.template.is_some())
}

fn template_in<T: Clone>(store: &Store<T>, layout: &Arc<Layout>) -> Source<T> {
    Source { layout: Arc::clone(layout), content: store.sources().content(layout).clone() }
}

impl<T> Subtree<T> {
    /// Returns the name of the copy's top node, unless that is anonymous.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(orc = 30) })?;
    /// assert_eq!(tree.copy("orc")?.name(), Some("orc"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.top_name().map(Name::as_str)
    }

    pub(crate) fn top_name(&self) -> Option<&Name> {
        self.nodes[0].name.as_ref()
    }
}

impl<T: Clone + MapIds> Subtree<T> {
    /// Replaces each id that refers to a node outside the copy with a stale id.
    ///
    /// Call it before you paste into another tree, where such an id could mean an unrelated node.
    ///
    /// ```
    /// use tree_core::{NodeId, Tree, scene};
    ///
    /// let world = scene!({ let hero = create(hero = None); create(wolf = Some(hero)) })?;
    /// let mut wolf = world.copy("wolf")?;
    /// wolf.forget_outside_ids();
    /// let zoo: Tree<Option<NodeId>> = scene!({ create(keeper); mount(&wolf) })?;
    /// assert!(zoo["wolf"].is_some_and(|prey| !zoo.contains(prey)));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn forget_outside_ids(&mut self) {
        let mut map =
            |id: NodeId| if self.index_of.contains_key(&id) { id } else { id.to_nowhere() };
        self.nodes.iter_mut().for_each(|node| node.value.map_ids(&mut map));
        for Source { layout, content } in &mut self.templates {
            let mut has_changed = false;
            let mut map = |id: NodeId| {
                let is_outside = own_node(id, layout.len()).is_none() && !id.is_nowhere();
                has_changed |= is_outside;
                if is_outside { id.to_nowhere() } else { id }
            };
            content.values.0.iter_mut().for_each(|value| value.map_ids(&mut map));
            if has_changed {
                // It is another version now, which needs an identity of its own.
                *layout = Arc::new(Layout::clone(layout));
            }
        }
        for (link, index) in &mut self.links {
            link.layout = Arc::clone(&self.templates[*index].layout);
        }
    }

    /// Creates the nodes, in a transaction that the caller has opened. Returns the top.
    #[track_caller]
    pub(crate) fn paste(
        &self,
        builder: &mut Builder<T>,
        to: Destination,
        mut top_name: Option<Name>,
    ) -> Result<NodeId> {
        let nodes = self.nodes.iter().map(|Copied { depth, name, value }| {
            (*depth, if *depth == 0 { top_name.take() } else { name.clone() }, value.clone())
        });
        let copies = builder.create_nodes(to, nodes)?;
        let copy_of = |id| self.index_of.get(&id).map(|&at| copies[at]);
        let outside = |id: NodeId| if self.lost.contains(&id) { id.to_nowhere() } else { id };
        builder.map_ids_in(&copies, |id| copy_of(id).unwrap_or_else(|| outside(id)));
        for &(ref link, index) in &self.links {
            builder.link_copy(link, copy_of, || self.templates[index].clone());
        }
        Ok(copies[0])
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone + MapIds> Prefab<T> for &Subtree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        self.paste(builder, builder.here(), self.top_name().cloned()).map(drop)
    }
}

impl<T> fmt::Debug for Subtree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subtree")
            .field("name", &self.name())
            .field("len", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

/// Clones the root's children, with their names and subtrees.
///
/// In the cloned values, the id of a node becomes that of its clone, and the root's id becomes that
/// of the current node. The id of a deleted or detached node becomes a stale one.
#[diagnostic::do_not_recommend]
impl<T: Clone + MapIds> Prefab<T> for &Tree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        let (store, top) = (self.store(), builder.id());
        let originals = || store.with_depths(SlabKey::ROOT).skip(1);
        let nodes = originals()
            .map(|(depth, key)| (depth - 1, store.name(key).cloned(), store.value(key).clone()));
        let copies = builder.create_nodes(builder.here(), nodes)?;
        // Most trees hold no id, so the map is made only once one turns up.
        let by_key = OnceCell::<HashMap<SlabKey, NodeId>>::new();
        let pair_up = || originals().map(|(_, key)| key).zip(copies.iter().copied()).collect();
        let copy_of = |id| by_key.get_or_init(pair_up).get(&store.key(id).ok()?).copied();
        builder.map_ids_in(&copies, |id| match copy_of(id) {
            Some(copy) => copy,
            None if id == self.root() => top,
            None if store.has_given_out(id) => id.to_nowhere(),
            None => id,
        });
        let links = store.source_links().filter(|link| copy_of(link.ids[0]).is_some());
        for link in links.filter_map(|link| instance_link(store, link.ids[0].key)) {
            builder.link_copy(link, copy_of, || template_in(store, &link.layout));
        }
        Ok(())
    }
}

impl<T: MapIds> Builder<T> {
    /// Replaces the ids in the values of `nodes`, which the open transaction has created.
    fn map_ids_in(&mut self, nodes: &[NodeId], mut map: impl FnMut(NodeId) -> NodeId) {
        let store = self.store_mut();
        nodes.iter().for_each(|id| store.value_mut_unnoted(id.key).map_ids(&mut map));
    }

    /// Makes the copy of an instance follow the same template. A node of the instance that was not
    /// copied counts as deleted there.
    fn link_copy(
        &mut self,
        original: &Link,
        copy_of: impl Fn(NodeId) -> Option<NodeId>,
        template: impl FnOnce() -> Source<T>,
    ) {
        let store = self.store_mut();
        let layout = store.sources_mut().find(&original.layout).unwrap_or_else(|| {
            store.sources_mut().keep(template());
            Arc::clone(&original.layout)
        });
        let ids: Arc<[_]> =
            original.ids.iter().map(|&id| copy_of(id).unwrap_or(id.to_nowhere())).collect();
        let kind = match original.kind {
            LinkKind::Instance => store.kind_of_new_instance(),
            kind => kind,
        };
        store.set_source_link(ids[0].key, Some(Link { layout, ids, kind }));
    }
}
